package hosts

import (
	"errors"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/crontab"
	"keeptime/adapters/hosttest"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

func TestSame(t *testing.T) {
	at := func(host, key, value string) state.Place {
		return state.Place{Host: host, Settings: map[string]string{key: value}}
	}
	for _, c := range []struct {
		a, b state.Place
		want bool
	}{
		{at("openclaw", "url", "ws://a"), at("openclaw", "url", "ws://a"), true},
		{at("openclaw", "url", "ws://a"), at("openclaw", "url", "ws://b"), false},
		{at("openclaw", "token_file", "/a"), at("openclaw", "token_file", "/b"), true},
		{at("crontab", "", ""), at("systemd", "", ""), false},
		{at("later", "", ""), at("later", "", ""), false},
	} {
		if Same(c.a, c.b) != c.want {
			t.Errorf("%v and %v: want %t", c.a, c.b, c.want)
		}
	}
}

func TestAnUnknownHostIsNoDefault(t *testing.T) {
	target := (&Pool{}).Open(state.Place{Host: "later"})
	if _, err := target.List(t.Context(), ""); !errors.As(err, new(UnknownError)) {
		t.Errorf("got %v", err)
	}
}

func TestStarts(t *testing.T) {
	noon := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	wakes, schedules := wrap(crontab.New(crontab.Options{}), nil), wrap(&hosttest.Memory{}, nil)
	if wakes.DisablesToPause() || !schedules.DisablesToPause() {
		t.Error("only a full scheduler disables a job to pause it")
	}
	for _, c := range []struct {
		host         Scheduler
		cron         string
		offset, next time.Duration // next is after noon, or 0 if the host names none
		want         time.Duration
	}{
		{wakes, "0 13 * * *", 90 * time.Second, 0, time.Hour + 90*time.Second},
		{schedules, "0 13 * * *", 0, 0, time.Hour},
		{schedules, "0 13 * * *", 0, 63 * time.Minute, 63 * time.Minute},
		{schedules, "@every 7h", 0, 17 * time.Minute, 17 * time.Minute},
	} {
		slots, _ := schedule.Parse(c.cron, "UTC")
		var next time.Time
		if c.next > 0 {
			next = noon.Add(c.next)
		}
		if got := c.host.Starts(adapters.Job{Offset: c.offset, Jitter: 5 * time.Minute}, slots, next).Next(noon); got.Sub(noon) != c.want {
			t.Errorf("%s starts at %s, want %s after noon", c.cron, got, c.want)
		}
	}
}

func TestAFailedStartIsTheLatestRun(t *testing.T) {
	job := adapters.Installed{FailedStart: &adapters.Run{Outcome: adapters.NotStarted}}
	job.Workspace = t.TempDir()
	for want := range 2 {
		got, runs, err := wrap(struct{ adapters.Host }{}, &tick.Ticker{}).Runs(t.Context(), job, adapters.Want{Runs: want})
		if err != nil || got.Last != job.FailedStart || got.Failures != 1 || len(runs) != want {
			t.Errorf("got %+v and %+v, %v", got, runs, err)
		}
	}
}
