package health

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
)

func TestFailureOf(t *testing.T) {
	started := time.Date(2027, 1, 4, 9, 0, 1, 0, time.UTC)
	lost := adapters.LostSlots{Count: 2, First: started.Add(time.Hour)}
	for _, c := range []struct {
		name    string
		timeout time.Duration
		last    adapters.Outcome
		lost    adapters.LostSlots
		later   time.Duration
		want    Kind
	}{
		{name: "a good run", last: adapters.OK, later: 5 * time.Hour},
		{name: "a failed run", last: adapters.TimedOut, want: RunFailed},
		{name: "a degraded heartbeat", last: adapters.Degraded, want: RunFailed},
		{name: "no limit, before the next slot", last: adapters.Running, later: 59 * time.Minute},
		{name: "no limit, at the next slot", last: adapters.Running, later: time.Hour, want: RunHangs},
		{name: "a limit, at the second slot", timeout: 9 * time.Hour, last: adapters.Running, later: 2 * time.Hour},
		{name: "a limit, at the third slot", timeout: 9 * time.Hour, last: adapters.Running, later: 3 * time.Hour, want: RunHangs},
		{name: "slots lost after a good run", last: adapters.OK, lost: lost, want: SlotsLost},
		{name: "slots lost, and running again", last: adapters.Running, lost: lost, want: SlotsLost},
		{name: "lost slots do not hide a failed run", last: adapters.Failed, lost: lost, want: RunFailed},
	} {
		job := adapters.Job{Cron: "0 * * * *", Zone: "UTC", Timeout: c.timeout, Unlimited: c.timeout == 0}
		state := adapters.State{Last: &adapters.Run{Started: started, Outcome: c.last}, Lost: c.lost}
		if got := FailureOf(job, state, started.Add(c.later)).Kind; got != c.want {
			t.Errorf("%s: got kind %d, want %d", c.name, got, c.want)
		}
	}
}

func TestEachSlotMattersOnlyForAJobThatIsSeldomDue(t *testing.T) {
	for cron, want := range map[string]bool{
		"30 2 * * *": true, "0,30 2 * * *": true, "0 9 * * mon": true, "0 */3 * * *": true, "@at 2027-01-04T09:00:00Z": true,
		"0 */2 * * *": false, "0 9-17 * * *": false, "*/5 * * * *": false, "*/5 9-17 * * 1-5": false,
	} {
		slots, err := schedule.Parse(cron, "Europe/Berlin")
		if err != nil {
			t.Fatal(err)
		}
		if got := EachSlotMatters(slots, slots.Next(time.Date(2027, 1, 3, 12, 0, 0, 0, time.UTC))); got != want {
			t.Errorf("%s: got %t", cron, got)
		}
	}
}

func TestASilentFailureShowsItsCommand(t *testing.T) {
	job := adapters.Job{Command: []string{"/bin/sh", "-c", "API_TOKEN=correct-horse check >>log"}}
	job.OKExit = []int{24}
	for code, want := range map[int]string{1: "`ok_exit: [1,24]`", 127: "not found"} {
		got := DescribeRun(job, adapters.Run{Outcome: adapters.Failed, ExitCode: code, Error: NoOutput})
		if !strings.Contains(got, "check >>log` printed nothing") || !strings.Contains(got, want) || strings.Contains(got, "horse") {
			t.Errorf("exit %d: %s", code, got)
		}
	}
}

func TestWithVerdict(t *testing.T) {
	for output, want := range map[string]adapters.Outcome{
		"HEARTBEAT_DEGRADED drift: x\n": adapters.Degraded, "HEARTBEAT_OK 8 checks passed\n": adapters.OK, "saw HEARTBEAT_DEGRADED x\n": adapters.OK,
	} {
		if got := WithVerdict(adapters.Run{Outcome: adapters.OK}, output).Outcome; got != want {
			t.Errorf("%q: got %s", output, got)
		}
	}
}
