package move

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters/hosttest"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// machine is a home folder, with one workspace and one project's store.
type machine struct {
	*testing.T
	*reconcile.Reconciler
	home  string
	store store.Store
}

// newMachine fills in DUE in the store with a condition, and OWN with the workspace's mark.
func newMachine(t *testing.T, entries string) *machine {
	m := &machine{T: t, home: t.TempDir()}
	m.enter()
	m.Reconciler = reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {}")
	m.store = store.At(filepath.Join(m.home, ".claude", "tasks", "app", "obligations.yaml"))
	m.write(m.store.Path, strings.NewReplacer(
		"DUE", "condition: {type: time, after: 2027-02-01}", "OWN", "workspace: {folder: '"+string(m.Config.Dir)+"'}", "HOME", m.home,
	).Replace(entries))
	return m
}

func (m *machine) enter() { m.Setenv("HOME", m.home); m.Setenv("USERPROFILE", m.home) }

func (m *machine) write(path, content string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) text() string {
	data, _ := os.ReadFile(m.store.Path)
	return string(data)
}

func (m *machine) edit(old, now string) {
	if !strings.Contains(m.text(), old) {
		m.Fatalf("no %q in %s", old, m.text())
	}
	m.write(m.store.Path, strings.Replace(m.text(), old, now, 1))
}

func (m *machine) retire() *Archive {
	m.enter()
	e, err := Export(m.Context(), m.Reconciler, ExportOptions{File: filepath.Join(m.TempDir(), "a.tgz"), Retire: true})
	if err != nil {
		m.Fatal(err)
	}
	return e.Archive
}

// receive restores an archive into a new workspace, which becomes the machine's.
func (m *machine) receive(a *Archive) *Restore {
	m.enter()
	m.Reconciler = reconciletest.Open(m.T, &hosttest.Memory{}, string(a.files[configName]))
	return restored(m.T, a, m.Config.Dir, RestoreOptions{})
}

// sends fails unless the workspace's check sees exactly these ids and names.
func (m *machine) sends(want ...string) []*store.Obligation {
	m.Helper()
	m.enter()
	f, err := m.store.Read(obligation.Checker{Config: m.Config, Clock: m.Clock}.ScheduledView(m.store))
	if err != nil {
		m.Fatal(err)
	}
	var got []string
	entries := slices.DeleteFunc(f.Active(), func(o *store.Obligation) bool { return !o.CanBeSet() }) // stray text
	for _, o := range entries {
		if got = append(got, o.ID+" "+o.Name); o.Err != nil {
			m.Error(o.Err)
		}
	}
	if !slices.Equal(got, want) {
		m.Fatalf("it sends %q, want %q, from:\n%s", got, want, m.text())
	}
	return entries
}

func restored(t *testing.T, a *Archive, dir workspace.Dir, options RestoreOptions) *Restore {
	t.Helper()
	plan, err := PlanRestore(a, dir, options)
	if err == nil {
		err = plan.Perform(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

const handWritten = `obligations:
# About the rent.
- id: a
  name: rent # by the first
  DUE
  mood: [calm]

- {id: b, name: private, DUE, workspace: {folder: HOME/other, prefix: other}}
- {name: fresh, DUE} # has no id yet
- {id: c, name: ends, DUE, OWN}
`

func TestOnlyTheWorkspacesOwnObligationsMove(t *testing.T) {
	old := newMachine(t, handWritten)
	a := old.retire()
	for name, data := range a.files {
		if strings.Contains(string(data), "private") {
			t.Errorf("%s has another workspace's entry", name)
		}
	}

	// The new machine has a default workspace, which must not get the entries that name none.
	const theirs = "# Theirs.\n- {id: a, name: other rent, created: 2027-01-01, DUE}\n"
	fresh := newMachine(t, theirs)
	fresh.write(filepath.Join(fresh.home, ".keeptime", "keeptime.yaml"), "jobs: {}")
	before := fresh.text()
	fresh.receive(a)
	fresh.sends("a-2 rent", " fresh", "c ends")
	for _, want := range []string{before, "# About the rent.", "# by the first", "mood: [calm]", "# has no id yet"} {
		if !strings.Contains(fresh.text(), want) {
			t.Errorf("no %q in:\n%s", want, fresh.text())
		}
	}
	if f, _ := fresh.store.Read(store.View{Zone: reconciletest.Noon.Location()}); len(f.Entries) != 1 {
		t.Errorf("an entry names no workspace:\n%s", fresh.text())
	}

	before = fresh.text()
	_ = state.RetirementFile(fresh.Config.Dir).Save(state.Retirement{Restoring: true})
	if plan := restored(t, a, fresh.Config.Dir, RestoreOptions{}); plan.Count(Same) != len(plan.Steps) || fresh.text() != before {
		t.Errorf("a second restore wrote:\n%s", fresh.text())
	}
}

func TestNobodySendsWhatHasMovedUntilThatIsUndone(t *testing.T) {
	m := newMachine(t, "- id: a\n  name: rent # by the first\n  DUE\n")
	before, retired := m.text(), m.Reconciler
	m.retire()
	m.Reconciler = reconciletest.Open(t, &hosttest.Memory{}, "jobs: {}")
	m.sends()
	if err := Undo(t.Context(), retired); err != nil || m.text() != before {
		t.Errorf("got %v, and:\n%s", err, m.text())
	}
}

func TestObligationsMoveOutAndBack(t *testing.T) {
	old, fresh := newMachine(t, handWritten), newMachine(t, "")
	fresh.receive(old.retire())
	old.edit("name: private", "name: still private")
	fresh.edit("mood: [calm]", "mood: [glad]")
	withoutLast, _, _ := strings.Cut(fresh.text(), "- id: c")
	fresh.write(fresh.store.Path, withoutLast+"- {id: b, name: made there, repeat: {every: 1d}, condition: {type: time}}\n")
	fresh.write(fresh.store.Files()[1], `{"version": 1, "obligations": {"a": {"evaluated": true}, "b": {"evaluated": true}}}`)
	back := fresh.retire()

	old.enter()
	old.edit("mood: [calm]", "mood: [sad]")
	if plan, err := PlanRestore(back, old.Config.Dir, RestoreOptions{}); err != nil || plan.Count(Conflict) != 1 || plan.Err() == nil {
		t.Fatalf("an edit by hand would be overwritten: %v", err)
	}
	old.edit("mood: [sad]", "mood: [calm]")
	restored(t, back, old.Config.Dir, RestoreOptions{})
	sent := old.sends("a rent", " fresh", "b-2 made there")
	if got := old.text(); !sent[0].Notes.Evaluated || !sent[2].Notes.Evaluated || strings.Contains(got, "moved_away") ||
		!strings.Contains(got, "glad") || !strings.Contains(got, "still private") || strings.Count(got, "About the rent") != 1 {
		t.Errorf("got:\n%s", got)
	}
}

func TestAStoreOfAnyLayoutMovesOutAndBack(t *testing.T) {
	for _, entries := range []string{
		`[{"id": "a", "name": "rent", "condition": {"type": "time", "after": "2027-02-01"}}]`,
		"- id: a\r\n  name: rent\r\n  DUE\r\n  # last words\r\narchive:\r\n- {id: z, name: old}\r\n",
		"usual: &usual\n  DUE\n  OWN\nobligations:\n  - <<: *usual\n    id: a\n    name: rent\n  - stray text\n",
		"- &first\n  id: z\n  status: resolved\n  DUE\n- <<: *first\n  id: a\n  name: rent\n  status: active\n",
		"- # why\n  id: a\n  name: rent\n  DUE # when\n  action: # what\n    message: >\n      Pay\n\n        now\n    # more\n\n# the end\n",
	} {
		old, fresh := newMachine(t, entries), newMachine(t, "obligations: []\narchive: []\n")
		message := old.sends("a rent")[0].Action.Message
		fresh.receive(old.retire())
		fresh.sends("a rent")
		back := fresh.retire()
		old.enter()
		restored(t, back, old.Config.Dir, RestoreOptions{})
		if got := old.sends("a rent")[0].Action.Message; got != message || !strings.Contains(fresh.text(), "moved_away") {
			t.Errorf("%q became %q, with:\n%s", message, got, fresh.text())
		}
	}
}

func TestAJobThatNamesAProjectTakesItsUnmarkedEntries(t *testing.T) {
	m := newMachine(t, "- {id: a, name: rent, DUE}")
	m.write(filepath.Join(m.home, ".keeptime", "keeptime.yaml"), "jobs: {}")
	m.Reconciler = reconciletest.Open(t, &hosttest.Memory{}, "jobs: {a: {every: 1h, run: obligations-check}}")
	m.sends()
	m.Reconciler = reconciletest.Open(t, &hosttest.Memory{}, "jobs: {a: {every: 1h, command: obligations-check --project app}}")
	m.sends("a rent")
}

func TestAnApprovalStillWaitsInTheNewFolder(t *testing.T) {
	old := newMachine(t, "- id: a\n  name: ship\n  condition: {type: time, after: 2027-02-01, dir: 'HOME/app'}\n"+
		"  action: {type: approve_then_invoke, skill: ship, message: 'HOME is full'}\n")
	err := old.store.Edit(t.Context(), store.View{Zone: reconciletest.Noon.Location()}, func(f *store.File) error {
		f.Entries[0].Notes.Pending = f.Entries[0].Proposal()
		return nil
	})
	fresh := newMachine(t, "")
	fresh.receive(old.retire())
	o := fresh.sends("a ship")[0]
	if err != nil || !o.AwaitsApproval() || o.Condition.Checkout.Dir != fresh.home+"/app" || o.Action.Message != old.home+" is full" {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestALaterRestoreBringsWhatKeepLeftOut(t *testing.T) {
	a := newMachine(t, "- {id: a, name: rent, DUE}\n- {id: b, name: sent, DUE}").retire()
	m := newMachine(t, "- {id: a, name: rent, DUE, note: mine}")
	m.Reconciler = reconciletest.Open(t, &hosttest.Memory{}, "timezone: UTC\njobs: {}")
	restored(t, a, m.Config.Dir, RestoreOptions{Keep: true})
	m.sends("a rent", "b sent")
	if _, err := m.Apply(t.Context(), reconcile.Scope{}); err != nil {
		t.Fatal(err)
	}
	m.write(m.store.Path, "")
	restored(t, a, m.Config.Dir, RestoreOptions{})
	m.sends("a rent")
	if plan := restored(t, a, m.Config.Dir, RestoreOptions{}); !strings.Contains(plan.Result(false).Summary, "restored before") {
		t.Errorf("got %+v", plan.Steps)
	}
}

func TestAMoveSupersedesATrialWithABackup(t *testing.T) {
	old := newMachine(t, "- {id: a, name: pills, DUE}\n- {id: b, name: cancelled, DUE}\n- {id: c, name: edited, DUE}\n")
	backup, err := Export(t.Context(), old.Reconciler, ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz")})
	if err != nil {
		t.Fatal(err)
	}
	old.edit("name: pills", "name: pills, fired_count: 1")
	old.edit("name: cancelled", "name: private, workspace: {folder: /elsewhere}")
	old.Clock.Fixed = old.Clock.Fixed.Add(time.Hour)
	move := old.retire()

	fresh := newMachine(t, "- {id: a, name: theirs, created: 2027-01-01, DUE, workspace: {folder: HOME/other}}\n")
	fresh.receive(backup.Archive)
	fresh.sends("a-2 pills", "b cancelled", "c edited")
	fresh.edit("name: edited", "name: edited here")
	if err := os.RemoveAll(fresh.Config.Dir.State()); err != nil {
		t.Fatal(err)
	}
	if plan := restored(t, move, fresh.Config.Dir, RestoreOptions{Keep: true}); plan.Count(Conflict) != 1 {
		t.Errorf("got %+v", plan.Steps)
	}
	if pills := fresh.sends("a-2 pills", "c edited here")[0]; pills.FiredCount != 1 {
		t.Errorf("the trial's copy has stayed:\n%s", fresh.text())
	}
}

func TestUndoTakesBackWhatAnotherWorkspaceGotOnlyOnceThatIsGone(t *testing.T) {
	m := newMachine(t, "- {id: a, name: rent, DUE}\n")
	first := m.Reconciler
	m.receive(m.retire())
	if err := Undo(t.Context(), first); err == nil || !state.IsRetired(first.Config.Dir) {
		t.Errorf("got %v", err)
	}
	m.sends("a rent")
	if err := errors.Join(os.RemoveAll(string(m.Config.Dir)), Undo(t.Context(), first)); err != nil {
		t.Fatal(err)
	}
	m.Reconciler = first
	m.sends("a rent")
}

func TestAWorkspaceInUseGetsOnlyTheSecretsAndStoresThatItLacks(t *testing.T) {
	old := newMachine(t, "- {id: a, name: rent, DUE}\n- {id: b, name: sent, DUE}\n")
	old.write(filepath.Join(string(old.Config.Dir), "secrets", "token"), "hunter2")
	fresh := newMachine(t, "")
	fresh.receive(old.retire())
	if _, err := fresh.Apply(t.Context(), reconcile.Scope{}); err != nil {
		t.Fatal(err)
	}
	fresh.edit("name: sent", "name: sent\n  status: resolved")
	old.enter()
	old.Clock.Fixed = old.Clock.Fixed.Add(time.Hour)
	again, err := Export(t.Context(), old.Reconciler, ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz"), Retire: true, Secrets: true})
	if err != nil {
		t.Fatal(err)
	}
	fresh.enter()
	if plan := restored(t, again.Archive, fresh.Config.Dir, RestoreOptions{}); len(plan.Steps) != 1 || filepath.Base(plan.Steps[0].Path) != "token" {
		t.Errorf("got %+v", plan.Steps)
	}
	fresh.sends("a rent")
	if err := os.RemoveAll(filepath.Dir(fresh.store.Path)); err != nil {
		t.Fatal(err)
	}
	restored(t, again.Archive, fresh.Config.Dir, RestoreOptions{})
	fresh.sends("a rent", "b sent")
}

func TestAProjectWithTwoNamesMovesOnce(t *testing.T) {
	m := newMachine(t, "- {id: a, name: rent, DUE}\n")
	if err := os.Symlink("app", filepath.Join(m.home, ".claude", "tasks", "alias")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	e, err := Export(t.Context(), m.Reconciler, ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz")})
	if err != nil || !slices.Equal(e.Projects, []string{"app"}) {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestARestoreSaysToOnboardOnlyIfThereWasAnAgent(t *testing.T) {
	for _, hadAgent := range []bool{true, false} {
		old := newMachine(t, "")
		if hadAgent {
			old.write(old.Config.Dir.State("agent.json"), `{"version": 1, "connected": true}`)
		}
		a := old.retire()
		if got := newMachine(t, "").receive(a).Result(true).Summary; strings.Contains(got, "reconcile onboard") != hadAgent {
			t.Errorf("got %s", got)
		}
	}
}

func TestAPlanCountsTheObligationsOfAStoreInOneLine(t *testing.T) {
	m := newMachine(t, "")
	plan := m.receive(newMachine(t, "- {id: a, name: rent, DUE}\n- {id: b, name: tax, DUE}\n").retire())
	if want := "+ create in " + m.store.Path + " (2 obligations)"; !slices.Contains(plan.details(), want) {
		t.Errorf("got %q", plan.details())
	}
}
