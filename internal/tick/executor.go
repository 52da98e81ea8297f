package tick

import (
	"context"
	"os"
	"runtime"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Run implements adapters.Executor. The job gets the environment that cron would give it, and uses up no slot.
func (t *Ticker) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	env := []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "LOGNAME", "LANG"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	if runtime.GOOS == "windows" { // it has no cron, and few programs start there without the system's variables
		env = os.Environ()
	}
	ticked, err := t.runByHand(ctx, job.Job, append(env, job.HostVariables...))
	t.waiting.forget()
	if ticked.Run == nil {
		return adapters.Run{}, err
	}
	return *ticked.Run, err
}

// Runs implements adapters.Executor. It writes nothing, and adds to the history what the next tick would find.
func (t *Ticker) Runs(_ context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	j := t.gather(job.Job)
	h, err := j.loadHistory()
	if h.unfinished() != nil && !j.files.RunLock().IsLocked() {
		h, err = j.loadHistory() // the run may have ended since the first look
		h.interrupt()
	}
	if err != nil {
		return adapters.State{}, nil, err
	}
	current := j.stateOf(&h)
	runs := h.latest(want.Runs)
	if current.Last != nil {
		current.Last.DeliveryError = j.unsentReason(t.waiting.get(j.queue.Dir, func() []delivery.Message {
			waiting, _ := delivery.Waiting(j.queue.Dir) // the heartbeat and `remind list` report damage
			return waiting
		}))
	}
	if since := j.owedSince(&h, j.now); !since.IsZero() && j.owesSlots() && !j.isPostponed() {
		j.recordMissed(&h, j.now)
		current.Due, current.Lost = j.slots.Next(since), h.Lost
	}
	return current, runs, nil
}

// Settle records the slots that jobs have missed so far. It has to come before a pause or a new schedule, since no slot
// from before those is owed afterwards.
func (t *Ticker) Settle(ctx context.Context, jobs ...adapters.Job) {
	for _, job := range jobs {
		j := t.gather(job)
		if h, _ := j.loadHistory(); j.owesSlots() && j.recordMissed(&h, j.now) {
			_, _, _ = j.updateHistory(ctx, func(h *history) { j.recordMissed(h, j.now) }) // the job's next tick reports an error
		}
	}
	t.applied.forget() // the caller is about to change it
}

func (j *task) owesSlots() bool {
	return j.slotsErr == nil && j.Cron != schedule.AfterJobs && !j.Disabled && !j.isPaused()
}

// cache holds one value that was read from a workspace. Several goroutines may use it.
type cache[T any] struct {
	mutex sync.Mutex
	dir   workspace.Dir
	value T
}

func (c *cache[T]) get(dir workspace.Dir, read func() T) T {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.dir != dir {
		c.dir, c.value = dir, read()
	}
	return c.value
}

func (c *cache[T]) forget() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.dir = ""
}
