package hosttest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
)

const outputLimit = 64 << 10

// Memory is a host that keeps its jobs in memory. It has no scheduler and delivers nothing, but Run really starts a
// job's command. The zero value is an empty host, and is safe for concurrent use.
type Memory struct {
	mu     sync.Mutex
	jobs   []adapters.Installed
	runs   map[string][]adapters.Run // by job ID, newest first
	writes int                       // the source of IDs and revisions
}

var _ adapters.Scheduler = (*Memory)(nil)

// Info implements adapters.Host.
func (m *Memory) Info() adapters.Info { return adapters.Info{Name: "memory"} }

// Inspect implements adapters.Host.
func (m *Memory) Inspect(context.Context, []adapters.Job) (adapters.Findings, error) {
	return adapters.Findings{}, nil
}

// Advise implements adapters.Scheduler.
func (m *Memory) Advise(adapters.Job, time.Time) []string { return nil }

// SetDisabled implements adapters.Scheduler.
func (m *Memory) SetDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	switched := job.Job
	switched.Disabled = disabled
	_, err := m.Apply(ctx, []adapters.Change{{Action: adapters.Update, Key: job.Key, Old: job, New: switched}})
	return err
}

// Normalize implements adapters.Host. Memory stores every job unchanged.
func (m *Memory) Normalize(job adapters.Job) (adapters.Job, error) { return job, nil }

// List implements adapters.Host. The jobs are in the order in which they were added.
func (m *Memory) List(_ context.Context, prefix string) (adapters.Listing, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var listing adapters.Listing
	for _, job := range m.jobs {
		if strings.HasPrefix(job.Key, prefix) {
			listing.Jobs = append(listing.Jobs, clone(job))
		}
	}
	return listing, nil
}

// Apply implements adapters.Host. It stops at the first change that fails.
func (m *Memory) Apply(_ context.Context, changes []adapters.Change) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for done, change := range changes {
		if err := m.apply(change); err != nil {
			return done, fmt.Errorf("cannot %s %s: %w", change.Action, change.Key, err)
		}
	}
	return len(changes), nil
}

func (m *Memory) apply(change adapters.Change) error {
	i := m.index(change.Old.ID)
	unchanged := i >= 0 && m.jobs[i].Revision == change.Old.Revision
	switch change.Action {
	case adapters.Create:
		if slices.ContainsFunc(m.jobs, func(job adapters.Installed) bool { return job.Key == change.New.Key }) {
			return adapters.ErrStale
		}
		m.put(adapters.Installed{Job: change.New})
	case adapters.Update:
		if !unchanged {
			return adapters.ErrStale
		}
		m.put(adapters.Installed{Job: change.New, ID: change.Old.ID})
	case adapters.Remove:
		if !unchanged {
			return adapters.ErrStale
		}
		m.jobs = slices.Delete(m.jobs, i, i+1)
		delete(m.runs, change.Old.ID)
	default:
		return errors.ErrUnsupported
	}
	return nil
}

// Put stores a job with no checks, like an edit by hand. It replaces the job that has the same ID. If there is none,
// it adds the job under a new ID, even if its key is taken.
func (m *Memory) Put(job adapters.Installed) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.put(job)
}

func (m *Memory) put(job adapters.Installed) {
	m.writes++
	job = clone(job)
	job.Revision = strconv.Itoa(m.writes)
	if i := m.index(job.ID); i >= 0 {
		m.jobs[i] = job
		return
	}
	job.ID = strconv.Itoa(m.writes)
	m.jobs = append(m.jobs, job)
}

func (m *Memory) index(id string) int {
	return slices.IndexFunc(m.jobs, func(job adapters.Installed) bool { return job.ID == id })
}

// clone copies a job, so that a caller cannot change the stored one through a shared slice or map.
func clone(job adapters.Installed) adapters.Installed {
	job.Command = slices.Clone(job.Command)
	job.Env = maps.Clone(job.Env)
	job.Deviations = slices.Clone(job.Deviations)
	return job
}

// Run implements adapters.Executor. It cannot run a prompt job.
func (m *Memory) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	if len(job.Command) == 0 {
		return adapters.Run{}, fmt.Errorf("%s has no command: %w", job.Key, errors.ErrUnsupported)
	}
	run := execute(ctx, job.Job)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.runs == nil {
		m.runs = map[string][]adapters.Run{}
	}
	m.runs[job.ID] = slices.Insert(m.runs[job.ID], 0, run)
	return run, nil
}

func execute(ctx context.Context, job adapters.Job) adapters.Run {
	env := os.Environ()
	for name, value := range job.Env {
		env = append(env, name+"="+value)
	}
	started := time.Now()
	result, err := child.Run(ctx, child.Command{Argv: job.Command, Dir: job.Dir, Env: env, Timeout: job.Timeout, Limit: outputLimit})
	run := adapters.Run{
		Started: started, DurationMS: time.Since(started).Milliseconds(),
		Outcome: adapters.OK, ExitCode: result.ExitCode, Output: result.Tail,
	}
	switch {
	case err == nil:
		return run
	case errors.Is(err, child.ErrTimeout):
		run.Outcome = adapters.TimedOut
	case errors.Is(err, child.ErrNotStarted):
		run.Outcome = adapters.NotStarted
	case ctx.Err() != nil:
		run.Outcome = adapters.Interrupted
	default:
		run.Outcome = adapters.Failed
	}
	run.Error = err.Error()
	return run
}

// Runs implements adapters.Executor. The state has no Due, because nothing is scheduled.
func (m *Memory) Runs(_ context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var state adapters.State
	runs := slices.Clone(m.runs[job.ID])
	for i, run := range runs {
		state.Last = cmp.Or(state.Last, &runs[i])
		if !run.Outcome.Bad() {
			state.LastSuccess = run.Started
			break
		}
		state.Failures++
	}
	return state, runs[:min(want.Runs, len(runs))], nil
}
