package schedule

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
)

// This file has the recurrence rules of RFC 5545. The library works in wall-clock time, so it never meets a clock change.

// mostInRule bounds INTERVAL and COUNT.
const mostInRule = 10_000

// ruleSteps has the wall-clock length of each frequency. Months and years have no fixed one.
var ruleSteps = map[rrule.Frequency]time.Duration{
	rrule.MINUTELY: time.Minute, rrule.HOURLY: time.Hour, rrule.DAILY: text.Day, rrule.WEEKLY: 7 * text.Day,
}

// ruleWeekdays are in the order of time.Weekday.
var ruleWeekdays = []rrule.Weekday{rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA}

// RepeatByRule is the pattern of a rule such as FREQ=MONTHLY;BYDAY=2TU.
func RepeatByRule(written string) (Repeat, error) {
	source := strings.Trim(strings.TrimPrefix(strings.ToUpper(strings.Join(strings.Fields(written), "")), "RRULE:"), ";")
	_, _, err := parseRule(source)
	return Repeat{Rule: source}, err
}

// parseRule returns a rule's options, and its UNTIL as written.
func parseRule(source string) (o rrule.ROption, until string, err error) {
	parts := map[string]string{}
	for part := range strings.SplitSeq(source, ";") {
		key, value, isPair := strings.Cut(part, "=")
		switch _, twice := parts[key]; {
		case strings.HasPrefix(key, "DTSTART"):
			return o, "", errors.New("DTSTART is no part of a rule; give the start by itself")
		case !isPair:
			return o, "", fmt.Errorf("%q is not a rule of RFC 5545; write it like FREQ=WEEKLY;BYDAY=MO,TH", text.Shorten(source, 60))
		case twice:
			return o, "", fmt.Errorf("%s is given twice", key)
		}
		parts[key] = value
	}
	parsed, err := rrule.StrToROption(source)
	if err == nil {
		_, err = rrule.NewRRule(*parsed) // for the range of each number
	}
	if err != nil {
		return o, "", fmt.Errorf("%q is not a rule of RFC 5545: %w", text.Shorten(source, 60), err)
	}
	o = *parsed
	for key, n := range map[string]int{"INTERVAL": o.Interval, "COUNT": o.Count} {
		if parts[key] != "" && (n < 1 || n > mostInRule) {
			return o, "", fmt.Errorf("%s must be between 1 and %d", key, mostInRule)
		}
	}
	o.Interval = max(o.Interval, 1)
	return o, parts["UNTIL"], checkRule(o)
}

// checkRule refuses what the RFC forbids, and what the library would get wrong.
func checkRule(o rrule.ROption) error {
	numbered, farthest := 0, 0
	for _, day := range o.Byweekday {
		if n := day.N(); n != 0 {
			numbered++
			farthest = max(farthest, n, -n)
		}
	}
	switch {
	case o.Freq == rrule.SECONDLY || slices.ContainsFunc(o.Bysecond, func(s int) bool { return s != 0 }):
		return errors.New("a rule counts in minutes, not in seconds")
	case len(o.Byeaster) > 0:
		return errors.New("BYEASTER is no part of RFC 5545")
	case o.Count != 0 && !o.Until.IsZero():
		return errors.New("give COUNT or UNTIL, not both")
	case numbered > 0 && o.Freq > rrule.MONTHLY:
		return errors.New("a numbered day, such as 2TU, needs FREQ=MONTHLY or YEARLY; every other Tuesday is FREQ=WEEKLY;INTERVAL=2;BYDAY=TU")
	case numbered > 0 && numbered < len(o.Byweekday):
		return errors.New("number all the days of BYDAY, or none; every Monday is 1MO,2MO,3MO,4MO,5MO")
	case farthest > 5 && (o.Freq == rrule.MONTHLY || len(o.Bymonth) > 0):
		return errors.New("a month has each day of the week 5 times at most")
	case len(o.Byweekno) > 0 && o.Freq != rrule.YEARLY:
		return errors.New("BYWEEKNO needs FREQ=YEARLY")
	case len(o.Bymonthday) > 0 && o.Freq == rrule.WEEKLY:
		return errors.New("BYMONTHDAY does not go with FREQ=WEEKLY")
	case len(o.Bysetpos) > 0 && o.Freq > rrule.DAILY:
		return errors.New("BYSETPOS needs FREQ=DAILY, WEEKLY, MONTHLY or YEARLY")
	}
	return nil
}

// rule is a recurrence rule with its start.
type rule struct {
	options rrule.ROption // in wall-clock time, with nothing left to come from the start, and with no end
	zone    *time.Location
	end     time.Time // no slot is later; zero if there is no end
}

func newRule(source string, start time.Time) (*rule, error) {
	o, until, err := parseRule(source)
	if err != nil {
		return nil, err
	}
	r := &rule{zone: start.Location()}
	switch len(until) {
	case 0:
	case len(rrule.DateFormat): // that day is included
		r.end = onClock(o.Until.Add(text.Day), r.zone).Add(-time.Second)
	case len(rrule.LocalDateTimeFormat):
		r.end = onClock(o.Until, r.zone)
	default:
		r.end = o.Until.In(r.zone)
	}
	count := o.Count
	o.Dtstart, o.Count, o.Until = wallClock(start), 0, time.Time{}
	if !meetsItsTimes(o) {
		return nil, errors.New("it never fires: from its start, INTERVAL never lands on BYHOUR and BYMINUTE")
	}
	r.options = withDefaults(o)
	if count > 0 {
		for wall := range r.wallTimes(o.Dtstart) {
			r.end = onClock(wall, r.zone)
			if count--; count == 0 {
				break
			}
		}
	}
	return r, nil
}

// withDefaults writes into a rule the days and times that the RFC takes from its start.
func withDefaults(o rrule.ROption) rrule.ROption {
	start := o.Dtstart
	if len(o.Byweekno)+len(o.Byyearday)+len(o.Bymonthday)+len(o.Byweekday) == 0 {
		if o.Freq == rrule.WEEKLY {
			o.Byweekday = []rrule.Weekday{ruleWeekdays[start.Weekday()]}
		}
		if o.Freq <= rrule.MONTHLY {
			o.Bymonthday = []int{start.Day()}
		}
		if o.Freq == rrule.YEARLY && len(o.Bymonth) == 0 {
			o.Bymonth = []int{int(start.Month())}
		}
	}
	if o.Freq < rrule.HOURLY && len(o.Byhour) == 0 {
		o.Byhour = []int{start.Hour()}
	}
	if o.Freq < rrule.MINUTELY && len(o.Byminute) == 0 {
		o.Byminute = []int{start.Minute()}
	}
	o.Byhour = slices.Compact(slices.Sorted(slices.Values(o.Byhour)))
	o.Byminute = slices.Compact(slices.Sorted(slices.Values(o.Byminute)))
	return o
}

// meetsItsTimes reports whether a rule that steps by hours or minutes ever lands on a time of day that it allows.
// The library would search for one for ever.
func meetsItsTimes(o rrule.ROption) bool {
	if o.Freq < rrule.HOURLY {
		return true
	}
	allows := func(list []int, n int) bool { return len(list) == 0 || slices.Contains(list, n) }
	at := o.Dtstart
	for range 24 * 60 {
		if allows(o.Byhour, at.Hour()) && (o.Freq == rrule.HOURLY || allows(o.Byminute, at.Minute())) {
			return true
		}
		at = at.Add(time.Duration(o.Interval) * ruleSteps[o.Freq])
	}
	return false
}

// wallTimes yields what the clock shows at each slot, beginning at from or at the start, whichever is later.
func (r *rule) wallTimes(from time.Time) iter.Seq[time.Time] {
	o := r.options
	// The library always counts from the start, so move the start up by whole steps. Keep one step in hand, because the
	// library cuts its first week short.
	if step := time.Duration(o.Interval) * ruleSteps[o.Freq]; step != 0 {
		o.Dtstart = o.Dtstart.Add(from.Sub(o.Dtstart) / step * step).Add(-step)
	}
	return func(yield func(time.Time) bool) {
		recurrence, _ := rrule.NewRRule(o) // parseRule has checked it
		following := recurrence.Iterator()
		for wall, ok := following(); ok; wall, ok = following() {
			if !wall.Before(from) && !wall.Before(r.options.Dtstart) && !yield(wall) {
				return
			}
		}
	}
}

// next returns the first slot later than after, or the zero time.
func (r *rule) next(after time.Time) time.Time {
	first := firstOnClock(r.wallTimes(earliestWall(after, r.zone)), after, r.zone, false)
	if !r.end.IsZero() && first.After(r.end) {
		return time.Time{}
	}
	return first
}

// StartAfter chooses a start for a rule that was given none: the first time after t that the rule describes. If the
// rule names no hour, the time of day is that of usual.
func (r Repeat) StartAfter(t time.Time, usual TimeOfDay) (time.Time, error) {
	o, _, err := parseRule(r.Rule)
	if err != nil {
		return time.Time{}, err
	}
	o.Dtstart, o.Count, o.Until = wallClock(t).Truncate(text.Day), 0, time.Time{}
	if o.Freq < rrule.HOURLY && len(o.Byhour) == 0 {
		o.Byhour = []int{int(usual) / 60}
		o.Dtstart = o.Dtstart.Add(time.Duration(usual%60) * time.Minute)
	}
	if o.Freq != rrule.MINUTELY || !meetsItsTimes(o) { // "every other Tuesday" starts on the coming one
		o.Interval = 1
	}
	anyPhase := rule{options: withDefaults(o), zone: t.Location()}
	for start := anyPhase.next(t); !start.IsZero(); start = anyPhase.next(start) {
		if !MayBeShifted(start) {
			return start, nil
		}
	}
	return time.Time{}, errNeverFires
}
