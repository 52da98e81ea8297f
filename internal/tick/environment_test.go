//go:build unix

package tick

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

func TestALatePodRunsTheSlotThatItWasStartedForOnce(t *testing.T) {
	f := newFixture(t, "")
	t.Setenv(args.EnvKubernetesJob, fmt.Sprint("job-0123abcd-", nine.Unix()/60))
	_, err := f.tick(40, 41)
	f.must(err)
	f.expect(1, "ok")
	t.Setenv(args.EnvKubernetesJob, "by-hand-20270101")
	_, err = f.tick(100)
	f.must(err)
	f.expect(1, "ok missed")
}

func TestWhatTheHostMarksAsSecretIsHidden(t *testing.T) {
	f := newFixture(t, `echo "$PW [$KEEPTIME_SECRET_PW]"`)
	t.Setenv("PW", "hunter22")
	t.Setenv(args.EnvSecretPrefix+"PW", "hunter22")
	if ticked, _ := f.tick(0); ticked.Run.Output != "[hidden] []\n" {
		t.Errorf("it printed %q", ticked.Run.Output)
	}
}

func TestKeeptimesOwnVariablesAreSetOnlyWhereTheyApply(t *testing.T) {
	f := newFixture(t, "")
	f.job.Delivery, f.job.Native.Inherit = f.job.Alert, true
	withNone := new(Ticker).gather(f.job).ownVariables(start{})
	f.job.Alert = adapters.Delivery{Owner: true}
	withAll := at(0).gather(f.job).ownVariables(start{queuesOutput: true})
	for _, prefix := range []string{workspace.EnvAlertsOwner + "=1", workspace.EnvStderrKept + "=", delivery.TickEnv(f.job.Delivery), "KEEPTIME_NOW="} {
		isIt := func(variable string) bool { return strings.HasPrefix(variable, prefix) }
		if !slices.ContainsFunc(withAll, isIt) || slices.ContainsFunc(withNone, isIt) {
			t.Errorf("want %s in %q, and not in %q", prefix, withAll, withNone)
		}
	}
}

func TestTheNameOfAPodsJobIsNotPassedOn(t *testing.T) {
	variable := args.EnvKubernetesJob + "=job-0123abcd-1"
	env, _, err := at(0).gather(newFixture(t, "").job).environment(start{env: []string{variable}})
	if slices.Contains(env, variable) || err != nil {
		t.Errorf("got %q, %v", env, err)
	}
}
