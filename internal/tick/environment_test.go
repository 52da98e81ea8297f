//go:build unix

package tick

import (
	"fmt"
	"testing"

	"keeptime/internal/tick/args"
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
