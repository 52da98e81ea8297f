package store

import (
	"math/rand/v2"
	"testing"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/schedule"
)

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
	for _, zoneName := range []string{"Europe/Berlin", "Australia/Lord_Howe"} {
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

// simulateYear looks just before, at and long after slots, with gaps of days. The obligation must be due exactly if a
// slot has come since it last fired. It goes through its file first, as a real one does.
func simulateYear(t *testing.T, pattern schedule.Repeat, start time.Time, slots []time.Time) {
	series, err := pattern.Starting(start)
	if err != nil {
		t.Fatal(err)
	}
	made := Obligation{Condition: condition.Condition{Kind: condition.Time}, Repeat: series, Expiry: Expiry{Kind: Never}, Cooldown: time.Hour}
	source, err := yamlfile.Marshal(yamlfile.Items(made.node()))
	if err != nil {
		t.Fatal(err)
	}
	o := parse(t, source, start).Entries[0]
	random := rand.New(rand.NewPCG(12, 2027))
	for now := start; now.Before(start.AddDate(1, 0, 0)); {
		come := 0
		for come < len(slots) && !slots[come].After(now) {
			come++
		}
		if _, count := o.DueSlot(now); count != come || (o.Hold(now) == NotHeld) != (come > 0) {
			t.Fatalf("at %s, after the slots %v, %d are due and the hold is %d (%v)", now, slots[:come], count, o.Hold(now), o.Err)
		}
		if come > 0 {
			o = o.FiredAt(now)
		}
		if slots = slots[come:]; len(slots) == 0 {
			return
		}
		if next := o.NextFiring(now); !next.Equal(slots[0]) {
			t.Fatalf("at %s, the next firing is %s, want %s", now, next, slots[0])
		}
		switch dice := random.IntN(40); {
		case dice == 0:
			now = now.Add(time.Duration(random.IntN(5*24)) * time.Hour)
		case dice < 8:
			now = Later(now, slots[0].Add(-time.Second))
		case dice < 16:
			now = slots[0]
		default:
			now = now.Add(time.Duration(random.IntN(8*3600)) * time.Second)
		}
	}
}
