package state

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

type note struct {
	Text string `json:"text"`
}

// blockedWorkspace has a file in the place of agent-state, so that nothing can be written there until unblock.
func blockedWorkspace(t *testing.T) (dir workspace.Dir, unblock func()) {
	dir = workspace.Dir(t.TempDir())
	must(t, os.WriteFile(dir.State(), nil, 0o600))
	t.Cleanup(func() {
		for spare := range Spares(dir, false) {
			_ = os.RemoveAll(spare)
		}
	})
	return dir, func() { must(t, os.Remove(dir.State())) }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARecordGoesToASpareFolderAndComesBack(t *testing.T) {
	dir, unblock := blockedWorkspace(t)
	record := Record[note]{FileAt(dir, "notes", "a.json")}
	if kept, err := record.Save(note{"spare"}); !kept || err == nil || !record.IsSpare() {
		t.Fatalf("kept %t, %v", kept, err)
	}
	unblock()
	must(t, safefile.Store[note]{Path: record.Path()}.Save(note{"older"}))
	if got, err := record.Load(); got.Text != "spare" || err != nil {
		t.Errorf("loaded %q, %v", got, err)
	}
	if names, err := FileAt(dir, "notes").List(); !slices.Equal(names, []string{"a.json"}) || err != nil {
		t.Errorf("listed %q, %v", names, err)
	}
	if kept, err := record.Save(note{"home"}); !kept || err != nil || record.IsSpare() {
		t.Errorf("kept %t, %v", kept, err)
	}

	must(t, record.SaveSpare(note{"spare again"}))
	must(t, os.WriteFile(record.Path(), []byte("{"), 0o600))
	if got, err := record.Load(); got.Text != "spare again" || err == nil {
		t.Errorf("beside a damaged copy: %q, %v", got, err)
	}
	if err := record.Remove(); err != nil || record.Exists() {
		t.Errorf("a copy is left: %v", err)
	}
}

func TestTheNextSpareFolderServesWhenOneCannot(t *testing.T) {
	dir, _ := blockedWorkspace(t)
	for spare := range Spares(dir, true) {
		must(t, os.WriteFile(filepath.Join(spare, "notes"), nil, 0o600))
		break
	}
	record := Record[note]{FileAt(dir, "notes", "a.json")}
	kept, _ := record.Save(note{"kept"})
	if got, _ := record.Load(); kept != (runtime.GOOS == "linux") || kept != (got.Text == "kept") {
		t.Errorf("kept %t, loaded %q", kept, got)
	}
}

func TestALockInASpareFolderHoldsWhenTheWorkspaceIsBack(t *testing.T) {
	dir, unblock := blockedWorkspace(t)
	lock := FileAt(dir, "lock")
	unlock, err := lock.Lock(t.Context(), 0)
	must(t, err)
	unblock()
	if _, err := lock.Lock(t.Context(), 0); !errors.Is(err, safefile.ErrLocked) || !lock.IsLocked() {
		t.Errorf("a second lock: %v", err)
	}
	if unlock(); lock.IsLocked() {
		t.Error("it is still locked")
	}
}

func TestARenamedJobKeepsItsFilesAndANewOneStartsWithNone(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	must(t, Record[note]{FilesOf(dir, "k:a:old").Alert()}.SaveInWorkspace(note{}))
	must(t, PassJobFiles(dir, "k:a:old", "k:a:new"))
	must(t, ResetJob(dir, "k:a:old"))
	if !FilesOf(dir, "k:a:new").Alert().Exists() || FilesOf(dir, "k:a:old").Alert().Exists() {
		t.Error("the files are with the wrong job")
	}
	if !WasRenamed(dir, "k:a:new") || WasRenamed(dir, "k:a:old") {
		t.Error("the wrong job counts as renamed")
	}
}

func TestASpareFolderThatIsMadeLaterIsFound(t *testing.T) {
	dir, _ := blockedWorkspace(t)
	record := Record[note]{FileAt(dir, "a.json")}
	if _, found, err := record.Find(); found || err != nil {
		t.Fatalf("found %t, %v", found, err)
	}
	must(t, record.SaveSpare(note{"spare"}))
	for _, file := range []File{record.File, FileAt(dir).ForScan().Join("a.json")} {
		if got, found, err := (Record[note]{file}).Find(); got.Text != "spare" || !found || err != nil {
			t.Errorf("found %q, %v", got, err)
		}
	}
}

func TestAContainerHasNoSpareFolder(t *testing.T) {
	dir, _ := blockedWorkspace(t)
	t.Setenv(workspace.EnvVolume, string(dir))
	if kept, err := (Record[note]{FileAt(dir, "a.json")}).Save(note{"a"}); kept || err == nil {
		t.Errorf("kept is %t, with %v", kept, err)
	}
}
