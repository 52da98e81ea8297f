package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// This file reads and writes an entry's `repeat` and `last_slot`.

// readRepeat gives an entry its slots, if it has any. With no `from`, they begin at `after`, or else at start.
func (r reader) readRepeat(o *obligation, start time.Time) {
	v := o.source.Get("repeat")
	if v.Missing() {
		return
	}
	if !v.IsMapping() || v.Len() == 0 {
		v.Failf(`must be a mapping, such as {cron: "0 9 * * mon"} or {every: 2h}`)
		return
	}
	m := v.Mapping("rrule", "cron", "every", "timezone", "from")
	pattern := r.pattern(m)
	zone := yamlfile.Read(m.Get("timezone"), r.now.Location(), schedule.LoadZone)
	if m.Get("timezone").Text() != "" {
		pattern.Zone = zone.String()
	}
	from := yamlfile.Read(m.Get("from"), cmp.Or(o.condition.begins(), start), func(s string) (time.Time, error) {
		return english.ParseTime(s, zone)
	})
	if m.Err() != nil {
		return
	}
	series, err := pattern.Starting(from.In(zone))
	v.Check(err)
	o.repeat = series
	if judged := r.time(o.source.Get("last_slot")); !clock.InFuture(judged, r.now) {
		o.lastSlot = judged
	}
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
func (o *obligation) repeatNode() yamlfile.Node {
	if o.repeat == nil {
		return nil
	}
	pattern := o.repeat.Repeat()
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
func (o *obligation) repeatStart() string {
	first := o.repeat.Start()
	onClock := first.Format("2006-01-02T15:04:05")
	readBack, err := english.ParseTime(onClock, first.Location())
	if ambiguous := err != nil || !readBack.Equal(first); ambiguous || o.repeat.Repeat().Interval()%text.Day != 0 {
		return stamp(first)
	}
	return onClock
}

// saveRepeatStart writes `from` into an entry that lacks it, so that its slots stay where they are.
func (o *obligation) saveRepeatStart() {
	if o.repeat != nil && o.source.Get("repeat").Mapping().Get("from").Missing() {
		o.source.Own("repeat", yamlfile.Object()).Mapping().Set("from", yamlfile.String(o.repeatStart()))
	}
}

// passSlot records that a slot has been judged and had nothing to report.
func (o *obligation) passSlot(now time.Time) {
	if slot, count := o.dueSlot(now); count > 0 {
		o.lastSlot = slot
		o.source.Set("last_slot", yamlfile.String(stamp(slot)))
	}
}
