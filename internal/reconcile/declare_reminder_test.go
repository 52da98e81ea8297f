package reconcile_test

import (
	"strings"
	"testing"

	"keeptime/adapters/hosttest"
	"keeptime/internal/base/errs"
	"keeptime/internal/owner"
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
		profile, _ := owner.LoadProfile(r.Config.Dir)
		said := strings.Join(append(plan.Advice, errs.Messages(plan.Err())...), "\n")
		if _, isWanted := plan.Wanted(r.ReminderKey()); isWanted != (c.says == "") || !strings.Contains(said, c.says) || isWanted && said != "" {
			t.Errorf("%s: wanted is %t, and the plan says %q", name, isWanted, said)
		}
		if err := r.CheckReminder(profile); (err != nil) != (len(plan.Blockers) > 0) {
			t.Errorf("%s: a check beforehand gives %v", name, err)
		}
	}
}

func TestAReminderThatCannotBeSentIsBlocked(t *testing.T) {
	for says, channels := range map[string]string{
		"needs a sender": "{}",
		"missing.txt":    "{chat: {type: webhook, url_file: missing.txt}}",
	} {
		r := open(t, &hosttest.Memory{}, "channels: "+channels+"\njobs: {}")
		reconciletest.SetProfile(t, r, reconciletest.Profile)
		plan, err := r.Apply(t.Context(), reconcile.Scope{})
		if profile, _ := owner.LoadProfile(r.Config.Dir); err == nil || len(plan.Blockers) != 1 || !strings.Contains(profile.Blocked, says) {
			t.Errorf("the profile says %q, and the error is %v", profile.Blocked, err)
		}
	}
}
