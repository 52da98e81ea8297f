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
			t.Errorf("%s: got kind %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFailureCountsEachRunAndSlotAndKnowsWhenItBegan(t *testing.T) {
	started := time.Date(2027, 1, 4, 9, 0, 1, 0, time.UTC)
	good, bad := &adapters.Run{Started: started, Outcome: adapters.OK}, &adapters.Run{Started: started, Outcome: adapters.Failed}
	one := adapters.LostSlots{Count: 1, First: started.Add(time.Hour)}
	for name, c := range map[string]struct {
		state adapters.State
		want  Failure
	}{
		"no run yet":                  {adapters.State{}, Failure{}},
		"the very first slot is lost": {adapters.State{Lost: one}, Failure{Kind: SlotsLost, Since: one.First, InARow: 1}},
		"one lost slot":               {adapters.State{Last: good, Lost: one}, Failure{Kind: SlotsLost, Since: one.First, InARow: 1}},
		"one failed run":              {adapters.State{Last: bad, Failures: 1}, Failure{Kind: RunFailed, Since: started, InARow: 1}},
		"failed runs and a lost slot": {adapters.State{Last: bad, Failures: 2, Lost: one}, Failure{Kind: RunFailed, Since: started, InARow: 3}},
	} {
		if got := FailureOf(adapters.Job{Cron: "0 * * * *", Zone: "UTC"}, c.state, started.Add(90*time.Minute)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnOverrunThatIsUsualIsNoHang(t *testing.T) {
	started := time.Date(2027, 1, 4, 9, 0, 1, 0, time.UTC)
	job := adapters.Job{Cron: "0 * * * *", Zone: "UTC", Unlimited: true}
	for _, c := range []struct {
		longest, later time.Duration
		want           Kind
	}{
		{50 * time.Minute, time.Hour, RunHangs},
		{70 * time.Minute, 2 * time.Hour, ""},
		{70 * time.Minute, 140 * time.Minute, RunHangs},
	} {
		state := adapters.State{Last: &adapters.Run{Started: started, Outcome: adapters.Running}, LongestSuccess: c.longest}
		if got := FailureOf(job, state, started.Add(c.later)).Kind; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAShortRunThatMeetsASlotIsNoHang(t *testing.T) {
	started := time.Date(2027, 1, 4, 2, 29, 0, 0, time.UTC)
	job, state := adapters.Job{Cron: "30 2 * * *", Zone: "UTC", Unlimited: true}, adapters.State{Last: &adapters.Run{Started: started, Outcome: adapters.Running}}
	for later, want := range map[time.Duration]Kind{5 * time.Minute: "", time.Hour: RunHangs} {
		if got := FailureOf(job, state, started.Add(later)).Kind; got != want {
			t.Errorf("after %s: got %q", later, got)
		}
	}
}

func TestMissMatters(t *testing.T) {
	monday := time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		cron    string
		off, on time.Duration // in hours since Monday began
		want    bool
	}{
		{"30 2 * * *", 1, 7, true},
		{"0,30 2 * * *", 1, 7, true},
		{"0 9 * * mon", 1, 10, true},
		{"0 */3 * * *", 1, 4, true},
		{"@at 2027-01-04T09:00:00Z", 1, 10, true},
		{"0 9,10 * * *", 1, 9, true},
		{"*/5 2 * * *", 1, 7, true},
		{"0 * 5 * *", 20, 50, true},
		{"*/5 9-17 * * 1-5", 16, 44, true},
		{"*/5 9-17 * * 1-5", 16, 34, false},
		{"0 9-17 * * *", 1, 11, false},
		{"0 */2 * * *", 1, 100, false},
		{"* * * * *", 1, 1000, false},
	} {
		slots, err := schedule.Parse(c.cron, "UTC")
		if err != nil {
			t.Fatal(err)
		}
		if got := MissMatters(slots, monday.Add(c.off*time.Hour), monday.Add(c.on*time.Hour)); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestAHangSaysWhatItHoldsUp(t *testing.T) {
	for want, job := range map[string]adapters.Job{
		"its next run is due":                {Unlimited: true, Supervision: adapters.Supervision{After: []string{"dump"}}},
		"was still running at its next slot": {Unlimited: true},
		"has blocked 3 or more of its slots": {Timeout: time.Hour},
	} {
		state := adapters.State{Last: &adapters.Run{Outcome: adapters.Running}}
		if got := (Failure{Kind: RunHangs}).Describe(job, state, time.UTC); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestASilentFailureShowsItsCommand(t *testing.T) {
	job := adapters.Job{Command: []string{"/bin/sh", "-c", "API_TOKEN=correct-horse check >>log"}}
	job.OKExit = []int{24}
	for code, want := range map[int]string{1: "`ok_exit: [1,24]`", 127: "not found"} {
		got := DescribeRun(job, adapters.Run{Outcome: adapters.Failed, ExitCode: code, ErrorFrom: adapters.FromSilence})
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

func TestARunHangsOnceItCanNoLongerEndInTime(t *testing.T) {
	started := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		age     time.Duration
		retries int
		lock    string
		want    Kind
	}{
		"in time":               {age: time.Hour},
		"too long":              {age: time.Hour + time.Minute, want: RunHangs},
		"in its second attempt": {age: 2 * time.Hour, retries: 1},
		"past its last attempt": {age: 3 * time.Hour, retries: 1, want: RunHangs},
		"only waiting":          {age: 3 * time.Hour, lock: "disk"},
	} {
		job := adapters.Job{Key: "k:a:backup", Cron: "0 9 1 * *", Zone: "UTC", Unlimited: true}
		job.Retries, job.Expect.MaxDuration = c.retries, time.Hour
		state := adapters.State{Last: &adapters.Run{Started: started, Outcome: adapters.Running, WaitsForLock: c.lock}}
		got := FailureOf(job, state, started.Add(c.age))
		if got.Kind != c.want || c.want != "" && !strings.Contains(got.Describe(job, state, time.UTC), "`expect.max_duration` is 1h") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
