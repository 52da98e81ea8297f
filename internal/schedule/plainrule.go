package schedule

import (
	"slices"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
)

// PlainRule gives the series as a rule that a phone's calendar understands: one that fires at most once a day, at one
// time of day. The rule may start on the day of any slot, and has no end. It is "" if there is no such rule.
func (s *Series) PlainRule() (rule string, at TimeOfDay) {
	var o rrule.ROption
	switch interval := s.repeat.Interval(); {
	case s.rule != nil:
		o = s.rule.options
	case interval != 0 && interval%text.Day == 0:
		o = rrule.ROption{Freq: rrule.DAILY, Interval: int(interval / text.Day), Byhour: []int{s.from.Hour()}, Byminute: []int{s.from.Minute()}}
	case len(s.schedules) == 1 && s.schedules[0].Cron.kind == byFields:
		var period Period
		o, period = s.schedules[0].Cron.asRule()
		o.Interval = s.repeat.Every
		if period == "" || o.Interval > 1 && period != s.repeat.Period {
			return "", 0
		}
	}
	if o.Freq > rrule.DAILY || len(o.Byhour) != 1 || len(o.Byminute) != 1 {
		return "", 0
	}
	at = TimeOfDay(o.Byhour[0]*60 + o.Byminute[0])
	o.Byhour, o.Byminute, o.Bysecond = nil, nil, nil
	return o.RRuleString(), at
}

// asRule translates five fields, and names the period in which the rule counts. That is "" if the days are of several
// kinds, which one rule cannot join.
func (c Cron) asRule() (rrule.ROption, Period) {
	d := c.days
	o := rrule.ROption{Freq: rrule.MONTHLY, Byhour: c.hours, Byminute: c.minutes}
	if !d.anyMonth {
		o.Bymonth = d.months
	}
	switch {
	case d.anyDate && d.anyWeekday:
		o.Freq = rrule.DAILY
		return o, Days
	case d.anyDate && len(d.nth) == 0:
		o.Freq = rrule.WEEKLY
		for _, day := range d.weekdays {
			o.Byweekday = append(o.Byweekday, ruleWeekdays[day%7])
		}
		return o, Weeks
	case d.anyDate && len(d.weekdays) == 0:
		for _, w := range d.nth {
			o.Byweekday = append(o.Byweekday, ruleWeekdays[w.weekday].Nth(w.n))
		}
		return o, Months
	case d.anyWeekday:
		o.Bymonthday = slices.Clone(d.dates)
		if d.lastDate {
			o.Bymonthday = append(o.Bymonthday, -1)
		}
		return o, Months
	}
	return o, ""
}
