package status

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
)

func TestProblems(t *testing.T) {
	started := time.Date(2027, 1, 4, 9, 0, 1, 0, time.UTC)
	ran := func(outcome adapters.Outcome) *adapters.Run {
		return &adapters.Run{Started: started, Outcome: outcome, ExitCode: 3, Error: "refused"}
	}
	for name, c := range map[string]struct {
		change func(s *situation)
		later  time.Duration
		want   string // part of the only problem, or "" for none
	}{
		"a good run":                {func(s *situation) { s.state.Last = ran(adapters.OK) }, 3 * time.Hour, ""},
		"a failed run":              {func(s *situation) { s.state.Last = ran(adapters.Failed) }, time.Minute, "sync failed"},
		"the job that asks":         {func(s *situation) { s.state.Last, s.isAsking = ran(adapters.Failed), true }, time.Minute, ""},
		"a disabled job":            {func(s *situation) { s.state.Last, s.job.Disabled = ran(adapters.Failed), true }, time.Minute, ""},
		"a paused job":              {func(s *situation) { s.state.Last, s.pause.Since = ran(adapters.Failed), started }, time.Minute, ""},
		"disabled by its host":      {func(s *situation) { s.state.AutoDisabled, s.job.Disabled = true, true }, 0, "disabled by its host"},
		"a long run":                {func(s *situation) { s.state.Last = ran(adapters.Running) }, 179 * time.Minute, ""},
		"a run that hangs":          {func(s *situation) { s.state.Last = ran(adapters.Running) }, 3 * time.Hour, "has been running since 2027-01-04 09:00"},
		"running after a failure":   {func(s *situation) { s.state.Last, s.state.Failures = ran(adapters.Running), 1 }, 0, "running again after 1 failed run"},
		"a little late":             {func(s *situation) { s.state.Due = started }, 20 * time.Minute, ""},
		"overdue":                   {func(s *situation) { s.state.Due = started }, 21 * time.Minute, "overdue since 2027-01-04 09:00"},
		"not overdue while it runs": {func(s *situation) { s.state.Due, s.state.Last = started, ran(adapters.Running) }, time.Hour, ""},
		"a run left no record":      {func(s *situation) { s.state.Unrecorded = started }, 0, "could not be recorded"},
		"a silent monitor":          {func(s *situation) { s.state.Last = &adapters.Run{Outcome: adapters.OK, MonitorError: "404"} }, 0, "monitor was not told: 404"},
		"an unsent message":         {func(s *situation) { s.state.Last = &adapters.Run{Outcome: adapters.OK, DeliveryError: "502"} }, 0, "not delivered: 502"},
		"a resent message": {func(s *situation) {
			s.state.Last, s.wasResent = &adapters.Run{Outcome: adapters.OK, DeliveryError: "502"}, true
		}, 0, ""},
		"a forgotten pause":         {func(s *situation) { s.pause.Since = started }, 8 * 24 * time.Hour, "paused since"},
		"a pause that did not end":  {func(s *situation) { s.pause, s.job.Disabled = state.Pause{Since: started, Until: started}, true }, time.Hour, "still disabled"},
		"a single run to come late": {func(s *situation) { s.singleAt, s.wasOwed = started, true }, 20 * time.Minute, ""},
		"a missed single run":       {func(s *situation) { s.singleAt, s.wasOwed = started, true }, time.Hour, "missed its single run"},
		"a single run not owed":     {func(s *situation) { s.singleAt = started }, time.Hour, ""},
		"a failed single run": {func(s *situation) {
			s.singleAt, s.wasOwed, s.job.Disabled, s.state.Last = started, true, true, ran(adapters.Failed)
		}, time.Hour, "sync failed"},
	} {
		s := situation{job: adapters.Job{Key: "k:a:sync", Cron: "0 * * * *", Zone: "UTC", Timeout: 48 * time.Hour}, name: "sync", now: started.Add(c.later), zone: time.UTC}
		c.change(&s)
		got := s.problems().All()
		if c.want == "" && len(got) > 0 || c.want != "" && (len(got) != 1 || !strings.Contains(got[0], c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRunsAreSummedUp(t *testing.T) {
	at := func(hour int, outcome adapters.Outcome) adapters.Run {
		return adapters.Run{Started: time.Date(2027, 1, 4, hour, 0, 0, 0, time.UTC), Outcome: outcome}
	}
	running := at(9, adapters.Running)
	var job Job
	job.setRuns(adapters.State{Last: &running}, []adapters.Run{at(8, adapters.Skipped), at(7, adapters.Failed), at(6, adapters.TimedOut), at(5, adapters.OK), at(4, adapters.Failed)})
	if job.Failures != 2 || job.LastSuccess.Hour() != 5 || job.LastFailure.Started.Hour() != 7 || job.LastFinished.Started.Hour() != 7 || job.Recent[0] != running {
		t.Errorf("got %+v", job)
	}
}
