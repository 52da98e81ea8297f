package alert

import (
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
)

// facts are what is known about a job now.
type facts struct {
	job      adapters.Job
	state    adapters.State
	failure  health.Failure
	problems []health.Problem // each is news once, even while the job is known to be failing for another
	now      time.Time

	to         adapters.Delivery // where its alerts go
	hasChannel bool
	byReply    bool // an agent answers the reader's reply
	isWaiting  bool // an earlier alert has not arrived there yet
}

func (f facts) isDegraded() bool {
	return f.failure.Kind == health.RunFailed && f.state.Last.Outcome == adapters.Degraded
}

type kind int

const (
	none kind = iota
	failing
	stillFailing
	recovered
)

// alert is a message that is due.
type alert struct {
	kind     kind
	problems []health.Problem // those that it names
	// untold is when the job failed, if the alert that it has recovered is the first word of that.
	untold time.Time
	told   told // what has been told once it is sent
}

// decide returns the alert that is due. It is pure.
//
// It compares the time of everything with that of the last alert, because the facts may be older: they are when the
// history could not be written, or when another process has been quicker.
func decide(before told, f facts) alert {
	if clock.InFuture(before.At, f.now) { // the clock was wrong
		before.At = time.Time{}
	}
	if f.failure.Kind == "" {
		last := f.state.Last
		if !before.Failing || last == nil || last.Outcome != adapters.OK || last.Started.Add(time.Duration(last.DurationMS)*time.Millisecond).Before(before.At) {
			return alert{}
		}
		return alert{kind: recovered, untold: before.Untold, told: told{At: last.Started}}
	}

	began, seen := f.failure.Since, f.failure.Since
	switch {
	case f.state.AutoDisabled: // it has no later run to go by, and nothing but the owner can mend it
		began, seen = f.now, f.now
	case f.failure.Kind == health.RunHangs:
		seen = f.now
	case f.failure.InARow < f.job.AlertAfter:
		return alert{}
	}
	destination := delivery.Digest(f.to)
	tell := func(kind kind, problems []health.Problem, alreadyTold ...string) alert {
		after := told{Failing: true, At: seen, Destination: destination, Problems: slices.Clone(alreadyTold)}
		for _, problem := range problems {
			after.Problems = append(after.Problems, problem.IDs()...)
		}
		return alert{kind: kind, problems: problems, told: after}
	}
	fresh := slices.DeleteFunc(slices.Clone(f.problems), before.covers)

	switch {
	case len(f.problems) == 0, seen.Before(before.At), !before.Failing && began.Before(before.At):
		return alert{}
	case !before.Failing, !before.Untold.IsZero(), before.Destination != "" && before.Destination != destination:
		return tell(failing, f.problems)
	case began.After(before.At) && isDayLater(before.At, seen) && !f.isWaiting:
		return tell(stillFailing, f.problems)
	case len(fresh) > 0:
		return tell(failing, fresh, before.Problems...)
	}
	return alert{}
}

// isDayLater goes by whole minutes, so that a daily job that starts a second earlier than yesterday still counts.
func isDayLater(earlier, later time.Time) bool {
	return later.Truncate(time.Minute).Sub(earlier.Truncate(time.Minute)) >= text.Day
}
