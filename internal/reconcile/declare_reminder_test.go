package reconcile_test

import (
	"strings"
	"testing"

	"keeptime/internal/base/errs"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
)

func TestOnlyAConfirmedProfileOfThisAgentGivesAReminder(t *testing.T) {
	for name, c := range map[string]struct{ old, edited, says string }{
		"as it was confirmed": {"", "", ""},
		"another agent's key": {":main:", ":other:", "declaration_key"},
		"flags that disagree": {`"configured": true`, `"configured": false`, "has not confirmed it"},
	} {
		r := open(t, &reconciletest.Gateway{}, "jobs: {}")
		reconciletest.SetProfile(t, r, strings.Replace(reconciletest.Profile, c.old, c.edited, 1))
		plan, err := r.Plan(t.Context(), reconcile.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		said := strings.Join(append(plan.Advice, errs.Messages(plan.Err())...), "\n")
		if _, isWanted := plan.Wanted(r.ReminderKey()); isWanted != (c.says == "") || !strings.Contains(said, c.says) || isWanted && said != "" {
			t.Errorf("%s: wanted is %t, and the plan says %q", name, isWanted, said)
		}
	}
}
