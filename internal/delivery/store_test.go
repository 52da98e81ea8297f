package delivery

import (
	"fmt"
	"os"
	"testing"
	"time"

	"keeptime/internal/workspace"
)

func TestADeliveryFailsOnlyIfNeitherOfItsStepsIsRecorded(t *testing.T) {
	t.Setenv(workspace.EnvVolume, "1") // there is no spare folder
	for _, canNoteAsSent := range []bool{true, false} {
		f := newFixture(t)
		f.write("queue/waiting/000001.a.json/cannot-be-removed", "")
		if !canNoteAsSent {
			f.write("queue/sent", "")
		}
		err := f.markDelivered(t.Context(), Message{Kind: KindOutput, entry: entry{name: "000001.a.json"}})
		if (err == nil) != canNoteAsSent {
			t.Errorf("can note it as sent: %t, got %v", canNoteAsSent, err)
		}
	}
}

func TestADeliveredMessageIsForgottenOnlyIfItIsOldAndCannotBeSentAgain(t *testing.T) {
	f := newFixture(t)
	name := func(id int) string { return fmt.Sprintf("%06d.a.json", id) }
	const stuck, old, recent = 1, 2, 3
	f.write("queue/waiting/"+name(stuck)+"/cannot-be-removed", "")
	f.must(os.MkdirAll(f.file(sentFolder).Path(), 0o700))
	for id := 1; id <= recent+keptSent; id++ {
		delivered := noon
		if id < recent {
			delivered = noon.AddDate(0, 0, -2)
		}
		content := fmt.Appendf(nil, `{"version": 1, "kind": "output", "delivered": %q}`, delivered.Format(time.RFC3339))
		f.must(os.WriteFile(f.file(sentFolder, name(id)).Path(), content, 0o600))
	}
	f.post(KindOutput, "one more")
	f.flushAt(0)
	for id, want := range map[int]bool{stuck: true, old: false, recent: true} {
		if got := f.file(sentFolder, name(id)).Exists(); got != want {
			t.Errorf("message %d is remembered: %t", id, got)
		}
	}
}
