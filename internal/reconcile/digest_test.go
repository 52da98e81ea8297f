package reconcile

import (
	"errors"
	"strings"
	"testing"
)

func TestAnApplyWithADigestMakesOnlyThatPlan(t *testing.T) {
	m := newMachine(t)
	plan, err := m.open("here", twoJobs).Plan(t.Context(), Scope{})
	if err != nil {
		t.Fatal(err)
	}
	scope, host := Scope{Digest: plan.Digest()}, m.hosts["here"]
	edited := strings.Replace(twoJobs, "/bin/b", "/bin/other", 1)
	if _, err := m.open("here", edited).Apply(t.Context(), scope); !errors.Is(err, errPlanChanged) || host.names(t) != "" {
		t.Errorf("after an edit the host holds %q, and the error is %v", host.names(t), err)
	}
	if _, err := m.open("here", twoJobs).Apply(t.Context(), scope); err != nil || host.names(t) != "a b" {
		t.Errorf("the host holds %q, and the error is %v", host.names(t), err)
	}
}
