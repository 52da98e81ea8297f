package hosts

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
)

// Scheduler is a host as the rest of Keeptime uses it. A host that only wakes us is wrapped so that it is one too.
type Scheduler interface {
	adapters.Scheduler
	// Starts returns the times at which a job will start. next is the next run that the host has named, or zero.
	Starts(job adapters.Job, slots schedule.Schedule, next time.Time) schedule.Schedule
	// Settle records the slots that jobs have missed so far. Call it before a pause or a new schedule, after which no
	// earlier slot counts.
	Settle(ctx context.Context, jobs ...adapters.Job)
	// DisablesToPause reports whether a paused job has to be disabled on the host.
	DisablesToPause() bool
}

// Ticker is what runs the jobs of a host that only wakes us.
type Ticker interface {
	adapters.Executor
	Settle(ctx context.Context, jobs ...adapters.Job)
}

// wrap makes any host a Scheduler.
func wrap(host adapters.Host, ticker Ticker) Scheduler {
	if scheduler, ok := host.(adapters.Scheduler); ok {
		return full{scheduler}
	}
	executor, ok := host.(adapters.Executor) // it has one of its own if it wakes us on another machine
	if !ok {
		executor = ticker
	}
	return waking{host, executor, ticker}
}

// waking is a host that only starts `reconcile tick`. Tick decides what is due, and honours pauses.
type waking struct {
	adapters.Host
	adapters.Executor
	ticker Ticker
}

func (waking) SetDisabled(context.Context, adapters.Installed, bool) error { return nil }
func (waking) DisablesToPause() bool                                       { return false }
func (waking) Advise(adapters.Job, time.Time) []string                     { return nil }

// Runs reports a failed start as the latest run, even after a good run by hand. That run did not go through the host, so
// it does not show that the host can start the job.
func (w waking) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	state, runs, err := w.Executor.Runs(ctx, job, want)
	if job.FailedStart != nil {
		state.Last = job.FailedStart
		state.Failures++
		runs = slices.Insert(runs, 0, *job.FailedStart)
		if !want.OldFailures {
			runs = runs[:min(len(runs), want.Runs)]
		}
	}
	return state, runs, err
}

func (w waking) Settle(ctx context.Context, jobs ...adapters.Job) { w.ticker.Settle(ctx, jobs...) }

// Starts moves the slots to whole minutes, when tick is woken. It then sleeps for the seconds of the job's offset.
func (waking) Starts(job adapters.Job, slots schedule.Schedule, _ time.Time) schedule.Schedule {
	return slots.OnMinutes(job.Offset).Delayed(job.Offset % time.Minute)
}

// full is a host that is a scheduler by itself.
type full struct{ adapters.Scheduler }

func (full) Settle(context.Context, ...adapters.Job) {}
func (full) DisablesToPause() bool                   { return true }

// Starts follows the host's next run, since it may count an interval from a time of its own, and draw its own delay.
func (full) Starts(job adapters.Job, slots schedule.Schedule, next time.Time) schedule.Schedule {
	if next.IsZero() {
		return slots.Delayed(job.Offset)
	}
	if every, _, ok := slots.Cron.Interval(); ok {
		slots.Cron, _ = schedule.EveryFrom(every, next) // the interval has been accepted before
		slots.Zone = time.UTC                           // its days are 24 hours, whatever the clocks do
		return slots
	}
	if slot := slots.Latest(next.Add(-max(job.Jitter, job.Offset)-time.Second), next); !slot.IsZero() {
		return slots.Delayed(next.Sub(slot))
	}
	return slots
}
