package sentence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// Request is what a WHEN asks for. What it does not say is zero.
type Request struct {
	After    time.Time       // when to start
	Repeat   schedule.Repeat // when to fire, by the calendar
	Cadence  time.Duration   // how often to fire, if not by the calendar
	Lifetime time.Duration   // how long to go on
	Until    time.Time       // when to stop
	Times    int             // how often to fire in all

	// TimeOpen means that the words of a Repeat name no time of day, so that it is the start's or the default.
	TimeOpen bool
}

// readWhen reads words, and reports whether all of them together are one time or one rhythm.
func readWhen(words []string, now time.Time) (when english.Parts, ok bool) {
	isWhole := len(words) > 0 && when.TakeAll(words, english.SpokenAt(now)) == len(words)
	if when.Repeats() {
		// In "every day for 10 minutes", the length is not that of the rhythm.
		return when, isWhole && (when.Lifetime() == 0 || when.Lifetime() >= when.Period())
	}
	return when, isWhole && !when.HasLimit()
}

// offerEach adds the options for each thing that a WHEN can mean. Several are a doubt.
func (m *Meaning) offerEach(words []string, now time.Time, options func(english.Parts) (Options, error)) error {
	var failure error
	before := len(m.Readings)
	found := false
	for _, when := range english.Readings(words, english.SpokenAt(now)) {
		o, err := options(when)
		if err == nil {
			found = true
			m.offer(o)
		}
		failure = cmp.Or(failure, err)
	}
	if !found {
		return failure
	}
	if len(m.Readings) > before+1 {
		m.Doubt = cmp.Or(m.Doubt, fmt.Sprintf("%q can be read in more than one way", strings.Join(words, " ")))
	}
	return nil
}

func resolve(when english.Parts, now time.Time, bare english.BareDay) (Request, error) {
	t, err := when.Resolve(now, bare)
	return Request{
		After: t.After, Cadence: t.Cadence, Lifetime: t.Lifetime, Until: t.Until, Times: t.Count,
		TimeOpen: len(t.Pattern.Crons) > 0 && !when.NamesHours(),
		Repeat:   schedule.Repeat{Crons: t.Pattern.Crons, Zone: t.Pattern.Zone, Every: t.Pattern.Every, Period: schedule.Period(t.Pattern.Period)},
	}, err
}

// end returns when to stop, or the zero time.
func (r Request) end(now time.Time) time.Time {
	if !r.Until.IsZero() || r.Lifetime == 0 {
		return r.Until
	}
	end := schedule.Add(cmp.Or(r.After, now), r.Lifetime)
	if r.Cadence >= text.Day { // "daily for 3 days" is three fires
		return end.Add(-time.Second)
	}
	return end
}

// options writes the times as flags. A rhythm of the calendar keeps its words, which --every reads.
func (r Request) options(when english.Parts, now time.Time) Options {
	if !r.Repeat.IsZero() {
		return Options{Every: strings.TrimPrefix(when.Said(), "every ")}
	}
	o := Options{After: timeFlag(r.After, now), Expires: timeFlag(r.end(now), now)}
	if r.Times != 0 {
		o.MaxFires = strconv.Itoa(r.Times)
	}
	switch {
	case r.Cadence%text.Day != 0:
		o.Every = text.Duration(r.Cadence)
	case r.Cadence != 0: // "1d" would be a day of the calendar
		o.Every = fmt.Sprintf("%d hours", r.Cadence/time.Hour)
	}
	return o
}

// timeFlag writes a time in the first form that a flag reads back as the same: one of preferred, or else in digits.
func timeFlag(t, now time.Time, preferred ...string) string {
	if t.IsZero() {
		return ""
	}
	t = t.In(now.Location()).Truncate(time.Second)
	for _, form := range append(preferred, t.Format("2006-01-02T15:04"), t.Format("2006-01-02T15:04:05")) {
		if read, err := english.ParseReminderTime(form, now); err == nil && read.Equal(t) {
			return form
		}
	}
	return t.Format(time.RFC3339)
}

// atFlag writes the one time of a reminder. It states no time of day if the author gave none, since the quiet window
// holds only such a reminder.
func atFlag(t time.Time, when english.Parts, now time.Time) string {
	if when.HasClock() {
		return timeFlag(t, now)
	}
	return timeFlag(t, now, t.Format(time.DateOnly), when.Said())
}

// ParseEvery reads the value of an --every flag, such as "monday at 9" or "2h": a Repeat or a Cadence, and whatever the
// value says of a start and an end. A day or a time of day that the value leaves open is that of start, which may be zero.
func ParseEvery(value string, start, now time.Time) (Request, error) {
	if cadence, err := text.ParseDuration(value); err == nil && cadence%text.Day != 0 {
		return Request{Cadence: cadence}, nil
	}
	words := english.Words(text.Shorten(value, maxLength))
	// The value may also be a whole phrase, such as "daily at 9".
	for _, phrase := range [][]string{slices.Concat([]string{"every"}, words), words} {
		var when english.Parts
		if when.TakeAll(phrase, english.SpokenAt(now)) == len(phrase) && when.Repeats() {
			return resolveFrom(when, start, now)
		}
	}
	return Request{}, fmt.Errorf(`%q does not say how often; write it like 2h, "monday at 9" or "month on the 1st"`, text.Shorten(strings.TrimSpace(value), 60))
}

// resolveFrom is resolve for a rhythm that begins at start, unless it has a start of its own.
func resolveFrom(when english.Parts, start, now time.Time) (Request, error) {
	r, err := resolve(when, now, english.DayMorning)
	if err != nil || start.IsZero() || r.Repeat.IsZero() || when.HasStretch() {
		return r, err
	}
	day := start.In(now.Location()).Format("2006-01-02t15:04")
	used, _ := when.Take([]string{"starting", day}, english.SpokenAt(now))
	// A rhythm with hours of its own, such as "hour from 9 to 5", takes none from its start.
	if started, err := resolve(when, now, english.DayMorning); used > 0 && err == nil {
		r = started
		r.After = start.Truncate(time.Minute)
	}
	return r, nil
}
