//go:build unix

package tick

import (
	"os"
	"testing"

	"keeptime/adapters"
)

func TestARunByHandGetsOnlyTheVariablesThatCronWouldSet(t *testing.T) {
	f := newFixture(t, `echo "$LOGNAME ${LANG-unset} ${EDITOR-unset}"`)
	for _, name := range []string{"LOGNAME", "LANG", "EDITOR"} {
		t.Setenv(name, "mine")
	}
	f.must(os.Unsetenv("LANG"))
	if run, err := at(0).Run(t.Context(), adapters.Installed{Job: f.job}); run.Output != "mine unset unset\n" || err != nil {
		t.Errorf("it printed %q, %v", run.Output, err)
	}
}

func TestTheStateOfARunSaysWhichLockItWaitsFor(t *testing.T) {
	f := newFixture(t, "")
	j, _ := f.begin()
	j.live.show(progress{WaitsForLock: "disk"})
	if current, _, err := at(1).Runs(t.Context(), adapters.Installed{Job: f.job}, adapters.Want{}); err != nil || current.Last.WaitsForLock != "disk" {
		t.Errorf("got %+v, %v", current.Last, err)
	}
}
