package reconcile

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
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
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
	Plan *Plan
	Jobs []JobStatus // in the order of their keys
	// Waiting are the messages that have not been delivered, whichever job they came from.
	Waiting []delivery.Message
	// WaitingTrouble is what is wrong with them, beyond what the Problems of the Jobs say, or "".
	WaitingTrouble string
	// WaitingUnknown is true if the queue could not be read.
	WaitingUnknown bool
	// Absent says of each job that is for other machines why it is not here.
	Absent []string
	// Transport and Fallback come from a host that is an adapters.TransportReporter.
	Transport, Fallback string
}

// JobStatus is the state of one job.
type JobStatus struct {
	// Job is the installed one, or else the declared one. It has only its Key if it is blocked and not installed.
	adapters.Job
	// Declared has the keys that a host does not store. It is zero for a job that keeptime.yaml does not declare.
	Declared config.Job
	Name     string
	AlertsTo adapters.Delivery // where its alerts go now
	Blocked  bool
	Pending  adapters.Action // what an apply would do to it, or ""
	Paused   bool
	Pause    state.Pause // set only while it is Paused
	NextRun  time.Time
	Single   SingleRun // "" unless the job is a single run that is past
	Problems []string
	Waiting  []delivery.Message
	// Uncollected counts the messages that the host failed to deliver, and that are not among the Waiting yet.
	Uncollected int

	// Missed is true if slots have been lost since the last run.
	Missed bool
	// Unrecorded is true if a run later than LastRun could not be recorded.
	Unrecorded   bool
	LastRun      *adapters.Run
	LastFinished *adapters.Run // the last run that started and is over
	LastFailure  *adapters.Run
	LastSuccess  time.Time
	Failures     int            // in a row
	Recent       []adapters.Run // newest first
	// RunsUnknown is true if the host could not say how the job ran.
	RunsUnknown bool
}

// InSync reports whether the host holds the job as it is declared.
func (j JobStatus) InSync() bool { return !j.Blocked && j.Pending == "" }

// Status asks the host about each job, or about the named ones. With an error about single jobs, it still returns the
// rest. Without names, no run but LastRun has its output.
func (r *Reconciler) Status(ctx context.Context, names ...string) (*Status, error) {
	scope := Scope{Names: names}
	plan, err := r.Plan(ctx, scope)
	if err != nil {
		return nil, err
	}
	byKey := map[string]*JobStatus{}
	statusOf := func(key string) *JobStatus {
		if byKey[key] == nil {
			byKey[key] = &JobStatus{Name: r.Name(key), Job: adapters.Job{Key: key}}
		}
		return byKey[key]
	}
	var problems []error
	installed := plan.Installed
	if len(names) > 0 {
		installed = slices.DeleteFunc(slices.Clone(installed), func(job adapters.Installed) bool { return !scope.covers(r.Name(job.Key)) })
	}
	for i, runs := range readRuns(ctx, r.Target(), installed, len(names) > 0) {
		job := statusOf(installed[i].Key)
		r.setInstalled(installed[i], runs, job)
		problems = append(problems, runs.err, r.setUncollected(ctx, installed[i], runs.history, job))
	}
	for _, job := range plan.Desired {
		if byKey[job.Key] == nil {
			statusOf(job.Key).Job = job
		}
		if scope.covers(r.Name(job.Key)) {
			problems = append(problems, r.readSingleRun(ctx, plan, job, statusOf(job.Key)))
		}
	}
	for _, change := range plan.Changes {
		statusOf(change.Key).Pending = change.Action
	}
	for _, blocker := range plan.Blockers {
		statusOf(blocker.Key).Blocked = true
	}
	waiting, err := delivery.Waiting(r.Config.Dir)
	problems = append(problems, err)
	for _, message := range waiting {
		if job := byKey[message.Job]; job != nil {
			job.Waiting = append(job.Waiting, message)
		}
	}

	for _, declared := range r.Config.Jobs {
		if job := byKey[r.Place.Prefix+declared.Name]; job != nil {
			job.Declared = declared
		}
	}
	status := &Status{Plan: plan, Jobs: make([]JobStatus, 0, len(byKey)), Waiting: waiting, WaitingUnknown: err != nil}
	hasOwner := owner.HasChannel(r.Config.Dir)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		byKey[key].AlertsTo = alert.Destination(byKey[key].Supervision, hasOwner)
		if scope.covers(r.Name(key)) {
			status.Jobs = append(status.Jobs, *byKey[key])
		}
	}
	if len(names) == 0 {
		status.WaitingTrouble = r.waitingTrouble(waiting, byKey)
	}
	for _, job := range r.Config.Elsewhere {
		if scope.covers(job.Name) {
			status.Absent = append(status.Absent, r.Config.WhyAbsent(job.Name))
		}
	}
	if len(names) > 0 && len(status.Jobs) == 0 { // Plan knows every name but that of a reminder that does not exist
		return nil, fmt.Errorf("%s is neither declared nor installed; see `remind setup`", names[0])
	}
	status.Transport, status.Fallback = r.Target().Info().Transport, r.Target().Info().Fallback
	return status, errors.Join(problems...)
}

// setInstalled fills in what the host knows of a job that it holds.
func (r *Reconciler) setInstalled(job adapters.Installed, runs jobRuns, s *JobStatus) {
	s.Job = job.Job
	s.NextRun = r.nextRun(job, runs.state)
	if pause := r.pauseOf(job.Key); pause.Holds(r.Clock.Now()) {
		s.Paused, s.Pause = true, pause
		s.NextRun = r.nextAfterPause(job.Job, pause)
	}
	s.Problems = append(r.Problems(job, runs.state, zoneOf(job.Zone)).All(), r.Lacks(job)...)
	s.Missed = health.FailureOf(job.Job, runs.state, r.Clock.Now()).Kind == health.SlotsLost
	s.Unrecorded = !runs.state.Unrecorded.IsZero()
	s.RunsUnknown = runs.err != nil
	s.setRuns(runs.state, runs.history)
}

func (r *Reconciler) nextRun(job adapters.Installed, state adapters.State) time.Time {
	if job.Disabled {
		return time.Time{}
	}
	if !state.Next.IsZero() {
		return state.Next
	}
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil {
		return time.Time{}
	}
	return slots.Delayed(job.Offset).Next(r.Clock.Now())
}

// setRuns combines a job's state with its history, which is newest first. The state reaches further back, but a host
// may leave parts of it empty.
func (j *JobStatus) setRuns(state adapters.State, history []adapters.Run) {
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

// LocalTime writes a time in a job's zone. No time is "-".
func LocalTime(t time.Time, zoneName string) string {
	return cmp.Or(schedule.Show(t, zoneOf(zoneName)), "-")
}

// zoneOf is UTC for a name that has been edited into nonsense.
func zoneOf(name string) *time.Location {
	zone, _ := schedule.LoadZone(name)
	return cmp.Or(zone, time.UTC)
}
