package move

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func contentOf(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestAMoveBackBringsTheRecordsUpToDate(t *testing.T) {
	old, fresh := newMachine(t, ""), newMachine(t, "")
	for _, name := range []string{"ended", "changed", "edited here", "gone from both"} {
		old.write(old.Config.Dir.State(name), "old")
	}
	fresh.receive(old.retire())
	fresh.write(fresh.Config.Dir.State("changed"), "new")
	old.write(old.Config.Dir.State("edited here"), "mine")
	for _, path := range []string{
		fresh.Config.Dir.State("ended"), fresh.Config.Dir.State("edited here"), fresh.Config.Dir.State("gone from both"), old.Config.Dir.State("gone from both"),
	} {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	back := fresh.retire()
	old.enter()
	restored(t, back, old.Config.Dir, RestoreOptions{})
	for name, want := range map[string]string{"ended": "", "changed": "new", "edited here": "mine", "gone from both": "", "not-restored.json": ""} {
		if path := old.Config.Dir.State(name); contentOf(path) != want || safefile.Exists(path) != (want != "") {
			t.Errorf("%s holds %q, want %q", name, contentOf(path), want)
		}
	}
}

func TestAnotherWorkspacesArchiveReplacesNothingInARetiredOne(t *testing.T) {
	a, _ := exported(t)
	m := newMachine(t, "")
	m.retire()
	if plan, err := PlanRestore(a, m.Config.Dir, RestoreOptions{}); err != nil || plan.Count(Replace, Remove) != 0 || plan.Err() == nil {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestARestoreDoesNotWriteAFileThatIsKeptOrTheSame(t *testing.T) {
	a, _ := exported(t)
	for _, content := range []string{"jobs: {}", string(a.files[configName])} {
		dir := workspace.Dir(t.TempDir())
		_ = os.WriteFile(dir.ConfigFile(), []byte(content), 0o600)
		before, _ := os.Stat(dir.ConfigFile())
		restored(t, a, dir, RestoreOptions{Keep: true})
		if after, _ := os.Stat(dir.ConfigFile()); !os.SameFile(before, after) || contentOf(dir.ConfigFile()) != content {
			t.Errorf("%q was overwritten with %q", content, contentOf(dir.ConfigFile()))
		}
	}
}

func TestAnInterruptedRestoreDoesNotStopAWorkspaceInUse(t *testing.T) {
	a := newMachine(t, "- {id: a, name: rent, DUE}\n").retire()
	m := newMachine(t, "")
	m.receive(a)
	if _, err := m.Apply(t.Context(), reconcile.Scope{}); err != nil {
		t.Fatal(err)
	}
	_ = os.Remove(m.store.Path)
	plan, err := PlanRestore(a, m.Config.Dir, RestoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if err := plan.Perform(interrupted); err == nil || state.IsRetired(m.Config.Dir) {
		t.Errorf("got %v", err)
	}
}

func TestARestoreStopsAtAStoreThatHasChangedSinceThePlan(t *testing.T) {
	a := newMachine(t, "- {id: a, name: rent, DUE}\n").retire()
	m := newMachine(t, "")
	plan, err := PlanRestore(a, workspace.Dir(t.TempDir()), RestoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	const meanwhile = "- {id: a, name: tax, created: 2027-01-01, condition: {type: time, after: 2027-02-01}}\n"
	m.write(m.store.Path, meanwhile)
	if err := plan.Perform(t.Context()); err == nil || !strings.Contains(err.Error(), "has changed since") || m.text() != meanwhile {
		t.Errorf("got %v, and:\n%s", err, m.text())
	}
}

func TestARestoreLeavesNoTraceInAProjectForWhichItHasNothing(t *testing.T) {
	a, _ := exported(t)
	m := newMachine(t, "- {id: a, name: theirs, DUE}\n")
	restored(t, a, workspace.Dir(t.TempDir()), RestoreOptions{})
	if files, err := os.ReadDir(filepath.Dir(m.store.Path)); len(files) != 1 {
		t.Errorf("the project has %v, %v", files, err)
	}
}
