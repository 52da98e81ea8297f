package obligation

import (
	"os"
	"testing"

	"keeptime/internal/obligation/store"
)

func TestACheckByHandThatChangesNothingNotesNoStore(t *testing.T) {
	c := inDefaultWorkspace(t, "condition: {type: time, after: '2026-04-15 09:00'}, expiry: never")
	c.Announcer.Dir = c.Config.Dir
	for noted, isScheduled := range []bool{false, true} {
		c.Announcer.Active = isScheduled
		if check(t, c); len(StoresInUse(c.Config.Dir)) != noted {
			t.Errorf("scheduled %t: noted %q", isScheduled, StoresInUse(c.Config.Dir))
		}
	}
}

func TestALostProjectIsLeftToTheCheckOfAllProjects(t *testing.T) {
	c := inDefaultWorkspace(t, reminder)
	own, gone := c.Stores, newProject(t, "app", reminder)
	c.Stores = []store.Store{gone}
	check(t, c)
	if err := os.Remove(gone.Path); err != nil {
		t.Fatal(err)
	}
	c.Stores = own
	for _, all := range []bool{false, true} {
		if c.AllProjects = all; check(t, c).Lost != all {
			t.Errorf("with all projects %t, lost is %t", all, !all)
		}
	}
}
