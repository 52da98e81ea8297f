package obligation

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/schedule"
)

// storeText is the text of a store, which is read again after every change, as the real one is.
type storeText struct {
	t *testing.T
	l *ledger
}

func newStoreText(t *testing.T, data string, now time.Time) *storeText {
	t.Helper()
	l, err := Store{}.parse([]byte(data), now)
	if err != nil {
		t.Fatal(err)
	}
	if err := l.entries[0].err; err != nil {
		t.Fatal(err)
	}
	return &storeText{t, l}
}

// check makes one pass in which every query gives seen, and returns what the owner is told.
func (s *storeText) check(now time.Time, seen observation) []string {
	s.l.now = now
	p := pass{seen: map[string]observation{s.l.entries[0].condition.key(): seen}}
	r := p.decide(s.l)
	if s.l.file.Edited() {
		data, err := s.l.file.Bytes()
		if err != nil {
			s.t.Fatal(err)
		}
		s.l = newStoreText(s.t, string(data), now).l
	}
	var told []string
	for _, notice := range r.notices {
		told = append(told, notice.Text)
	}
	return told
}

func TestAYearFiresEachSlotOnce(t *testing.T) {
	daily := func(time.Time, int) bool { return true }
	// Each pattern's slots are worked out here on their own: a time of day, and a test of the day and its number.
	patterns := map[string]struct {
		repeat       schedule.Repeat
		hour, minute int
		on           func(day time.Time, n int) bool
	}{
		"daily in the hour that changes": {schedule.Repeat{Crons: []string{"30 2 * * *"}}, 2, 30, daily},
		"weekdays": {schedule.Repeat{Crons: []string{"45 9 * * mon-fri"}}, 9, 45,
			func(day time.Time, _ int) bool { return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday }},
		"every other Monday": {schedule.Repeat{Crons: []string{"0 9 * * mon"}, Every: 2, Period: schedule.Weeks}, 9, 0,
			func(_ time.Time, n int) bool { return n%14 == 0 }},
		"every third month's end": {schedule.Repeat{Crons: []string{"0 17 L * *"}, Every: 3, Period: schedule.Months}, 17, 0,
			func(day time.Time, _ int) bool { return day.AddDate(0, 0, 1).Day() == 1 && day.Month()%3 == 1 }},
		"every 2 days":   {schedule.RepeatEvery(2 * text.Day), 1, 0, func(_ time.Time, n int) bool { return n%2 == 0 }},
		"every 50 hours": {repeat: schedule.RepeatEvery(50 * time.Hour)},
	}
	for _, zoneName := range []string{"Europe/Berlin", "America/New_York", "Australia/Lord_Howe"} {
		zone, err := schedule.LoadZone(zoneName)
		if err != nil {
			t.Fatal(err)
		}
		start := time.Date(2027, 1, 4, 1, 0, 0, 0, zone) // a Monday
		for name, pattern := range patterns {
			t.Run(zoneName+"/"+name, func(t *testing.T) {
				var slots []time.Time
				for n := range 380 {
					if pattern.on == nil {
						slots = append(slots, start.Add(time.Duration(n)*pattern.repeat.Interval()))
					} else if day := start.AddDate(0, 0, n); pattern.on(day, n) {
						slots = append(slots, firstTimeOnClock(day, pattern.hour, pattern.minute))
					}
				}
				simulateYear(t, pattern.repeat, start, slots)
			})
		}
	}
}

// firstTimeOnClock is when a day first shows a time. A time that the clock skips comes later by the size of the gap.
func firstTimeOnClock(day time.Time, hour, minute int) time.Time {
	midnight := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, day.Location())
	elapsed := midnight.Add(time.Duration(hour*60+minute) * time.Minute)
	for _, at := range []time.Time{elapsed, time.Date(day.Year(), day.Month(), day.Day(), hour, minute, 0, 0, day.Location())} {
		if at.Hour() == hour && at.Minute() == minute {
			return at
		}
	}
	return elapsed
}

// simulateYear checks just before, at and long after slots, with gaps of days. A check must tell the owner once if a
// slot has come since the check before, and otherwise not at all.
func simulateYear(t *testing.T, pattern schedule.Repeat, start time.Time, slots []time.Time) {
	o, err := build(draft{repeat: pattern, message: "hello"}, Flags{}, start)
	if err != nil || o.err != nil {
		t.Fatal(err, o)
	}
	entry, err := yamlfile.Marshal(yamlfile.Items(o.node()))
	if err != nil {
		t.Fatal(err)
	}
	store := newStoreText(t, entry, start)
	random := rand.New(rand.NewPCG(12, 2027))
	for now := start; now.Before(start.AddDate(1, 0, 0)); {
		come := 0
		for come < len(slots) && !slots[come].After(now) {
			come++
		}
		told := store.check(now, observation{})
		if len(told) != min(come, 1) || come > 0 && strings.Contains(told[0], "missed") != (come > 1) {
			t.Fatalf("at %s, after the slots %v, the owner was told %q", now, slots[:come], told)
		}
		slots = slots[come:]
		if len(slots) == 0 {
			return
		}
		if next := store.l.entries[0].nextFiring(now); !next.Equal(slots[0]) {
			t.Fatalf("at %s, the next firing is %s, want %s", now, next, slots[0])
		}
		switch dice := random.IntN(40); {
		case dice == 0:
			now = now.Add(time.Duration(random.IntN(5*24)) * time.Hour)
		case dice < 8:
			now = later(now, slots[0].Add(-time.Second))
		case dice < 16:
			now = slots[0]
		default:
			now = now.Add(time.Duration(random.IntN(8*3600)) * time.Second)
		}
	}
}

func TestWhatTheOwnerIsTold(t *testing.T) {
	const (
		entry    = "- id: a\n  name: x\n  created: 2026-04-13T08:00:00Z\n"
		reminder = entry + "  condition: {type: time, after: '2026-04-14 09:00'}\n"
		watch    = entry + "  condition: {type: jql, query: a = b}\n"
		daily    = "  repeat: {cron: '0 9 * * *'}\n"
		sprint   = `- {id: a, name: sprint-unstarted-nudge, created: "2026-04-13T08:00:00Z", created_by: user, last_fired: null, dedup_key: null,
  condition: {type: jql, query: "assignee = currentUser() AND sprint in openSprints() AND status = 'To Do'"}, max_fires: null,
  action: {message: "{count} sprint tickets still in To Do."}, expiry: {type: condition, value: result_count == 0}}`
	)
	type step struct {
		at    time.Time
		holds bool
		want  string
	}
	for name, test := range map[string]struct {
		store string
		steps []step
	}{
		"a missed reminder outlasts its expiry": {reminder, []step{
			{at: april(25, 9), want: "x (late: it was due on Tuesday 14 April at 09:00)"}, {at: april(26, 10)}}},
		"a far reminder outlasts its expiry": {reminder + "  expiry: +1h\n", []step{{at: april(13, 12)}, {at: april(14, 9), want: "x"}}},
		"the last slot fires after the end": {reminder + daily + "  expiry: 2026-04-15T09:00:00Z\n", []step{
			{at: april(14, 9), want: "x"},
			{at: april(20, 9), want: "x (late: it was due on Wednesday 15 April at 09:00) (this is the last one)"},
			{at: april(21, 9)}}},
		"a nudge is judged at its slot": {watch + daily, []step{
			{at: april(13, 9)}, {april(13, 15), true, ""}, {april(14, 9), true, "x"}, {april(14, 15), true, ""}}},
		"a watch that never fired says so": {watch, []step{
			{at: april(13, 9)}, {at: april(17, 9), want: "x is expired. It ended without having fired."}}},
		"a stored sprint nudge ends as its expiry says": {sprint, []step{
			{at: april(13, 9), want: "sprint-unstarted-nudge is resolved: result_count == 0. It ended without having fired. Your text: “… sprint tickets still in To Do.”"}}},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStoreText(t, test.store, monday)
			for _, step := range test.steps {
				var want []string
				if step.want != "" {
					want = []string{"[a] " + step.want}
				}
				store.l.note("a", func(n *notes) { n.Evaluated = true })
				seen := observation{holds: step.holds, results: []predicate.Result{{}}}
				if got := store.check(step.at, seen); !slices.Equal(got, want) {
					t.Errorf("at %s: told %q, want %q", step.at, got, want)
				}
			}
		})
	}
}

func TestAWatchForChangesIsNewsAndTellsOfItsEnd(t *testing.T) {
	s := newStoreText(t, `- {id: ob-1, name: talk, created: 2026-04-01, fired_count: 2, max_fires: null, expiry: {type: date, value: 2026-04-10},
  action: {type: notify}, condition: {type: jql, query: key = A-1, changes: commented}}`, monday)
	if isNudge(s.l.entries[0], observation{holds: true}) {
		t.Error("a new comment would be dropped after the quiet window")
	}
	if told := s.check(monday, observation{}); !slices.Equal(told, []string{"[ob-1] talk is expired."}) {
		t.Errorf("the owner was told %q", told)
	}
}
