package tick

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/crontab"
	"keeptime/internal/schedule"
	"keeptime/internal/testhost"
)

// wakeMinutes are the minutes of the daemon's hour at which the job's real crontab line runs.
func wakeMinutes(t *testing.T, job adapters.Job) []schedule.TimeOfDay {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crontab")
	if _, err := crontab.New(crontab.Options{File: path, Program: "/bin/reconcile"}).Apply(t.Context(), []adapters.Change{{Action: adapters.Create, Key: job.Key, New: job}}); err != nil {
		t.Fatal(err)
	}
	line, _ := os.ReadFile(path)
	minutes, rest, _ := strings.Cut(string(line), " ")
	wake, err := schedule.ParseCron(minutes + " 0 * * *")
	if err != nil || !strings.HasPrefix(rest, "* * * * ") {
		t.Fatalf("%s: %v", line, err)
	}
	return wake.Times()
}

func TestAYearOfTicksFiresEachSlotOnce(t *testing.T) {
	testhost.NotShort(t)
	start := time.Date(2027, 1, 2, 12, 0, 30, 0, time.UTC)
	end := start.AddDate(1, 0, 0)
	for _, zones := range [][2]string{
		{"UTC", "Europe/Berlin"}, {"Europe/Berlin", "America/New_York"}, {"America/New_York", "Asia/Kathmandu"},
		{"Australia/Lord_Howe", "America/Santiago"}, {"Asia/Kolkata", "Australia/Lord_Howe"}, {"Europe/Berlin", "Europe/Berlin"},
	} {
		daemonZone, _ := schedule.LoadZone(zones[0])
		// The counts are known without the schedule package: a fixed time fires once a day, and an hourly job each hour.
		for expr, want := range map[string]int{"30 2 * * *": 365, "10 0 * * *": 365, "0 9 * * mon-fri": 260, "20,50 * * * *": 2 * 365 * 24} {
			job := adapters.Job{Key: "k:a:x", Cron: expr, Zone: zones[1], CatchUp: time.Duration(want%2) * 6 * time.Hour}
			s, _ := schedule.Parse(expr, zones[1])
			table, _ := timetableOf(job, start)
			wakes, next, fired := wakeMinutes(t, job), s.Next(start), 0
			var h history
			for now := start.Add(time.Minute); !now.After(end); now = now.Add(time.Minute) {
				if !slices.Contains(wakes, schedule.TimeOfDay(now.In(daemonZone).Minute())) {
					continue
				}
				if slot := table.recentSlot(now); table.isDue(&h, slot, now) {
					if !slot.Equal(next) || !onTime(slot, now) {
						t.Fatalf("%v %q: ran the slot %s at %s; want %s, on time", zones, expr, slot, now, next)
					}
					h.LastSlot, next, fired = slot, s.Next(slot), fired+1
				}
			}
			if fired != want {
				t.Errorf("%v %q: fired %d times, want %d", zones, expr, fired, want)
			}
		}
	}
}

func TestAYearOfTicksKeepsEveryKindOfSchedule(t *testing.T) {
	testhost.NotShort(t)
	start := time.Date(2027, 1, 2, 12, 0, 1, 0, time.UTC)
	end := start.AddDate(1, 0, 0)
	daemonZone, _ := schedule.LoadZone("Asia/Kathmandu")
	for _, c := range []struct {
		cron   string
		offset time.Duration
		want   int
	}{
		{"0 18 L * *", 0, 12},
		{"30 2 * * sunL", 7 * time.Minute, 12},
		{"0 9 * * mon#2", 0, 12},
		{"30 2 * * *", 41 * time.Minute, 365},
		{"@every 1h30m", 0, 365 * 16},
		{"@every 1h13m", 80 * time.Second, 365 * 24 * 60 / 73},
		{"@every 25m from 2026-05-01T00:03:20.5Z", 0, 365 * 24 * 60 / 25},
		{"@every 120h from 2026-12-01T01:30:00Z", 3 * time.Minute, 73},
		{"@at 2027-10-31T01:07:30Z", 11 * time.Minute, 1},
	} {
		for _, zone := range []string{"Europe/Berlin", "Australia/Lord_Howe"} {
			job := adapters.Job{Key: "k:a:x", Cron: c.cron, Zone: zone, Offset: c.offset}
			table, err := timetableOf(job, start)
			if err != nil {
				t.Fatal(err)
			}
			wakes, fired := wakeMinutes(t, job), 0
			var h history
			for now := start.Add(time.Minute); !now.After(end); now = now.Add(time.Minute) {
				if !slices.Contains(wakes, schedule.TimeOfDay(now.In(daemonZone).Minute())) {
					continue
				}
				if table.recordMissed(&h, now) {
					t.Fatalf("%q in %s: missed a slot before %s", c.cron, zone, now)
				}
				if slot := table.recentSlot(now); table.isDue(&h, slot, now) {
					if !onTime(slot, now) {
						t.Fatalf("%q in %s: ran the slot %s at %s", c.cron, zone, slot, now)
					}
					h.LastSlot = slot
					fired++
				}
			}
			if fired != c.want {
				t.Errorf("%q in %s: fired %d times, want %d", c.cron, zone, fired, c.want)
			}
		}
	}
}

func TestWhichLateSlotsAreOwed(t *testing.T) {
	slot := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	before, ahead := slot.Add(-time.Hour), slot.AddDate(1, 0, 0)
	for name, c := range map[string]struct {
		since, last time.Time
		want        bool
	}{
		"installed before it":           {since: before, want: true},
		"installed after it":            {since: slot.Add(time.Second), last: before},
		"already run":                   {since: before, last: slot},
		"no record of the job":          {},
		"only an earlier slot":          {last: before, want: true},
		"installed while the clock ran": {since: ahead, want: true},
		"run while the clock ran":       {since: before, last: ahead, want: true},
	} {
		if got := (timetable{since: c.since}).isDue(&history{LastSlot: c.last}, slot, slot.Add(2*time.Minute)); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestMissedSlotsAreLostOnlyIfTheyMatter(t *testing.T) {
	since := time.Date(2027, 1, 4, 0, 30, 0, 0, time.UTC)
	for _, c := range []struct {
		cron    string
		catchUp time.Duration
		lost    int
	}{{"0 9 * * *", 0, 2}, {"0 9 * * *", 4 * time.Hour, 1}, {"0 9 * * *", 48 * time.Hour, 0}, {"0 * * * *", 0, 0}} {
		table, _ := timetableOf(adapters.Job{Cron: c.cron, Zone: "UTC", CatchUp: c.catchUp}, since)
		var h history
		now := since.Add(35 * time.Hour)
		if !table.recordMissed(&h, now) || table.recordMissed(&h, now) || h.Lost.Count != c.lost {
			t.Errorf("%+v: the history is %+v", c, h)
		}
	}
}

func TestALastSlotFarInTheFutureIsForgotten(t *testing.T) {
	h := history{LastSlot: nine.AddDate(1, 0, 0), Runs: []entry{{Slot: nine}}}
	if changed := h.forgetFuture(nine); !changed || !h.LastSlot.Equal(nine) {
		t.Errorf("got %t, %+v", changed, h)
	}
}

func TestACountOfMissedSlotsSaysWhenItWasCutShort(t *testing.T) {
	table, err := timetableOf(adapters.Job{Cron: "* * * * *", Zone: "UTC"}, nine)
	if err != nil {
		t.Fatal(err)
	}
	for off, want := range map[time.Duration]string{time.Hour: "59 slots", 24 * time.Hour: "at least "} {
		var h history
		if !table.recordMissed(&h, nine.Add(off)) || !strings.HasPrefix(h.Runs[0].Error, want) {
			t.Errorf("after %s: %+v", off, h.Runs)
		}
	}
}
