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

// This file writes a WHEN as flags.

// offerEach adds the options for each thing that a WHEN can mean. Several are a doubt. It fails only if there is none.
func (m *Meaning) offerEach(when english.When, bare english.BareDay, options func(english.When, english.Request) (Options, error)) error {
	var failure error
	var found []Options
	for _, reading := range when.Readings() {
		var o Options
		r, err := reading.Resolve(bare)
		if err == nil {
			o, err = options(reading, r)
		}
		if err == nil {
			found = append(found, o)
		}
		failure = cmp.Or(failure, err)
	}
	if len(found) == 0 {
		return failure
	}
	for _, o := range found {
		if o != found[0] {
			m.Doubt = cmp.Or(m.Doubt, fmt.Sprintf("%q can be read in more than one way", when.Said().Plain()))
		}
		if !slices.Contains(m.Readings, o) {
			m.Readings = append(m.Readings, o)
		}
	}
	return nil
}

// endOf returns when to stop, or the zero time.
func endOf(r english.Request, now time.Time) time.Time {
	if !r.Until.IsZero() || r.Lifetime == 0 {
		return r.Until
	}
	end := schedule.Add(cmp.Or(r.After, now), r.Lifetime)
	if r.Cadence >= text.Day { // "daily for 3 days" is three fires
		return end.Add(-time.Second)
	}
	return end
}

// timeOptions writes the times as flags. A rhythm of the calendar keeps its words, which --every reads.
func timeOptions(when english.When, r english.Request, now time.Time) Options {
	if !r.Repeat.IsZero() {
		return Options{Every: strings.TrimPrefix(when.Said().Plain(), "every ")}
	}
	o := Options{After: timeFlag(r.After, now), Expires: timeFlag(endOf(r, now), now)}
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
