package obligation

import (
	"os"
	"testing"
	"time"

	"keeptime/internal/obligation/store"
)

func TestAFireKeepsItsNoticeIDUntilTheStoreIsWritten(t *testing.T) {
	c := checkerOf(t, reminder)
	idAfterWriteAt := func(at time.Time) string {
		if err := os.Chtimes(c.Stores[0].Path, at, at); err != nil {
			t.Fatal(err)
		}
		files, _ := c.Read(c.Stores...)
		d := decision{pass: &pass{Checker: c}, file: files[0]}
		d.decideAll()
		return d.notices[0].ID
	}
	first, afterCrash, afterEdit := idAfterWriteAt(april(13, 8)), idAfterWriteAt(april(13, 8)), idAfterWriteAt(april(13, 9))
	if afterCrash != first || afterEdit == first {
		t.Errorf("%s, then %s after a crash, and %s after an edit", first, afterCrash, afterEdit)
	}
}

func TestANoticesKeyNamesOnlyAProjectsObligation(t *testing.T) {
	keyIn := func(s store.Store) string {
		return NoticePrefix(&store.File{Store: s}, &store.Obligation{ID: "a"}) + "fired0/1f"
	}
	for key, want := range map[string][2]string{
		keyIn(store.Store{Project: "app"}): {"app", "a"}, keyIn(store.Store{Path: "/srv/s.yaml"}): {}, "app/a": {}, "": {},
	} {
		if project, id := NoticeAbout(key); [2]string{project, id} != want {
			t.Errorf("%q: got %q and %q", key, project, id)
		}
	}
}
