package obligation

import (
	"strings"
	"testing"

	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
)

func TestOnlyAFailureStartsAnotherDayOfLastChecks(t *testing.T) {
	for outcome, want := range map[store.Outcome]bool{store.Failed: true, store.DoesNotHold: false} {
		o := &store.Obligation{Expiry: store.Expiry{Kind: store.ByDate, Date: april(16, 9)}}
		o.Notes.Result = store.LastResult{Outcome: outcome, Since: april(16, 20)}
		if got := mayRetryLastCheck(o, april(17, 10)); got != want {
			t.Errorf("after %s: got %t", outcome, got)
		}
	}
}

func TestAnOwnerWithAnAgentIsToldToReplyForMoreReminders(t *testing.T) {
	c := checkerOf(t, reminder+", max_fires: null, fired_count: 1")
	c.Announcer.Dir, c.Clock.Fixed = c.Config.Dir, april(17, 9)
	if err := owner.NoteAgent(c.Config.Dir); err != nil {
		t.Fatal(err)
	}
	if got := told(scheduled(t, c, language.English, condition.Observation{})); !strings.Contains(got, "to go on, reply") {
		t.Errorf("told %q", got)
	}
}
