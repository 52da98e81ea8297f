// Package single tells what became of a job that runs once, at the time under `at`.
//
// A gateway may remove such a job after a good run, and one that is wiped loses a job that never ran. Its list of jobs
// is the same in both cases. So Keeptime notes each such job's ID, by which the gateway still gives the runs of a job
// that is gone, and notes the outcome before the gateway forgets it.
package single

import (
	"context"
	"errors"
	"maps"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/hosts"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Fate is what became of a single run, once its time is past.
type Fate string

// A single run is due while its host may still start it late. It is done once it has started, however that went.
// It is unknown if its host has forgotten the job and its runs before Keeptime looked.
const (
	Due     Fate = "due"
	Done    Fate = "done"
	Missed  Fate = "missed"
	Unknown Fate = "unknown"
)

// timeOf returns when a job runs, and whether it is a single run.
func timeOf(job adapters.Job) (time.Time, bool) {
	cron, err := schedule.ParseCron(job.Cron)
	at, once := cron.Once()
	return at.Add(job.Offset), err == nil && once
}

// Past returns the time of a single run, and whether the job is one and that time has come.
func Past(job adapters.Job, now time.Time) (time.Time, bool) {
	at, once := timeOf(job)
	return at, once && !at.After(now)
}

// RanSince reports whether a job's last run, which may be nil, served the slot at this time.
func RanSince(last *adapters.Run, at time.Time) bool {
	return last != nil && !last.Started.Before(at.Truncate(time.Minute))
}

// Tracker follows the single runs of one workspace.
type Tracker struct {
	Dir  workspace.Dir
	Host hosts.Target
	// Own has the history that Keeptime itself keeps, which outlasts a job on any host.
	Own adapters.Executor
	Now time.Time
}

// notes is agent-state/single-runs.json.
type notes struct {
	Jobs map[string]note `json:"jobs,omitempty"` // by key
}

type note struct {
	At      string `json:"at"` // the job's schedule; a note for another one does not count
	ID      string `json:"id,omitempty"`
	Outcome Fate   `json:"outcome,omitempty"` // done or missed, once that is known
}

func (n notes) of(job adapters.Job) note {
	if found := n.Jobs[job.Key]; found.At == job.Cron {
		return found
	}
	return note{At: job.Cron}
}

func (t Tracker) file() safefile.Store[notes] {
	return safefile.Store[notes]{Path: t.Dir.State("single-runs.json")}
}

// OfGone says what became of a past single run that was installed for its time, and that its host no longer holds.
func (t Tracker) OfGone(ctx context.Context, job adapters.Job) (Fate, error) {
	stored, _ := t.file().Load() // after damage, the host is asked
	noted, memory := stored.of(job), t.Host.Info().RemembersRuns
	at, _ := timeOf(job)
	own, _, err := t.Own.Runs(ctx, adapters.Installed{Job: job}, adapters.Want{})
	switch {
	case noted.Outcome != "":
		return noted.Outcome, nil
	case RanSince(own.Last, at):
		return Done, nil
	case memory == 0: // the history is Keeptime's own
		return Missed, err
	case noted.ID == "":
		return Unknown, nil
	}
	_, runs, err := t.Host.Runs(ctx, adapters.Installed{Job: job, ID: noted.ID}, adapters.Want{Runs: 1})
	switch {
	case err != nil && !errors.Is(err, adapters.ErrStale): // that one means that it has never heard of the job
		return "", err
	case len(runs) > 0 && RanSince(&runs[0], at):
		return Done, nil
	case time.Since(at) > memory: // by the real time, as the host counts
		return Unknown, nil
	}
	return Missed, nil
}

// Note records the ID of each declared single run, and what became of those that are past, on a host that forgets.
// What has been noted of a blocked job stays.
func (t Tracker) Note(ctx context.Context, declared []adapters.Job, installed []adapters.Installed, blocked map[string]bool) error {
	if t.Host.Info().RemembersRuns == 0 {
		return nil
	}
	before, _ := t.file().Load() // a damaged file is replaced
	after := notes{Jobs: map[string]note{}}
	for key, kept := range before.Jobs {
		if blocked[key] {
			after.Jobs[key] = kept
		}
	}
	for _, job := range declared {
		if _, once := timeOf(job); once {
			updated, err := t.update(ctx, before.of(job), job, installed)
			if err != nil {
				return err
			}
			after.Jobs[job.Key] = updated
		}
	}
	if maps.Equal(before.Jobs, after.Jobs) {
		return nil
	}
	return t.file().Save(after)
}

// NoteHeld records what became of the single runs on a host that is about to lose all of its jobs. Other notes stay.
func (t Tracker) NoteHeld(ctx context.Context, host hosts.Target, installed []adapters.Installed) error {
	t.Host = host
	stored, _ := t.file().Load() // a damaged file is replaced
	kept := map[string]bool{}
	for key := range stored.Jobs {
		kept[key] = true
	}
	var jobs []adapters.Job
	for i := range installed {
		jobs = append(jobs, installed[i].Job)
	}
	return t.Note(ctx, jobs, installed, kept)
}

func (t Tracker) update(ctx context.Context, noted note, job adapters.Job, installed []adapters.Installed) (note, error) {
	at, isPast := Past(job, t.Now)
	held, isHeld := adapters.Find(installed, job.Key)
	switch {
	case isHeld && held.Cron == job.Cron:
		state, _, err := t.Host.Runs(ctx, held, adapters.Want{})
		noted.ID, noted.Outcome = held.ID, ""
		if RanSince(state.Last, at) {
			noted.Outcome = Done
		}
		return noted, err
	case !isHeld && isPast:
		fate, err := t.OfGone(ctx, job)
		if fate != Unknown {
			noted.Outcome = fate
		}
		return noted, err
	}
	return noted, nil
}
