package runlog

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func entry(ago, took time.Duration, outcome adapters.Outcome) Entry {
	return Entry{Started: noon.Add(-ago), DurationMS: took.Milliseconds(), Outcome: outcome}
}

func add(t *testing.T, l Log, entries ...Entry) {
	t.Helper()
	for _, e := range entries {
		if err := l.Add(e.Run()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestALogKeepsNinetyDaysThroughAWrongClock(t *testing.T) {
	l := Log{t.TempDir()}
	for day := 200; day >= 0; day-- {
		add(t, l, entry(time.Duration(day)*text.Day, time.Second, adapters.OK))
	}
	add(t, l, entry(-1000*text.Day, 0, adapters.OK), entry(9000*text.Day, 0, adapters.OK))
	entries, err := l.Read(noon.Add(-Kept))
	if weeks, _ := l.weeks(); err != nil || len(entries) != 92 || len(weeks) != keptWeeks {
		t.Errorf("%d runs in %d files, %v", len(entries), len(weeks), err)
	}
}

func TestALineThatIsCutOrRepeatedDoesNoHarm(t *testing.T) {
	l := Log{t.TempDir()}
	first, last := entry(time.Hour, time.Second, adapters.OK), Entry{noon, 5, adapters.Failed, 12}
	add(t, l, first, first, Entry{noon.Add(-time.Minute), 5, adapters.Failed, 127})
	path := filepath.Join(l.folder, "2027-01-04")
	content, _ := os.ReadFile(path)
	_ = os.WriteFile(path, content[:len(content)-2], 0o600)
	add(t, l, last)
	if got, err := l.Read(time.Time{}); err != nil || !slices.Equal(got, []Entry{first, last}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFullWeekTakesOnlyFailures(t *testing.T) {
	for size, want := range map[int]int{weekLimit/2 - 100: 2, weekLimit / 2: 1, weekLimit: 0} {
		l := Log{t.TempDir()}
		_ = os.WriteFile(filepath.Join(l.folder, "2027-01-04"), make([]byte, size), 0o600)
		add(t, l, entry(time.Hour, 0, adapters.OK), entry(0, 0, adapters.Failed))
		if got, err := l.Read(time.Time{}); err != nil || len(got) != want || want > 0 && !got[want-1].Outcome.Bad() {
			t.Errorf("after %d bytes: %v, %v", size, got, err)
		}
	}
}

func TestMergeHasEachRunOnce(t *testing.T) {
	brief := entry(time.Hour, time.Millisecond, adapters.OK)
	if got := Merge([]Entry{entry(time.Hour-time.Second, time.Millisecond, adapters.OK)}, []adapters.Run{brief.Run()}); len(got) != 1 {
		t.Errorf("a brief run counts twice: %v", got)
	}
	old, skipped := entry(5*time.Hour, 0, adapters.OK), entry(59*time.Minute, 0, adapters.Skipped)
	seenByGateway, running := entry(time.Hour, 10*time.Minute, adapters.OK), entry(0, 0, adapters.Running)
	logged := []Entry{old, skipped, entry(58*time.Minute, time.Minute, adapters.OK)}
	if got := Merge(logged, []adapters.Run{running.Run(), seenByGateway.Run()}); !slices.Equal(got, []Entry{old, seenByGateway, skipped, running}) {
		t.Errorf("got %v", got)
	}
}

func TestTimelines(t *testing.T) {
	s := Summarize([]Entry{
		entry(25*time.Hour, 75*time.Minute, adapters.OK), entry(40*time.Minute, 10*time.Minute, adapters.OK), entry(25*time.Minute, 0, adapters.Failed),
		entry(24*time.Minute, 0, adapters.OK), entry(15*time.Minute, 0, adapters.Missed), entry(5*time.Minute, 0, adapters.Running), entry(-time.Hour, 0, adapters.Failed),
	}, noon.Add(time.Minute))
	if day, week := s.Timelines["24h"], s.Timelines["7d"]; day != "oo"+strings.Repeat(".", 277)+"oo.x.-.rr" || !strings.HasSuffix(week, "oo"+strings.Repeat(".", 22)+"xr") {
		t.Errorf("got\n%s\n%s", day, week)
	}
	if s.Runs != 5 || s.Failed != 2 {
		t.Errorf("%d of %d failed", s.Failed, s.Runs)
	}
}

func TestASummaryOfEveryMinuteIsSmallAndHidesNoOutlier(t *testing.T) {
	var entries []Entry
	for ago := Kept; ago > 0; ago -= time.Minute {
		entries = append(entries, entry(ago, time.Second, adapters.OK))
	}
	entries[5].DurationMS, entries[6].Outcome = 2161_000, adapters.TimedOut
	s := Summarize(entries, noon)
	if len(s.Latest) != latestRuns || len(s.Durations) != mostPoints || s.Durations[0] != (Point{2000, 2161_000, 1}) {
		t.Errorf("%d runs, and the points %v", len(s.Latest), s.Durations)
	}
}

func TestLoadCountsAnOverlapButNotAChain(t *testing.T) {
	load := NewLoad(noon)
	load.Add([]Entry{entry(20*time.Minute, 60500*time.Millisecond, adapters.OK), entry(10*time.Minute, time.Millisecond, adapters.OK)})
	load.Add([]Entry{entry(19*time.Minute-600*time.Millisecond, time.Minute, adapters.OK), entry(10*time.Minute, time.Millisecond, adapters.Failed), entry(0, 0, adapters.Skipped)})
	if peaks := load.Peaks(); !reflect.DeepEqual(peaks["24h"][282:], []int{0, 1, 0, 2, 0, 0}) || peaks["7d"][166] != 2 {
		t.Errorf("got %v", peaks)
	}
}
