package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/yamlfile"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

func viewAt(now time.Time) View { return View{Now: now, Zone: now.Location()} }

func parse(t *testing.T, source string, now time.Time) *File {
	t.Helper()
	f, err := Store{Path: "nowhere.yaml"}.parse([]byte(source), state{}, viewAt(now))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

const entry = "{id: ob-20260413-001, condition: {type: time, after: 2026-04-01}}"

// Each holds one obligation that is due, and some a closed one that is old enough to archive.
var layouts = []string{
	"- " + entry, "[" + entry + "]", "obligations:\n  - " + entry + "\narchive: []\n", "archive:\nobligations:\n- " + entry + "\n...\n",
	"---\n# list\n  - " + entry + "\n  - {id: ob-20200101-001, status: expired}\n# end\n",
	"-\n  id: ob-20260413-001\n  condition:\n    type: time\n    after: 2026-04-01\n  note: |+\n\n    # text\n\n- id: ob-20200101-001\n  status: resolved\n",
	"\uFEFF- status: active\r\n  condition: {type: time,\r\n    after: 2026-04-01}\r\n  expiry: +2w\r\narchive:\r\n- id: a\r\n",
	"- &old {id: ob-20200101-001, status: expired, condition: &c {type: time, after: 2026-04-01}}\n- <<: *old\n  id: ob-20260413-001\n  status: active\n",
	"-   fired_count:\n    last_fired: ~ # never\n    condition: {type: time, after: 2026-04-01}\n    expiry:\n",
	`{"obligations": [{"condition": {"type": "time", "after": "2026-04-01"}}, {"id": "ob-20200101-001", "status": "expired"}]}`,
}

// editOnce makes every kind of edit in memory, and reads the result again.
func editOnce(t *testing.T, source string) (after *File, written string, err error) {
	s := Store{Path: filepath.Join(string(filepath.Separator), "nowhere", "obligations.yaml")}
	before, err := s.parse([]byte(source), state{}, viewAt(monday))
	if err != nil {
		return nil, "", err
	}
	before.Archive()
	for _, o := range before.Active() {
		if o.Err == nil {
			before.Pin(o)
			o.SetFired(1, monday)
		}
	}
	before.list().Append(yamlfile.Object(given("id", "added"), given("status", "cancelled")))
	data, err := before.yaml.Bytes()
	if err != nil {
		return nil, "", err
	}
	after, err = s.parse(data, state{}, viewAt(monday))
	if err != nil || len(after.Entries)+len(after.Archived) != len(before.Entries)+len(before.Archived)+1 {
		t.Fatalf("%q became %q: %v", source, data, err)
	}
	return after, string(data), nil
}

func TestEveryLayoutIsReadAndWritten(t *testing.T) {
	for _, source := range layouts {
		after, written, err := editOnce(t, source)
		if err != nil {
			t.Fatal(err)
		}
		if active := after.Active(); len(active) != 1 || active[0].FiredCount != 1 || active[0].Expiry.relative || active[0].ID == "" {
			t.Errorf("%q became %q", source, written)
		}
	}
	for _, source := range []string{"", "# none yet", "---\n", "[]", "null\n", "{}", "obligations:\n", "archive: []", "[]\narchive:\n- id: a\n"} {
		if after, _, err := editOnce(t, source); err != nil || len(after.Entries) != 1 {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func FuzzStore(f *testing.F) {
	for _, source := range layouts {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) { _, _, _ = editOnce(t, source) })
}

func TestPinningTheExpiryKeepsAComment(t *testing.T) {
	_, written, err := editOnce(t, "- condition: {type: time, after: 2026-04-01}\n  expiry: +14d  # until the launch\n")
	if err != nil || !strings.Contains(written, "  expiry: # until the launch\n") || !strings.Contains(written, "2026-04-27T09:00:00Z") {
		t.Errorf("got %v:\n%s", err, written)
	}
}

func TestArchive(t *testing.T) {
	f := parse(t, `
- {id: replaced, created: 2026-03-01, dedup_key: k, `+timed+`}
- {id: old, created: 2026-04-06T08:59:59Z, status: cancelled, last_fired: 2026-04-13, dedup_key: k}
- {id: week, created: 2026-04-06T09:00:00Z, status: cancelled}
- {id: fired, created: 2026-03-01, status: expired, last_fired: 2026-04-12T10:00:00Z}
- {id: running, created: 2026-03-01, status: resolved}
- {id: active, created: 2026-03-01, `+timed+`}`, monday)
	f.Find("running").Notes.Running = 1
	if count := f.Archive(); count != 1 || f.Archived[0].ID != "old" || !f.Has("old") || f.Find("old") != nil {
		t.Errorf("archived %d: %v", count, f.Archived)
	}
	if active := f.Active(); len(active) != 1 || active[0].ID != "active" {
		t.Errorf("%d entries are active; the replaced one must have expired", len(active))
	}
}

func TestTheNewestOfADedupKeyWins(t *testing.T) {
	for created, winner := range map[[2]string]int{
		{"2026-04-02", "2026-04-01"}: 0, {"2026-04-01", "2026-04-01"}: 1,
		{"2030-01-01", "2026-04-01"}: 1, // the first was made under a clock that was ahead
	} {
		f := parse(t, fmt.Sprintf("[{created: %s, dedup_key: k}, {created: %s, dedup_key: k}, {created: 2026-04-05}]", created[0], created[1]), monday)
		if e := f.Entries; e[winner].Newer != nil || e[1-winner].Newer != e[winner] || e[2].Newer != nil {
			t.Errorf("%v: entry %d should win", created, winner)
		}
	}
}

func TestWhatMakesAnEntryUnreadable(t *testing.T) {
	for keys, want := range map[string]string{
		"condition: {type: time}":                               "after",
		"condition: {type: gh_query, query: gh pr merge 1}":     "read-only",
		"condition: {type: any}":                                "conditions",
		timed + ", action: {type: invoke_skill}":                "skill",
		timed + ", action: {skill: deploy}":                     "invoke_skill",
		timed + ", expiry: {type: condition, value: a == 1}":    "needs a query",
		timed + ", repeat: {rrule: FREQ=DAILY, every: 2h}":      "does not go with",
		"condition: {type: jql, query: ''}":                     "query",
		"condition: {type: any, conditions: []}":                "conditions",
		timed + ", repeat: {cron: '0 9 * * *', every: 0 weeks}": "a number of days",
		timed + ", repeat: {cron: '0 9 * * *', every: 2 hours}": "a number of days",
		timed + ", repeat: {timezone: UTC}":                     "needs `rrule`",
		timed + ", id: first":                                   "an earlier entry",
	} {
		if err := parse(t, "[{id: first}, {"+keys+"}]", monday).Entries[1].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
	if warnings := entryWith(t, timed+", expires: +1d, mine: 1").StrayKeys(); len(warnings) != 1 || !strings.Contains(warnings[0], "`expiry`") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestEachWorkspaceSeesItsOwnEntries(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := errors.Join(os.Mkdir(filepath.Join(home, name), 0o700), os.WriteFile(filepath.Join(home, name, "keeptime.yaml"), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	mark := func(name, prefix string) Workspace { return Workspace{filepath.Join(home, name), prefix} }
	own := View{Workspace: mark("a", "p")}
	for _, c := range []struct {
		view View
		mark Workspace
		want bool
	}{
		{own, mark("a", "other"), true}, {own, mark("b", "p"), false}, {own, mark("gone", "p"), true}, {own, mark("gone", "q"), false},
		{own, Workspace{}, true}, {View{LeavesUnmarked: true}, Workspace{}, false}, {View{}, mark("b", "p"), false}, {View{}, mark("gone", "p"), true},
	} {
		if got := c.view.covers(c.mark); got != c.want {
			t.Errorf("%+v sees %+v: %t", c.view, c.mark, got)
		}
	}
}

func TestEditSavesEntriesAndNotes(t *testing.T) {
	s := Store{Path: filepath.Join(t.TempDir(), "s.yaml")}
	for _, c := range [][2]string{{"", "ob-20260413-001"}, {"ob-20260413-007", "ob-20260413-007"}, {"ob-20260413-003", "ob-20260413-008"}} {
		o := entryWith(t, timed)
		o.ID = c[0]
		if err := s.Add(t.Context(), viewAt(monday), o); err != nil || o.ID != c[1] {
			t.Fatalf("asking for %q gave %q: %v", c[0], o.ID, err)
		}
	}
	for _, dryRun := range []bool{true, false} {
		view := viewAt(monday)
		view.DryRun = dryRun
		editErr := s.Edit(t.Context(), view, func(f *File) error {
			f.Entries[0].Notes.Pending = "x"
			f.Entries[1].SetStatus(Cancelled)
			return nil
		})
		f, err := s.Read(view)
		if err := errors.Join(err, editErr); err != nil {
			t.Fatal(err)
		}
		if (f.Entries[0].Notes.Pending == "") != dryRun || (f.Entries[1].Status == Active) != dryRun || f.Changed() {
			t.Errorf("dry run %t: %+v, %s", dryRun, f.Entries[0].Notes, f.Entries[1].Status)
		}
	}
}

func TestAFireThatRelease2LeftUnwrittenIsCountedOnce(t *testing.T) {
	saved := state{Notes: map[string]Notes{"a": {Unwritten: unwrittenFire{1, monday}}}}
	data := []byte("- {id: a, " + timed + "}")
	for _, wantsNote := range []bool{true, false} {
		f, err := Store{}.parse(data, saved, viewAt(monday))
		if err != nil {
			t.Fatal(err)
		}
		if saved, _ = f.state(); f.Entries[0].FiredCount != 1 || (len(saved.Notes) == 1) != wantsNote {
			t.Fatalf("%d fires, and the notes %v", f.Entries[0].FiredCount, saved.Notes)
		}
		data, _ = f.yaml.Bytes()
	}
}

func TestOnlyAnEntryThatAddWordedIsGivenAWatch(t *testing.T) {
	const asks = `condition: {type: gh_query, query: "gh pr view 1 --json state,title,url", predicate: state == 'MERGED'}, `
	for keys, want := range map[string]bool{
		`action: {message: "PR #1 has been merged. {about}"}`:              true,
		`action: {message: "PR #1 has been merged. {about}"}, watch: mine`: false,
		`action: {message: "Go! {about}"}, name: watch-pr-1-merged`:        false,
	} {
		f := parse(t, "- {"+asks+keys+"}", monday)
		if f.Entries[0].RecoverWatch(); f.Changed() != want {
			t.Errorf("%s: want %t", keys, want)
		}
	}
}
