package delivery

import (
	"errors"
	"testing"
	"time"

	"keeptime/internal/cli"
	"keeptime/internal/workspace"
)

func TestAWarningIsKnownByWhatItIsAbout(t *testing.T) {
	a := Announcer{Queue: Queue{Dir: workspace.Dir(t.TempDir())}, Active: true}
	err := a.Warn(t.Context(), Warning{"jira", "port 50001 was reset"}, Warning{"github", "EOF"})
	err = errors.Join(err, a.Warn(t.Context(), Warning{"jira", "EOF"}))
	if waiting, _ := Waiting(a.Dir); err != nil || len(waiting) != 2 {
		t.Errorf("%d warnings wait, want one for Jira and one for GitHub: %v", len(waiting), err)
	}
}

func TestWhatARunnerStoresAndPrints(t *testing.T) {
	for name, c := range map[string]struct {
		active, peek     bool
		variable, value  string
		printed, waiting string
	}{
		"scheduled":                {active: true, printed: "news\n\nrunner failed: down", waiting: "news|runner failed: down"},
		"by hand":                  {printed: NoReply},
		"only looking":             {active: true, peek: true, printed: NoReply, waiting: "news|runner failed: down"},
		"an alert tells the error": {active: true, variable: workspace.EnvAlertsOwner, value: "1", printed: "news", waiting: "news"},
		"the owner has moved":      {active: true, variable: workspace.EnvRoute, value: "old", printed: NoReply, waiting: "news|runner failed: down"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			f := newFixture(t).withOwner()
			a := Announcer{Queue: f.Queue, Source: "runner", Active: c.active}
			f.must(a.Tell(t.Context(), Notice{ID: "id", Text: "news"}))
			if result, err := a.Finish(t.Context(), cli.Result{}, errDown, c.peek); result.Text != c.printed || !errors.Is(err, errDown) {
				t.Errorf("printed %q, with %v", result.Text, err)
			}
			f.expect("", c.waiting)
		})
	}
}

func TestOnlyANudgeThatIsHeldForTheNightKeepsItsCause(t *testing.T) {
	for later, want := range map[time.Duration]bool{0: false, 11 * time.Hour: true} {
		f := newFixture(t).withOwner()
		f.Clock.Fixed = noon.Add(later)
		f.must(Announcer{Queue: f.Queue, Active: true}.Tell(t.Context(), Notice{Text: "nudge", Cause: &Cause{Condition: "c"}}))
		if waiting, _ := Waiting(f.Dir); len(waiting) != 1 || (waiting[0].Cause != nil) != want {
			t.Errorf("%s after noon it stored %+v", later, waiting)
		}
	}
}
