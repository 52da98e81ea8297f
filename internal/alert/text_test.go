package alert

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/health"
)

// degradedFacts are those of a heartbeat that has found these problems at nine.
func degradedFacts(t *testing.T, problems ...health.Problem) facts {
	return facts{job: newJob(t), state: ranAt(0, adapters.Degraded), failure: health.Failure{Kind: health.RunFailed, Since: nine}, problems: problems}
}

func TestAnAlertSaysWhatToDoNext(t *testing.T) {
	for name, c := range map[string]struct {
		disabled, byReply bool
		want              string
	}{
		"at a shell":           {want: "More: reconcile status sync"},
		"to an agent":          {byReply: true, want: "For more, reply “what happened to sync?”"},
		"disabled by its host": {disabled: true, want: disabledByHost + "\nMore: reconcile status sync"},
	} {
		f := degradedFacts(t, health.Problem{Reason: "drift", Remedy: "apply"})
		f.state.AutoDisabled, f.byReply = c.disabled, c.byReply
		message, _ := f.render(alert{kind: failing, problems: f.problems})
		if _, rest, _ := strings.Cut(message, "\n"); rest != c.want {
			t.Errorf("%s: got %q", name, message)
		}
		if strings.Contains(f.summary(), disabledByHost) != c.disabled {
			t.Errorf("%s: a digest says %q", name, f.summary())
		}
	}
}

func TestARemedyIsGivenOnceAfterTheProblemsThatItMends(t *testing.T) {
	f := degradedFacts(t, health.Problem{Reason: "a", Remedy: "apply"}, health.Problem{Reason: "b", Remedy: "apply"}, health.Problem{Reason: "c", Remedy: "init"})
	if got := f.summary(); got != "is degraded: a; b (apply); c (init)." {
		t.Errorf("got %q", got)
	}
}
