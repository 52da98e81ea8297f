package systemd

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/schedule"
	"keeptime/internal/testhost"
	"keeptime/internal/tick"
)

var (
	yearStart = time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC).Add(-time.Second)
	yearEnd   = yearStart.AddDate(1, 0, 0)
)

// wakeUps asks systemd itself when a job's timer fires during the year, up to mostADay times for each OnCalendar=.
func wakeUps(t *testing.T, job adapters.Job, mostADay int) []time.Time {
	t.Helper()
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		testhost.Missing(t, "systemd", "sudo apt-get install systemd")
	}
	files, err := render(testProgram, job)
	must(t, err)
	words := []string{"calendar", "--base-time=@" + strconv.FormatInt(yearStart.Unix(), 10), "--iterations=" + strconv.Itoa(366*mostADay)}
	cmd := exec.Command("systemd-analyze", append(words, valuesOf(files.timer, "OnCalendar")...)...)
	cmd.Env = []string{"TZ=UTC"}
	out, err := cmd.Output()
	must(t, err)
	var times []time.Time
	for line := range strings.Lines(string(out)) {
		_, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if at, err := time.Parse("Mon 2006-01-02 15:04:05 UTC", value); err == nil && !at.After(yearEnd) {
			times = append(times, at)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

func TestAYearOfWakeUpsFiresEachSlotOnce(t *testing.T) {
	testhost.NotShort(t)
	for _, test := range []struct {
		cron, zone      string
		offset          time.Duration
		slots, mostADay int
	}{
		{"30 2 * * *", "Europe/Berlin", 0, 365, 2},
		{"30 1 * * *", "America/New_York", 0, 365, 2},
		{"15 2 * * *", "Australia/Lord_Howe", 0, 365, 2},
		{"0 0 * * *", "America/Santiago", 0, 365, 2},
		{"30 2 * * *", "Africa/Casablanca", 0, 365, 2},
		{"50 23 * * 1-5", "Asia/Kathmandu", 25 * time.Minute, 261, 1},
		{"0 9,17 1 * *", "Pacific/Chatham", 0, 24, 4},
		{"30 * 30 3 *", "Europe/Berlin", 0, 23, 24},
		{"30 * 26 10 *", "Europe/Berlin", 0, 25, 24},
		{"@every 3d from 2030-12-31T08:00:00Z", "Europe/London", 0, 121, 2},
		{"@every 5d", "America/New_York", 0, 73, 2},
		{"@every 30h from 2031-01-01T00:07:30Z", "Europe/Berlin", 3 * time.Minute, 292, 4},
		{"@at 2031-07-01T09:00:30Z", "Asia/Tokyo", 2 * time.Minute, 1, 1},
	} {
		t.Run(test.cron+" "+test.zone, func(t *testing.T) {
			t.Parallel()
			job := testJob("k:a:job")
			job.Workspace, job.Cron, job.Zone, job.Offset = t.TempDir(), test.cron, test.zone, test.offset
			slots, err := schedule.Parse(job.Cron, job.Zone)
			must(t, err)
			slots = slots.OnMinutes(job.Offset)
			var want, got []time.Time
			for slot := slots.Next(yearStart); !slot.IsZero() && !slot.After(yearEnd); slot = slots.Next(slot) {
				want = append(want, slot)
			}
			wakes := wakeUps(t, job, test.mostADay+1)
			for _, now := range wakes {
				// A dry run keeps no history, so a second wake-up for one slot would count twice.
				ticked, err := (&tick.Ticker{Clock: clock.Clock{Fixed: now}}).Tick(t.Context(), job, true)
				must(t, err)
				if ticked.Decision == tick.Due {
					got = append(got, now)
				}
			}
			if !slices.EqualFunc(got, want, time.Time.Equal) || len(got) != test.slots || len(wakes) > 365*test.mostADay {
				t.Errorf("%d wake-ups fired %d times, want the %d (%d) slots", len(wakes), len(got), len(want), test.slots)
			}
		})
	}
}

func TestWakeTimes(t *testing.T) {
	job := testJob("k:a:job")
	job.Cron, job.Zone, job.CatchUp = "20 2 * * *", "Europe/Berlin", 10*time.Minute
	alerts, delivers, atBoot := job, job, job
	alerts.Alert.Owner, delivers.Delivery.Channel, atBoot.Cron = true, "team", "@reboot"
	for _, test := range []struct {
		job  adapters.Job
		want string
	}{
		{job, "*-*-* 00,01:20:00 UTC"},
		{alerts, "*-*-* 00,01:20:00 UTC"},
		{delivers, "*-*-* *:05,20,35,50:00 UTC"},
		{atBoot, ""},
	} {
		if got, err := wakeTimes(test.job); err != nil || strings.Join(got, "; ") != test.want {
			t.Errorf("got %q, %v, want %q", got, err, test.want)
		}
	}
}
