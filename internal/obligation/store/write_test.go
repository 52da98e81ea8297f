package store

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
)

// reread returns the first entry as the edited file has it.
func reread(t *testing.T, f *File) (*Obligation, string) {
	t.Helper()
	data, err := f.yaml.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(data), f.Now).Entries[0], string(data)
}

func TestABaselineWithNewsMovesOnlyOnceThatIsTold(t *testing.T) {
	for told, want := range map[bool]string{true: "new new", false: "old new"} {
		const part = "{type: jql, query: a, changes: changed, seen: a=old}"
		f := parse(t, "- condition: {type: any, conditions: ["+part+", "+part+"]}", monday)
		next := condition.Baseline{"a": "new"}
		f.Entries[0].SetBaselines(condition.Observation{Parts: []condition.Observation{{Baseline: next, News: make([]condition.Change, 1)}, {Baseline: next}}}, told)
		if o, _ := reread(t, f); o.Condition.Parts[0].Baseline["a"]+" "+o.Condition.Parts[1].Baseline["a"] != want {
			t.Errorf("told %t: %+v", told, o.Condition.Parts)
		}
	}
}

func TestWhatACheckWorksOutIsWrittenDown(t *testing.T) {
	f := parse(t, "- {condition: {type: gh_query, query: gh pr list}, repeat: {every: 2h}}", monday)
	f.Pin(f.Entries[0])
	f.Entries[0].SetCheckout(gh.Checkout{Repo: "o/r", Dir: "/app"})
	f.Entries[0].PassSlot(monday)
	f.Now = monday.Add(time.Hour)
	o, written := reread(t, f)
	if o.ID != "ob-20260413-001" || !o.Created.Equal(monday) || o.Condition.Checkout.Repo != "o/r" || o.Condition.Checkout.Dir != "/app" ||
		!o.NextFiring(f.Now).Equal(monday.Add(2*time.Hour)) || !strings.Contains(written, "from") {
		t.Errorf("got %s", written)
	}
	for status, isPinned := range map[string]bool{"cancelled": true, "active": false} {
		f := parse(t, "- {created: 2030-01-01, status: "+status+"}", monday)
		if f.Entries[0].PinCreated(); f.Changed() != isPinned {
			t.Errorf("a creation time in the future, when %s: want pinned %t", status, isPinned)
		}
	}
}

func TestReplaceWritesOnlyWhatDiffers(t *testing.T) {
	f := parse(t, "- id: a # mine\n  watch: closely\n  "+timed+"\n  expiry: {type: count, value: 2}\n", monday)
	changed := *f.Entries[0]
	changed.MaxFires, changed.Action.Args = new(5), []string{"x"}
	f.Replace(f.Entries[0], changed)
	o, written := reread(t, f)
	if *o.MaxFires != 5 || len(o.Action.Args) != 1 || !strings.Contains(written, "# mine\n  watch: closely") || strings.Contains(written, "cooldown") {
		t.Errorf("got %s", written)
	}
}

func TestOnlyANewEntryIsReadStrictly(t *testing.T) {
	for _, keys := range []string{timed + ", cooldown: 30M", "condition: {type: jql, query: a, mine: 1}"} {
		entryWith(t, keys)
		if _, err := ParseNew("stdin", []byte("{"+keys+"}"), monday); err == nil {
			t.Errorf("%s was taken", keys)
		}
	}
}

func TestWhatHasBeenSent(t *testing.T) {
	for keys, want := range map[string]bool{
		timed + ", fired_count: 1, max_fires: 1": true, timed + ", fired_count: 1, status: expired": true, timed + ", fired_count: 1": false,
		timed + ", status: expired": false, timed + ", fired_count: 3, status: cancelled": false, watched + ", fired_count: 3": false,
	} {
		if o := entryWith(t, keys); o.IsSent() != want || o.IsListed() != (!want && o.Status == Active) {
			t.Errorf("%s: want sent %t", keys, want)
		}
	}
}

func TestSelection(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	app := projectStore(filepath.Join(home, ".claude/tasks"), "app")
	if err := app.Add(t.Context(), viewAt(monday), entryWith(t, timed)); err != nil {
		t.Fatal(err)
	}
	for selection, ok := range map[Selection]bool{
		{All: true}: true, {Project: "app"}: true, {Project: "new", MayBeNew: true}: true, {File: app.Path}: true,
		{Project: "new"}: false, {Project: "../up", MayBeNew: true}: false, {File: app.Path + "x"}: false, {All: true, Project: "app"}: false,
	} {
		if stores, err := selection.Stores(); (err == nil) != ok || ok && len(stores) != 1 {
			t.Errorf("%+v: %v, %v", selection, stores, err)
		}
	}
	other, o := projectStore(filepath.Join(home, ".claude/tasks"), "other"), entryWith(t, timed)
	if IsGoneProject(app.Path) || !IsGoneProject(other.Path) || IsGoneProject(app.Path+"x") || At(app.Path) != app || !app.IsFor("/src/app") || app.IsFor("/src/other") {
		t.Error("a project is not known by its path")
	}
	if err := other.Add(t.Context(), viewAt(monday), o); err != nil || o.ID != "ob-20260413-002" {
		t.Errorf("another project gave out %s: %v", o.ID, err)
	}
}

func TestAnEntryFollowsItsWorkspace(t *testing.T) {
	gone := filepath.Join(t.TempDir(), "gone")
	for _, own := range []Workspace{{"/moved", "p"}, {}} {
		view := viewAt(monday)
		view.Workspace = own
		f, err := Store{}.parse(fmt.Appendf(nil, "- {workspace: {folder: '%s', prefix: p}, %s}", gone, timed), state{}, view)
		if err != nil {
			t.Fatal(err)
		}
		f.Pin(f.Entries[0])
		if o, written := reread(t, f); o.Workspace.Folder != cmp.Or(own.Folder, gone) {
			t.Errorf("for %+v: %s", own, written)
		}
	}
	if app, file := (Store{"p", "app"}).Flag(), (Store{Path: "p"}).Flag(); app != "--project app" || file != "--file p" {
		t.Errorf("got %s and %s", app, file)
	}
}
