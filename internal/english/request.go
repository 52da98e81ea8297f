package english

import (
	"cmp"
	"time"

	"keeptime/internal/schedule"
)

// Request is what a When asks for. What it does not say is zero.
type Request struct {
	After    time.Time       // the one time, or the start of a rhythm
	Repeat   schedule.Repeat // when to fire, by the calendar
	Cadence  time.Duration   // how often to fire, if not by the calendar
	Lifetime time.Duration   // how long to go on
	Until    time.Time       // when to stop
	Times    int             // how often to fire in all

	// TimeOpen means that the words of a Repeat name no time of day, so that it is the start's or the default.
	TimeOpen bool
}

// Resolve works out what the pieces mean together, and refuses a single time that has passed.
func (w When) Resolve(bare BareDay) (Request, error) {
	var r Request
	var err error
	switch {
	case w.fault != nil:
		err = w.refuse(w.fault.why, w.fault.try)
	case w.repeats:
		r, err = w.resolveRhythm()
	case w.picksSlots() || w.start != nil && w.hasMoment():
		err = w.refuse("does not say how often", "every hour from 9am to 5pm")
	case w.start != nil:
		r.After, err = w.start.future(w.now, bare)
	case w.hasMoment():
		r.After, err = w.future(w.now, bare)
	}
	if err != nil {
		return Request{}, err
	}
	r.Times = w.count
	return w.withEnd(r)
}

// withEnd adds "until Friday", which includes that day, or "for 2 weeks".
func (w When) withEnd(r Request) (Request, error) {
	start := w.now
	if r.After.After(start) && (w.end == nil || !w.end.IsDistance()) {
		start = r.After
	}
	switch {
	case w.lifetime.months != 0 || w.lifetime.workdays != 0:
		r.Until = w.lifetime.after(start)
		return r, nil
	case w.end == nil:
		r.Lifetime = w.lifetime.roughly()
		return r, nil
	case !r.Repeat.IsZero() && w.end.isClockOnly():
		return Request{}, w.refuse("could end each day or for good", "every hour from 9am to 5pm")
	}
	end, bare := *w.end, DayEnd
	end.zone = cmp.Or(end.zone, w.zone, cmp.Or(w.start, &w).zone)
	// "Until March" stops when March begins, and "through March" when it ends.
	switch from, to := end.stretch(date(start.Date())); {
	case from.IsZero() || end.hasDay():
	case w.through:
		end.days = days{date: to.AddDate(0, 0, -1)}
	default:
		bare = DayStart
	}
	var err error
	r.Until, err = end.future(start, bare)
	return r, err
}

func (w When) isClockOnly() bool {
	return len(w.clocks) > 0 && !w.hasDay() && !w.IsDistance() && w.from.IsZero()
}
