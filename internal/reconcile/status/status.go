// Package status says how the jobs are doing: whether they are in sync, how they ran, and when they will run.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
)

const (
	recentRuns = 10
	// historyDepth reaches past the recent runs, to the old failures that a host keeps.
	historyDepth = 25
)

// Status is the state of every job that is declared or installed.
type Status struct {
	Plan *reconcile.Plan
	Jobs []Job // in the order of their keys
	// Waiting are the messages that have not been delivered, whichever job they came from.
	Waiting []delivery.Message
	// WaitingTrouble is what is wrong with them, beyond what the Problems of the Jobs say, or "".
	WaitingTrouble string
	// WaitingUnknown is true if the queue could not be read.
	WaitingUnknown bool
	// Absent says of each job that is for other machines why it is not here.
	Absent []string
	// Transport and Fallback are those of the host's adapters.Info.
	Transport, Fallback string
}

// Job is the state of one job.
type Job struct {
	// Job is the installed one, or else the declared one. It has only its Key if it is blocked and not installed.
	adapters.Job
	// Declared has the keys that a host does not store. It is zero for a job that keeptime.yaml does not declare.
	Declared config.Job
	Name     string
	AlertsTo []adapters.Delivery // where its alerts go now
	Blocked  bool
	Pending  adapters.Action // what an apply would do to it, or ""
	Paused   bool
	Pause    state.Pause // set only while it is Paused
	NextRun  time.Time
	Single   single.Fate // "" unless the job is a single run that is past
	Problems []string
	Waiting  []delivery.Message
	// WaitingFor are those of the jobs that it follows that have yet to succeed.
	WaitingFor []string
	// Uncollected counts the messages that the host failed to deliver, and that are not among the Waiting yet.
	Uncollected int

	// Missed is true if slots have been lost since the last run.
	Missed       bool
	LastRun      *adapters.Run
	LastFinished *adapters.Run // the last run that started and is over
	LastFailure  *adapters.Run
	LastSuccess  time.Time
	Failures     int            // in a row
	Recent       []adapters.Run // newest first
	Standing     alert.Standing
	Unusual      *health.Unusual // nil unless the last run is
	// RunsUnknown is true if the host could not say how the job ran.
	RunsUnknown bool
}

// InSync reports whether the host holds the job as it is declared.
func (j Job) InSync() bool { return !j.Blocked && j.Pending == "" }

// Read asks the host about each job, or about the named ones. With an error about single jobs, it still returns the
// rest. Without names, no run but LastRun has its output.
func Read(ctx context.Context, r *reconcile.Reconciler, names ...string) (*Status, error) {
	scope := reconcile.Scope{Names: names}
	plan, err := r.Plan(ctx, scope)
	if err != nil {
		return nil, err
	}
	byKey, jobsErr := readJobs(ctx, r, plan, scope)
	waiting, queueErr := delivery.Waiting(r.Config.Dir)
	for _, message := range waiting {
		if job := byKey[message.Job]; job != nil {
			job.Waiting = append(job.Waiting, message)
		}
	}
	host := r.Target().Info()
	status := &Status{Plan: plan, Waiting: waiting, WaitingUnknown: queueErr != nil, Transport: host.Transport, Fallback: host.Fallback}
	hasOwner := owner.HasChannel(r.Config.Dir)
	status.Jobs = make([]Job, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if job := byKey[key]; scope.Covers(job.Name) {
			job.AlertsTo = alert.Destinations(job.Supervision, hasOwner)
			status.Jobs = append(status.Jobs, *job)
		}
	}
	for _, job := range r.Config.Elsewhere {
		if scope.Covers(job.Name()) {
			status.Absent = append(status.Absent, r.Config.WhyAbsent(job.Name()))
		}
	}
	if len(names) == 0 {
		status.WaitingTrouble = waitingTrouble(waiting, byKey, r.Clock.Now())
	} else if len(status.Jobs) == 0 { // a plan knows every name but that of a reminder that does not exist
		return nil, fmt.Errorf("%s is neither declared nor installed; see `remind setup`", names[0])
	}
	return status, errors.Join(jobsErr, queueErr)
}

// readJobs returns, by key, each job that is installed, declared or blocked.
func readJobs(ctx context.Context, r *reconcile.Reconciler, plan *reconcile.Plan, scope reconcile.Scope) (map[string]*Job, error) {
	byKey := map[string]*Job{}
	statusOf := func(key string) *Job {
		if byKey[key] == nil {
			byKey[key] = &Job{Name: r.Name(key), Job: adapters.Job{Key: key}}
		}
		return byKey[key]
	}
	var problems []error
	judge := newJudge(r)
	installed := slices.DeleteFunc(slices.Clone(plan.Installed), func(job adapters.Installed) bool { return !scope.Covers(r.Name(job.Key)) })
	for i, runs := range readRuns(ctx, r.Target(), installed, len(scope.Names) > 0) {
		job := statusOf(installed[i].Key)
		judge.setInstalled(job, installed[i], runs)
		uncollected, err := r.Records().Uncollected(ctx, installed[i], runs.history, len(runs.history) < historyDepth)
		if uncollected > 0 {
			job.Uncollected += uncollected
			job.Problems = append(job.Problems, fmt.Sprintf("%s has %s to send again; run `reconcile deliver`", job.Name, text.Count(uncollected, "message")))
		}
		problems = append(problems, runs.err, err)
	}
	for _, job := range plan.Desired {
		if byKey[job.Key] == nil {
			statusOf(job.Key).Job = job
		}
		if scope.Covers(job.Name()) {
			problems = append(problems, readSingleRun(ctx, r, plan, job, statusOf(job.Key)))
		}
	}
	for _, change := range plan.Changes {
		statusOf(change.Key).Pending = change.Action
	}
	for _, blocker := range plan.Blockers {
		statusOf(blocker.Key).Blocked = true
	}
	for _, declared := range r.Config.Jobs {
		if job := byKey[declared.Key]; job != nil {
			job.Declared = declared
		}
	}
	return byKey, errors.Join(problems...)
}

// waitingTrouble is about the messages that no job's own problems cover, such as those of a job that is gone or paused.
func waitingTrouble(waiting []delivery.Message, jobs map[string]*Job, now time.Time) string {
	isCovered := func(m delivery.Message) bool {
		job := jobs[m.Job]
		return job != nil && len(job.Problems) > 0 && job.LastRun != nil && job.LastRun.DeliveryError == m.Error
	}
	return delivery.Trouble(slices.DeleteFunc(slices.Clone(waiting), isCovered), now)
}

// setInstalled fills in what the host knows of a job that it holds.
func (j judge) setInstalled(s *Job, job adapters.Installed, runs jobRuns) {
	now := j.Clock.Now()
	s.Job = job.Job
	switch pause := j.PauseOf(job.Key); {
	case pause.Holds(now):
		s.Paused, s.Pause = true, pause
		if declared, _ := j.Config.Job(job.Key); !pause.Until.IsZero() && !declared.Disabled {
			s.NextRun = nextSlot(job.Job, pause.Until.Add(-time.Second))
		}
	case !job.Disabled:
		s.NextRun = cmp.Or(runs.state.Next, nextSlot(job.Job, now))
	}
	s.Problems = append(j.problems(job, runs.state, schedule.ZoneOrUTC(job.Zone)).All(), Lacks(j.Reconciler, job)...)
	s.Missed = health.FailureOf(job.Job, runs.state, now).Kind == health.SlotsLost
	s.WaitingFor = runs.state.WaitingFor
	s.RunsUnknown = runs.err != nil
	s.setRuns(runs.state, runs.history)
	s.Standing, s.Unusual = alert.StandingOf(j.Config.Dir, job.Job, runs.state, now), health.UnusualDuration(runs.history, now)
	if s.Standing.Flapping && !s.Paused && !job.Disabled {
		s.Problems = append(s.Problems, s.Name+" is flapping: it keeps failing and recovering")
	}
}

// nextSlot is the zero time for a job that has none, or whose schedule has been damaged.
func nextSlot(job adapters.Job, after time.Time) time.Time {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil {
		return time.Time{}
	}
	return slots.Delayed(job.Offset).Next(after)
}

// setRuns combines a job's state with its history, which is newest first. The state reaches further back, but a host
// may leave parts of it empty.
func (j *Job) setRuns(state adapters.State, history []adapters.Run) {
	isRunning := func(run adapters.Run) bool { return run.Outcome == adapters.Running }
	if state.Last != nil && isRunning(*state.Last) && !slices.ContainsFunc(history, isRunning) {
		history = slices.Insert(history, 0, *state.Last) // some hosts list only finished runs
	}
	j.LastRun = state.Last
	j.Recent = history[:min(recentRuns, len(history))]

	var lastGood *adapters.Run
	failures := 0
	for i := range history {
		run := &history[i]
		switch {
		case run.Outcome == adapters.OK:
			lastGood = cmp.Or(lastGood, run)
		case run.Outcome.Bad():
			j.LastFailure = cmp.Or(j.LastFailure, run)
			if lastGood == nil {
				failures++
			}
		default:
			continue
		}
		j.LastFinished = cmp.Or(j.LastFinished, run)
	}
	j.Failures = cmp.Or(state.Failures, failures)
	j.LastSuccess = state.LastSuccess
	if j.LastSuccess.IsZero() && lastGood != nil {
		j.LastSuccess = lastGood.Started
	}
}
