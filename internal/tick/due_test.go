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
)

// wakeMinutes are the minutes of the daemon's hour at which the job's real crontab line runs.
func wakeMinutes(t *testing.T, job adapters.Job) []int {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crontab")
	if _, err := crontab.New(crontab.Options{File: path, Program: "/bin/reconcile"}).Apply(t.Context(), []adapters.Change{{Action: adapters.Create, Key: job.Key, New: job}}); err != nil {
		t.Fatal(err)
	}
	line, _ := os.ReadFile(path)
	minutes, rest, _ := strings.Cut(string(line), " ")
	wake, err := schedule.ParseCron(minutes + " * * * *")
	if err != nil || !strings.HasPrefix(rest, "* * * * ") {
		t.Fatalf("%s: %v", line, err)
	}
	return wake.Minutes()
}

func TestAYearOfTicksFiresEachSlotOnce(t *testing.T) {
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
			wakes, next, fired := wakeMinutes(t, job), s.Next(start), 0
			var h history
			for now := start.Add(time.Minute); !now.After(end); now = now.Add(time.Minute) {
				if !slices.Contains(wakes, now.In(daemonZone).Minute()) {
					continue
				}
				if slot := recentSlot(s, now, job.CatchUp); !slot.IsZero() && h.due(slot, now, start) {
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
