package schedule

import (
	"fmt"
	"testing"
	"time"
)

func inBerlin(t *testing.T, expr string) Schedule {
	t.Helper()
	s, err := Parse(expr, "Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestARangeExcludesItsStartAndIncludesItsEnd(t *testing.T) {
	s := inBerlin(t, "0 * * * *").Delayed(5 * time.Minute)
	from, to := instant(t, "2027-01-01T09:05:00Z"), instant(t, "2027-01-01T12:05:00Z")
	if all, capped := s.Count(from, to, 9), s.Count(from, to, 2); all != 3 || capped != 2 || !s.Latest(from, to).Equal(to) {
		t.Errorf("counted %d and %d; the latest is %s", all, capped, s.Latest(from, to))
	}
	if !s.IsSlot(to) || s.IsSlot(to.Add(-5*time.Minute)) {
		t.Error("the delay does not move the slot")
	}
}

func TestWakeups(t *testing.T) {
	marked := func(used []bool) (minutes []int) {
		for minute, isUsed := range used {
			if isUsed {
				minutes = append(minutes, minute)
			}
		}
		return minutes
	}
	for expr, want := range map[string]string{
		"20 9 * * mon":                         "[442 502] [7]",
		"@every 2d":                            "[1322 1382] [2]",
		"@every 1d from 2027-01-01T08:00:30Z":  "[423 483] [3]",
		"@every 16h from 2027-01-01T01:01:00Z": "[63 543 1023] [3]",
		"@at 2027-01-01T00:10:01Z":             "[13] [13]",
	} {
		s := inBerlin(t, expr).OnMinutes(150 * time.Second)
		day, quarter := s.MinutesOfDay(), s.MinutesOfQuarter()
		if got := fmt.Sprint(marked(day[:]), marked(quarter[:])); got != want {
			t.Errorf("%s: got %s, want %s", expr, got, want)
		}
	}
}

func TestSlotsAtAClockChange(t *testing.T) {
	now, until := instant(t, "2027-01-01T00:00:00Z"), instant(t, "2028-01-01T00:00:00Z")
	for expr, want := range map[string]string{"30 2 * * *": "2027-03-28 01:30|2027-10-31 01:30", "30 * * * *": "|", "30 9 * * *": "|"} {
		s := inBerlin(t, expr)
		if got := Show(s.SlotInGap(now, until), time.UTC) + "|" + Show(s.SlotShownTwice(now, until), time.UTC); got != want {
			t.Errorf("%s: got %s, want %s", expr, got, want)
		}
	}
}

func TestAddKeepsTheTimeOfDayForWholeDays(t *testing.T) {
	start := instant(t, "2027-03-27T08:00:00Z").In(inBerlin(t, "@daily").Zone)
	if day, hours := Add(start, 24*time.Hour), Add(start, 25*time.Hour); day.Hour() != 9 || hours.Hour() != 11 {
		t.Errorf("got %s and %s", day, hours)
	}
}

func TestAWindowIncludesItsStartOnly(t *testing.T) {
	night, day := Window{22 * 60, 9 * 60}, Window{9 * 60, 22 * 60}
	for minute, want := range map[int]bool{0: true, 9*60 - 1: true, 9 * 60: false, 22*60 - 1: false, 22 * 60: true} {
		at := time.Date(2027, 1, 1, 0, minute, 0, 0, time.UTC)
		if night.Contains(at) != want || day.Contains(at) == want || (Window{}).Contains(at) {
			t.Errorf("wrong at %s", at)
		}
	}
	if !night.Covers(inBerlin(t, "0 3,23 * * *").Cron) || night.Covers(inBerlin(t, "0 3,9 * * *").Cron) {
		t.Error("a window covers an expression only if it holds all its times")
	}
}
