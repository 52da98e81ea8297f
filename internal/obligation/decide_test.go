package obligation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

const (
	reminder = "condition: {type: time, after: '2026-04-14 09:00'}"
	watched  = "condition: {type: jql, query: a = b}"
	comments = "condition: {type: jql, query: a, changes: commented}, max_fires: null"
	daily    = ", repeat: {cron: '0 9 * * *'}"
)

func april(day, hour int) time.Time { return time.Date(2026, 4, day, hour, 0, 0, 0, time.UTC) }

// checkerOf has a store with one entry, a, that has these keys.
func checkerOf(t *testing.T, keys string) Checker {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	c := Checker{
		Stores: []store.Store{{Path: filepath.Join(home, "s.yaml")}}, Env: []string{},
		Config: &config.Config{Dir: workspace.Dir(home), Zone: time.UTC}, Clock: clock.Clock{Fixed: april(14, 9)},
	}
	write(t, c.Stores[0].Path, "- {id: a, name: x, created: 2026-04-13T08:00:00Z, "+keys+"}\n")
	return c
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// scheduled makes one scheduled decision in which every query gives seen, and saves it.
func scheduled(t *testing.T, c Checker, l language.Language, seen condition.Observation) (d *decision) {
	t.Helper()
	c.Announcer.Active = true
	err := c.Stores[0].Edit(t.Context(), c.View(c.Stores[0]), func(f *store.File) error {
		p := &pass{Checker: c, language: l, first: f, seen: map[string]condition.Observation{}}
		for _, o := range f.Entries {
			if needsAnswer(o, f.Now) {
				p.seen[o.Condition.Key()] = seen
			}
		}
		d = &decision{pass: p, file: f}
		d.decideAll()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func told(d *decision) string {
	var texts []string
	for _, notice := range append(d.notices, d.outageNotices()...) {
		texts = append(texts, strings.TrimPrefix(notice.Text, "[a] "))
	}
	return strings.Join(append(texts, d.Warnings...), " | ")
}

func TestWhatTheOwnerIsTold(t *testing.T) {
	var (
		no     = condition.Observation{Results: []predicate.Result{{}}}
		yes    = condition.Observation{Holds: true, Results: []predicate.Result{{Count: 1}}}
		down   = condition.Observation{Err: jira.ErrUnreachable}
		locked = condition.Observation{Err: jira.ErrTokenRejected}
		last   = condition.Observation{Holds: true, Ended: language.Verbatim("done")}
		never  = condition.Observation{NeverHolds: true, Ended: language.Verbatim("done")}
	)
	const superseded = ", dedup_key: k}\n- {created: 2026-04-13T09:00:00Z, status: cancelled, dedup_key: k"
	const isDown = "Keeptime cannot check “x”: Jira is not answering."
	type step struct {
		at   time.Time
		seen condition.Observation
		want string
	}
	for name, test := range map[string]struct {
		keys  string
		steps []step
	}{
		"a missed reminder outlasts its expiry": {reminder, []step{{april(13, 9), no, ""}, {april(25, 9), no, "x (late: it was due on Tuesday 14 April at 09:00)"}, {april(26, 10), no, ""}}},
		"the last slot fires after the end": {reminder + daily + ", expiry: 2026-04-16T09:00:00Z", []step{
			{april(14, 9), no, "x"}, {april(20, 9), no, "x (due on Thursday 16 April at 09:00; 1 other missed before that) (this is the last one)"}, {april(21, 9), no, ""}}},
		"a nudge is judged at its slot": {watched + daily, []step{{april(13, 9), no, ""}, {april(13, 15), yes, ""}, {april(14, 9), yes, "x"}, {april(14, 15), yes, ""}}},
		"a cooldown is kept":            {watched + ", expiry: {type: condition, value: result_count == 0}", []step{{april(13, 9), yes, "x"}, {april(13, 15), yes, ""}, {april(13, 16), no, ""}, {april(15, 9), yes, ""}}},
		"a watch is never late":         {watched + daily, []step{{april(13, 15), yes, "x"}}},
		"a fire has shown the text": {"condition: {type: jql, query: a, changes: commented}, max_fires: null, action: {message: Go}", []step{
			{april(13, 9), yes, "Go"}, {april(17, 9), no, "x is expired."}}},
		"a name is not the owner's text": {watched + ", action: {message: x}", []step{{april(17, 9), no, "x is expired. It ended without having fired."}}},
		"a reminder with no limit tells of its end": {reminder + ", max_fires: null", []step{{april(14, 9), no, "x"},
			{april(17, 9), no, "x is expired." + language.English.Say(sayNoMore)}}},
		"an end is told once":             {watched, []step{{april(13, 9), last, "x"}, {april(15, 9), yes, ""}}},
		"an end with no fire is told":     {watched + ", action: {message: 'Go {count}'}", []step{{april(13, 9), never, "x is resolved: done. It ended without having fired. Your text: “Go …”"}}},
		"an expiry with no fire is told":  {watched, []step{{april(17, 9), no, "x is expired. It ended without having fired."}}},
		"the last check can fire":         {watched, []step{{april(17, 9), yes, "x"}, {april(19, 9), yes, ""}}},
		"the last check keeps a cooldown": {watched, []step{{april(15, 12), yes, "x"}, {april(17, 9), yes, ""}}},
		"the last check runs no skill": {watched + ", gate: autonomous, action: {type: invoke_skill, skill: s}", []step{
			{april(17, 9), yes, "x is expired: its condition holds, but it is too late to run the skill s. It ended without having fired."}}},
		"the last check is tried for a day": {watched, []step{{april(13, 9), no, ""}, {april(20, 9), down, isDown}, {april(21, 8), down, ""},
			{april(21, 9), down, "x is expired: its last check failed, as Jira is not answering. It ended without having fired."}}},
		"one that never worked is not waited for": {watched, []step{{april(16, 9), down, "Obligation a (x) expired without ever having been evaluated."}}},
		"an outage is told when its cause changes": {watched, []step{{april(13, 9), down, isDown}, {april(13, 10), down, ""},
			{april(13, 11), locked, "Keeptime cannot check “x”: Jira does not accept your token, which may have expired."},
			{april(13, 12), no, "Keeptime can check “x” again."}, {april(13, 13), no, ""}}},
		"a watch for changes tells of its end":       {"condition: {type: jql, query: a, changes: commented}, fired_count: 2, max_fires: null", []step{{april(17, 9), no, "x is expired."}}},
		"a superseded watch gets no last check":      {watched + ", fired_count: 1" + superseded, []step{{april(17, 9), yes, ""}}},
		"a superseded reminder ends in silence":      {reminder + ", fired_count: 1, max_fires: null" + superseded, []step{{april(17, 9), no, ""}}},
		"a nudge that never fired gets a last check": {watched + daily + ", expiry: 2026-04-16T12:00:00Z", []step{{april(16, 9), no, ""}, {april(16, 13), yes, "x"}}},
		"a change in the last cooldown is told":      {comments, []step{{april(16, 7), yes, "x"}, {april(16, 9), yes, "x | x is expired."}}},
		"a last check that finds the end tells once": {comments, []step{{april(17, 9), last, "x"}}},
		"no last check goes beyond the limit":        {"condition: {type: jql, query: a, changes: commented}, max_fires: 1, fired_count: 1", []step{{april(17, 9), yes, ""}}},
		"no last check follows the last slot": {watched + ", repeat: {rrule: 'FREQ=DAILY;COUNT=1', from: 2026-04-14T09:00:00Z}, expiry: never", []step{
			{april(14, 9), no, ""}, {april(14, 10), yes, "x is expired. It ended without having fired."}}},
		"one that ends before it begins cannot fire": {"condition: {type: jql, query: a, after: 2026-04-20}, expiry: 2026-04-16", []step{
			{april(17, 9), yes, "Obligation a (x) expired without ever having been evaluated."}}},
		"a superseded entry is silent": {watched + superseded, []step{{april(14, 9), yes, ""}}},
	} {
		t.Run(name, func(t *testing.T) {
			c := checkerOf(t, test.keys)
			for _, step := range test.steps {
				c.Clock.Fixed = step.at
				if got := told(scheduled(t, c, language.English, step.seen)); got != step.want {
					t.Errorf("at %s: told %q, want %q", step.at, got, step.want)
				}
			}
		})
	}
}

func TestOnlyKeeptimesOwnWordsAreTranslated(t *testing.T) {
	const merged = `condition: {type: gh_query, query: "gh pr view 4 --json state,title,url", predicate: state == 'MERGED', repo: o/r}`
	for keys, want := range map[string]string{
		merged + `, action: {message: "Reminder: deploy. Now. PR #4 has been merged. {about}"}`:                     "Напоминание: deploy. Now. PR #4 влит.",
		merged + `, action: {message: "PR #4 has been merged and Bob owes me lunch. {about}"}`:                      "PR #4 has been merged and Bob owes me lunch.",
		merged + `, dedup_key: handoff-K, action: {message: "` + watch.HandoffMessage("K", language.English) + `"}`: "По переданной задаче K есть движение. Возобновить сессию?",
		reminder + `, action: {message: "Reminder: {count} is 100% sure"}`:                                          "Напоминание: {count} is 100% sure",
	} {
		if got := told(scheduled(t, checkerOf(t, keys), language.Russian, condition.Observation{Holds: true})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatANoticeCarries(t *testing.T) {
	for keys, want := range map[string][2]bool{ // it is checked again in the morning; it has a stated time
		watched: {true, false}, watched + daily: {true, true}, reminder: {false, true},
		watched + ", max_fires: 1": {}, watched + ", created_by: handoff": {}, "condition: {type: jql, query: a, changes: commented}": {},
	} {
		notice := scheduled(t, checkerOf(t, keys), language.English, condition.Observation{Holds: true}).notices[0]
		if got := [2]bool{notice.Cause != nil, !notice.Due.IsZero()}; got != want {
			t.Errorf("%s: got %v, want %v", keys, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	c := checkerOf(t, reminder+", action: {message: Call Ann}}\n- {id: b, status: cancelled, name: call-closed}\n- {id: c, name: call-pr-482, "+reminder)
	for which, want := range map[string]string{"B": "b", "2": "c", "3": "", "482": "c", "ann": "a", "nn": "", "call": "", "closed": ""} {
		if found, err := c.Find(which); (err != nil) != (want == "") || err == nil && found.Entry.ID != want {
			t.Errorf("%q: got %+v, %v", which, found.Entry, err)
		}
	}
}

func TestAnEmptiedStoreIsReportedOnce(t *testing.T) {
	for content, lost := range map[string]bool{"": true, "- {id: a, status: cancelled}": false} {
		c := checkerOf(t, reminder)
		check(t, c)
		write(t, c.Stores[0].Path, content)
		if first, second := check(t, c), check(t, c); first.Lost != lost || second.Lost {
			t.Errorf("%q: lost %t, then %t", content, first.Lost, second.Lost)
		}
	}
}

func check(t *testing.T, c Checker) Report {
	t.Helper()
	report, err := c.Check(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAWatchThatWasWrittenAfterTheQueriesRanWaits(t *testing.T) {
	c := checkerOf(t, watched)
	for _, now := range []time.Time{april(14, 9), april(17, 9)} {
		c.Clock.Fixed = now
		files, _ := c.Read(c.Stores...)
		d, o := decision{pass: &pass{Checker: c}, file: files[0]}, files[0].Entries[0]
		if _, due := d.evaluate(o); due || files[0].Changed() {
			t.Errorf("at %s, it was judged with no answer", c.Now())
		}
	}
}

func TestAnArchivedEntryIsFoundByItsID(t *testing.T) {
	c := checkerOf(t, reminder)
	write(t, c.Stores[0].Path, "archive: [{id: a}]")
	if found, err := c.Find("a"); err != nil || found.Entry != nil {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestWhoGetsTheEntriesThatNameNoWorkspace(t *testing.T) {
	c := checkerOf(t, reminder)
	usual := filepath.Join(string(c.Config.Dir), ".keeptime")
	if err := os.Mkdir(usual, 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(usual, "keeptime.yaml"), "")
	for _, test := range []struct {
		project, job string
		all, gets    bool
	}{{"", "", false, true}, {"app", "", false, false}, {"app", "job", false, true}, {"app", "job", true, false}} {
		t.Setenv(workspace.EnvJob, test.job)
		if c.AllProjects = test.all; c.View(store.Store{Project: test.project}).LeavesUnmarked == test.gets {
			t.Errorf("%+v", test)
		}
	}
}

func TestTheLastKnownOwnerGivesTheZone(t *testing.T) {
	c := checkerOf(t, reminder)
	before := OwnerZone(c.Config)
	err := state.InstalledFile(c.Config.Dir).Save(state.Installed{Owner: &state.Route{Zone: "Asia/Tokyo"}})
	if after := OwnerZone(c.Config); err != nil || before != time.UTC || after.String() != "Asia/Tokyo" {
		t.Errorf("%s, then %s: %v", before, after, err)
	}
}
