package state

import (
	"testing"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

func TestTheMuteOfAllJobsIsReadFromItsOwnFile(t *testing.T) {
	dir, now := workspace.Dir(t.TempDir()), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	must(t, safefile.Store[Mute]{Path: dir.State("mute.json")}.Save(Mute{Since: now, Until: now.Add(time.Hour)}))
	if got := MuteOf(dir, "k:a:job", now); !got.Holds(now) {
		t.Errorf("got %+v", got)
	}
}
