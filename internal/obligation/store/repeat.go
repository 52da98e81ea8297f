package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// This file reads and writes an entry's `repeat`.

// repeat reads the slots of an entry. With no `from`, they begin at start.
func (r reader) repeat(v yamlfile.Value, start time.Time) *schedule.Series {
	if !v.IsMapping() || v.Len() == 0 {
		v.Failf(`must be a mapping, such as {cron: "0 9 * * mon"} or {every: 2h}`)
		return nil
	}
	m := v.Mapping("rrule", "cron", "every", "timezone", "from")
	pattern := r.pattern(m)
	zone := yamlfile.Read(m.Get("timezone"), r.now.Location(), schedule.LoadZone)
	if m.Get("timezone").Text() != "" {
		pattern.Zone = zone.String()
	}
	from := yamlfile.Read(m.Get("from"), start, func(s string) (time.Time, error) { return english.ParseTime(s, zone) })
	if m.Err() != nil {
		return nil
	}
	series, err := pattern.Starting(from.In(zone))
	v.Check(err)
	return series
}

// intervalCron splits "@every INTERVAL from TIME" around its interval.
var intervalCron = text.Pattern(`(?is)^(@every\s+)(.+?)(\s+from\s.*)?$`)

// pattern reads `rrule`, or else `cron` and `every`. Alone, `every` is an interval. Beside `cron`, it skips periods.
func (r reader) pattern(m yamlfile.Mapping) schedule.Repeat {
	if rule := m.Get("rrule"); !rule.Missing() {
		if !m.Get("cron").Missing() || !m.Get("every").Missing() {
			rule.Failf("does not go with `cron` or `every`")
		}
		pattern, err := schedule.RepeatByRule(rule.Text())
		rule.Check(err)
		return pattern
	}
	var pattern schedule.Repeat
	for _, item := range m.Get("cron").List() {
		expr := item.Text()
		if parts := intervalCron().FindStringSubmatch(expr); parts != nil {
			expr = parts[1] + r.spell(parts[2]) + parts[3]
		}
		_, err := schedule.ParseCron(expr)
		item.Check(err)
		pattern.Crons = append(pattern.Crons, expr)
	}
	every := m.Get("every")
	switch {
	case every.Text() == "" && pattern.IsZero():
		m.Failf("needs `rrule`, or else `cron`, `every` or both")
	case pattern.IsZero():
		return schedule.RepeatEvery(r.duration(every, text.Day))
	case every.Text() != "":
		number, unit, _ := strings.Cut(every.Text(), " ")
		count, countErr := text.ParseCount(number)
		period, unitErr := text.Choose(strings.TrimSuffix(strings.TrimSpace(unit), "s")+"s", schedule.Days, schedule.Weeks, schedule.Months)
		if errors.Join(countErr, unitErr) != nil || count == 0 {
			every.Failf("beside `cron`, it is a number of days, weeks or months, such as `2 weeks`")
		}
		pattern.Every = count
		pattern.Period = period
	}
	return pattern
}

// repeatNode renders `repeat`, or gives nil if the entry has none.
func (o *Obligation) repeatNode() yamlfile.Node {
	if o.Repeat == nil {
		return nil
	}
	pattern := o.Repeat.Repeat()
	var crons []yamlfile.Node
	for _, expr := range pattern.Crons {
		crons = append(crons, yamlfile.String(expr))
	}
	var fields []yamlfile.Field
	switch interval := pattern.Interval(); {
	case pattern.Rule != "":
		fields = append(fields, given("rrule", pattern.Rule))
	case interval != 0:
		fields = append(fields, given("every", text.Duration(interval)))
	case len(crons) == 1:
		fields = append(fields, yamlfile.Key("cron", crons[0]))
	default:
		fields = append(fields, yamlfile.Key("cron", yamlfile.Items(crons...)))
	}
	if pattern.Every > 1 {
		fields = append(fields, given("every", fmt.Sprint(pattern.Every, " ", pattern.Period)))
	}
	return yamlfile.Object(append(fields, given("timezone", pattern.Zone), given("from", o.repeatStart()))...)
}

// repeatStart is the start, as `from` holds it. A pattern on the calendar gets no offset, so that it keeps its
// days and its time of day when the owner moves to another zone.
func (o *Obligation) repeatStart() string {
	first := o.Repeat.Start()
	onClock := first.Format("2006-01-02T15:04:05")
	readBack, err := english.ParseTime(onClock, first.Location())
	if ambiguous := err != nil || !readBack.Equal(first); ambiguous || o.Repeat.Repeat().Interval()%text.Day != 0 {
		return stamp(first)
	}
	return onClock
}
