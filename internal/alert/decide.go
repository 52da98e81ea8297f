package alert

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/state"
)

// A job is flapping if it fails in the same way within relapseWithin of its recovery. It stops flapping when it has
// worked for steadyFor, and for lullsToSettle times its longest lull; or when it has failed for steadyFor, and in
// runsToStick runs in a row.
const (
	relapseWithin = 3 * time.Hour
	steadyFor     = time.Hour
	lullsToSettle = 3
	runsToStick   = 3
)

// facts are what is known about a job now.
type facts struct {
	job      adapters.Job
	state    adapters.State
	failure  health.Failure
	problems []health.Problem // each is news once, even while the job is known to be failing for another
	mute     state.Mute
	now      time.Time

	to         []adapters.Delivery // where its alerts go
	hasChannel bool
	byReply    bool // an agent answers the reader's reply
}

func (f facts) isDegraded() bool {
	return f.failure.Kind == health.RunFailed && f.state.Last.Outcome == adapters.Degraded
}

type kind int

const (
	none kind = iota
	failing
	stillFailing // takes the place of the digest where there is no channel, and only the host's mail
	flapping
	recovered
	settled
)

// alert is a message that is due, if its kind is not none.
type alert struct {
	kind     kind
	problems []health.Problem // those that it names
	// untold is when the job failed, if the alert that it has recovered is the first word of that.
	untold time.Time
	told   told // the record once it is sent; it may have changed even if no message is due
}

// decide returns the alert that is due. It is pure.
//
// It compares the time of everything with that of the last alert, because the facts may be older: they are when the
// history could not be written, or when another process has been quicker.
func decide(before told, f facts) alert {
	before = before.withoutFuture(f.now)
	if f.failure.Kind == "" {
		return decideWorking(before, f)
	}
	return decideFailing(before, f)
}

func decideWorking(before told, f facts) alert {
	last := f.state.Last
	if last == nil || last.Outcome != adapters.OK || last.Started.Add(time.Duration(last.DurationMS)*time.Millisecond).Before(before.At) {
		return alert{told: before}
	}
	if !before.Failing { // nobody has heard of a failure, so its end is no news
		return alert{told: told{At: last.Started}}
	}
	after := before
	after.Open, after.Ack, after.Good = openFailure{}, nil, cmp.Or(before.Good, last.Started)
	well := told{At: last.Started, Sent: f.now, Good: after.Good, Problems: before.Problems}
	switch {
	case f.mute.Holds(f.now):
	case !before.Flapping:
		return alert{kind: recovered, untold: before.Untold, told: well}
	case f.now.Sub(after.Good) >= max(steadyFor, lullsToSettle*before.LongestLull):
		return alert{kind: settled, told: well}
	}
	return alert{told: after}
}

func decideFailing(before told, f facts) alert {
	// A hang goes by the start of its run too, so that the end of that run is never older than the alert.
	began, counts := f.failure.Since, f.failure.Kind == health.RunHangs || f.failure.InARow >= f.job.AlertAfter
	if f.state.AutoDisabled { // it has no later run to go by, and nothing but the owner can mend it
		began, counts = f.now, true
	}
	after := before
	if !before.Ack.holds(f.state, f.now) {
		after.Ack = nil
	}
	switch {
	case began.Before(before.At), began.Before(before.Good):
		return alert{told: before}
	case len(f.problems) == 0, !counts:
		after.Open = openFailure{}
		return alert{told: after}
	}

	isRelapse, lull := !before.Good.IsZero(), began.Sub(before.Good)
	after.Good, after.Open = time.Time{}, openFailure{cmp.Or(before.Open.Since, began), f.summary(), f.to}
	if before.Flapping && isRelapse {
		after.LongestLull = max(before.LongestLull, lull)
	}
	destination := digestOf(f.to)
	tell := func(kind kind, problems []health.Problem, alreadyTold ...string) alert {
		after.Destination, after.Problems = destination, slices.Clone(alreadyTold)
		for _, problem := range problems {
			after.Problems = append(after.Problems, problem.IDs()...)
		}
		if kind != none {
			after.Failing, after.At, after.Sent, after.Untold = true, began, f.now, time.Time{}
		}
		return alert{kind: kind, problems: problems, told: after}
	}
	fresh := slices.DeleteFunc(slices.Clone(f.problems), before.covers)
	isRerouted := before.Destination != "" && before.Destination != destination

	switch {
	case f.mute.Holds(f.now), after.Ack != nil, before.wasMuted(f.mute) && f.hasChannel: // a digest follows a mute
		return tell(none, f.problems)
	case before.wasMuted(f.mute), before.Ack != nil, !before.Untold.IsZero(), isRerouted:
		return tell(failing, f.problems)
	case !before.Failing && isRelapse && lull <= relapseWithin && len(before.Problems) > 0 && len(fresh) == 0:
		after.Flapping, after.LongestLull = true, lull
		return tell(flapping, f.problems)
	case !before.Failing:
		return tell(failing, f.problems)
	case len(fresh) > 0:
		return tell(failing, fresh, before.Problems...)
	case before.Flapping && f.failure.InARow >= runsToStick && began.Sub(after.Open.Since) >= steadyFor:
		after.Flapping, after.LongestLull = false, 0
		return tell(failing, f.problems)
	case !f.hasChannel && isDayLater(before.At, began):
		return tell(stillFailing, f.problems)
	}
	// Once a day the problems that have gone are forgotten, so that each is news if it comes back.
	if f.hasChannel && isDayLater(before.At, began) {
		after.At = began
		return tell(none, f.problems)
	}
	return alert{told: after}
}

// digestOf names some destinations without showing who they are.
func digestOf(destinations []adapters.Delivery) string {
	if len(destinations) == 0 {
		return delivery.Digest(adapters.Delivery{})
	}
	var digests []string
	for _, to := range destinations {
		digests = append(digests, delivery.Digest(to))
	}
	return strings.Join(slices.Sorted(slices.Values(digests)), " ")
}

// isDayLater goes by whole minutes, so that a daily job that starts a second earlier than yesterday still counts.
func isDayLater(earlier, later time.Time) bool {
	return later.Truncate(time.Minute).Sub(earlier.Truncate(time.Minute)) >= text.Day
}
