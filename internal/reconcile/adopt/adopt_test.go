package adopt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters/crontab"
	"keeptime/internal/config"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

const lines = "PGPASSWORD=hunter22\n# Nightly dump\n30 2 * * * /bin/dump\n0 * * * * /bin/sync\n#Ansible: x\n0 1 * * * /bin/managed\n"

func open(t *testing.T, source string) (r *reconcile.Reconciler, file string) {
	t.Setenv("HOME", t.TempDir())
	file = filepath.Join(t.TempDir(), "crontab")
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	return reconciletest.Open(t, crontab.New(crontab.Options{File: file, Program: "/bin/reconcile"}), source), file
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func names(found *Import) (all []string) {
	for _, job := range found.Jobs {
		all = append(all, job.Name)
	}
	return all
}

func TestAdoptingSwitchesTheOriginalsOffOnce(t *testing.T) {
	r, file := open(t, "jobs: {}")
	for _, want := range [][]string{{"nightly-dump", "sync"}, nil} {
		found, _, err := Adopt(t.Context(), r, Selection{})
		if err != nil || !slices.Equal(names(found), want) || len(found.LeftOut) != 1 {
			t.Fatalf("got %+v, %v", found, err)
		}
	}
	table := read(file)
	if strings.Count(table, "#keeptime-adopted: ") != 2 || strings.Count(table, " tick ") != 2 || !strings.Contains(table, "\n0 1 * * * /bin/managed\n") {
		t.Errorf("the crontab is:\n%s", table)
	}
	if strings.Contains(read(r.Config.Dir.ConfigFile()), "hunter22") || !strings.Contains(read(r.Config.Jobs[0].EnvFiles[0]), "hunter22") {
		t.Error("the password is not in the private file alone")
	}
}

func TestAnImportMakesNoOtherChange(t *testing.T) {
	r, file := open(t, "jobs: {own: {command: [/bin/own], every: 1h}}")
	_, _ = r.Apply(t.Context(), reconcile.Scope{})
	_ = os.WriteFile(r.Config.Dir.ConfigFile(), []byte("jobs: {}"), 0o600)
	found, _, err := Adopt(t.Context(), r, Selection{Names: []string{"sync"}})
	if err != nil || found.Unapplied != 1 || !strings.Contains(read(file), "/bin/own") || !strings.Contains(read(file), "\n30 2 * * * /bin/dump\n") {
		t.Errorf("got %+v, %v, and:\n%s", found, err, read(file))
	}
}

func TestAJobThatOnlyResemblesADeclaredOneIsLeftOut(t *testing.T) {
	r, _ := open(t, "jobs: {Sync: {command: /bin/sync, every: 1h, dir: /elsewhere}}")
	found, err := Find(t.Context(), r, Selection{})
	if err != nil || len(found.LeftOut) != 2 || !strings.Contains(found.LeftOut[0].LeftOut, "--adopt sync-2") {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestAHalfAdoptedJobIsBlocked(t *testing.T) {
	r, file := open(t, "jobs: {}")
	found, _ := Find(t.Context(), r, Selection{})
	if err := (adopter{r}).declareImported(t.Context(), found.Jobs); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Apply(t.Context(), reconcile.Scope{}); err == nil || read(file) != lines {
		t.Errorf("an apply gave %v, and:\n%s", err, read(file))
	}
	if _, _, err := Adopt(t.Context(), r, Selection{}); err != nil || strings.Count(read(file), " tick ") != 2 {
		t.Errorf("another import gave %v, and:\n%s", err, read(file))
	}
}

func TestAnImportAlsoFinishesWhatAnEarlierOneDeclared(t *testing.T) {
	for name, c := range map[string]struct {
		isDeclared  bool
		names, want []string
	}{
		"cut short after its entry was written": {true, []string{"sync"}, []string{"nightly-dump", "sync"}},
		"with no names it still takes all":      {true, nil, []string{"nightly-dump", "sync"}},
		"cut short before that":                 {false, []string{"sync"}, []string{"sync"}},
	} {
		r, file := open(t, "jobs: {}")
		found, _ := Find(t.Context(), r, Selection{Names: []string{"nightly-dump"}})
		if err := (adopter{r}).declareImported(t.Context(), found.Jobs); err != nil {
			t.Fatal(err)
		}
		if !c.isDeclared {
			_ = os.WriteFile(r.Config.Dir.ConfigFile(), []byte("jobs: {}"), 0o600)
		}
		found, _, err := Adopt(t.Context(), r, Selection{Names: c.names})
		if err != nil || !slices.Equal(names(found), c.want) || strings.Count(read(file), "#keeptime-adopted: ") != len(c.want) {
			t.Errorf("%s: got %+v, %v, and:\n%s", name, found, err, read(file))
		}
	}
}

func TestALaterImportKeepsWhatAnEarlierOneRecorded(t *testing.T) {
	r, _ := open(t, "jobs: {}")
	for i, name := range []string{"sync", "nightly-dump"} {
		_, err := (adopter{r}).takeOver(t.Context(), Selection{Names: []string{name}})
		if adopted, _ := foreign.File(r.Config.Dir).Load(); err != nil || len(adopted.ByID) != i+1 || len(adopted.Left) != i+1 {
			t.Errorf("after %s the record is %+v, %v", name, adopted, err)
		}
	}
}

func TestAnImportOfNothingRecordsNoChangeAsMade(t *testing.T) {
	r := beside(t, "jobs: {own: {command: [/bin/own], every: 1h}}")
	_, _ = r.Apply(t.Context(), reconcile.Scope{})
	_ = os.WriteFile(r.Config.Dir.ConfigFile(), []byte("jobs: {}"), 0o600)
	if _, _, err := Adopt(t.Context(), r, Selection{}); err != nil || len(state.LastApply(r.Config.Dir).Removed) > 0 {
		t.Errorf("the record is %+v, %v", state.LastApply(r.Config.Dir), err)
	}
}

func TestNoOriginalIsSwitchedOffWithoutASuccessor(t *testing.T) {
	reminder := Job{Entry: config.Entry{Name: config.ReminderName}, Original: original("a")} // no profile declares it
	if err := (adopter{beside(t, "jobs: {}")}).switchOver(t.Context(), []Job{reminder}); err == nil || !strings.Contains(err.Error(), "cannot be installed here") {
		t.Errorf("got %v", err)
	}
}

func TestJobName(t *testing.T) {
	for suggestion, want := range map[string]string{
		"backup.sh": "backup.sh", "Émile's nightly  dump!": "emiles-nightly-dump", "時計": "job", "a b c d e f g": "a-b-c-d-e",
	} {
		if got := jobName(suggestion); got != want {
			t.Errorf("%q gives %q, want %q", suggestion, got, want)
		}
	}
}
