package schedule

import (
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
)

// Rules describes the series as recurrence rules, whatever form it was given in. A slot of any of them counts. They have
// no start and no end, except that a single run has a Count of 1.
func (s *Series) Rules() []rrule.ROption {
	if s.rule != nil {
		return []rrule.ROption{s.rule.options}
	}
	var rules []rrule.ROption
	for _, each := range s.schedules {
		switch each.Cron.kind {
		case byFields:
			rules = append(rules, each.Cron.asRules(s.repeat)...)
		case byInterval:
			rules = append(rules, intervalAsRule(each.Cron.every, each.startOnClock()))
		case once, atBoot:
			rules = append(rules, rrule.ROption{Count: 1})
		}
	}
	return rules
}

// PlainRule gives the series as a rule that a phone's calendar understands: one that fires at most once a day, at one
// time of day. The rule may start on the day of any slot, and has no end. It is "" if there is no such rule.
func (s *Series) PlainRule() (rule string, at TimeOfDay) {
	rules := s.Rules()
	o := rules[0]
	skipsIntervals := s.repeat.Every > 1 && s.schedules[0].Cron.kind != byFields
	if len(rules) > 1 || skipsIntervals || o.Freq > rrule.DAILY || len(o.Byhour) != 1 || len(o.Byminute) != 1 || checkRule(o) != nil {
		return "", 0
	}
	at = TimeOfDay(o.Byhour[0]*60 + o.Byminute[0])
	o.Byhour, o.Byminute, o.Bysecond = nil, nil, nil
	return o.RRuleString(), at
}

func intervalAsRule(every time.Duration, start time.Time) rrule.ROption {
	const week = 7 * text.Day
	switch {
	case every%week == 0:
		return withDefaults(rrule.ROption{Freq: rrule.WEEKLY, Interval: int(every / week), Dtstart: start})
	case every%text.Day == 0:
		return withDefaults(rrule.ROption{Freq: rrule.DAILY, Interval: int(every / text.Day), Dtstart: start})
	}
	return rrule.ROption{Freq: rrule.SECONDLY, Interval: int(every / time.Second)}
}

// Rules describes five fields as recurrence rules. A slot of any of them counts.
func (c Cron) Rules() []rrule.ROption { return c.asRules(Repeat{}) }

// asRules translates five fields, and the periods that r skips. Each kind of day needs a rule of its own: cron fires on
// a day of any kind, while a rule needs all its parts to match.
func (c Cron) asRules(r Repeat) []rrule.ROption {
	var rules []rrule.ROption
	add := func(o rrule.ROption) {
		o.Byhour, o.Byminute = slices.Clone(c.hours), slices.Clone(c.minutes)
		if months := c.field(monthField); months != "*" {
			o.Bymonth = monthField.values(months)
		}
		if r.Every > 1 {
			o.Freq = map[Period]rrule.Frequency{Days: rrule.DAILY, Weeks: rrule.WEEKLY, Months: rrule.MONTHLY}[r.Period]
			o.Interval = r.Every
		} else if o.Freq == rrule.MONTHLY && o.Bymonth != nil {
			o.Freq = rrule.YEARLY
		}
		rules = append(rules, o)
	}
	dates, weekdays, numbered := c.days()
	switch {
	case len(weekdays) == 7 && (r.Every <= 1 || r.Period == Days):
		add(rrule.ROption{Freq: rrule.DAILY})
	case len(weekdays) > 0:
		add(rrule.ROption{Freq: rrule.WEEKLY, Byweekday: weekdays})
	}
	if len(dates) > 0 {
		add(rrule.ROption{Freq: rrule.MONTHLY, Bymonthday: dates})
	}
	if len(numbered) > 0 {
		add(rrule.ROption{Freq: rrule.MONTHLY, Byweekday: numbered})
	}
	return rules
}

// days sorts the day fields into dates, days of every week, and days such as the second Monday. -1 is the last.
func (c Cron) days() (dates []int, weekdays, numbered []rrule.Weekday) {
	if field := c.field(dayField); field != "*" {
		dates = dayField.values(strings.ReplaceAll(field, "L", "31"))
		if strings.Contains(field, "L") { // which covers the 31st
			dates[len(dates)-1] = -1
		}
		if c.field(weekdayField) == "*" {
			return dates, nil, nil
		}
	}
	var weekly []int
	for item := range strings.SplitSeq(c.field(weekdayField), ",") {
		if day, nth, isNth := strings.Cut(item, "#"); isNth {
			numbered = append(numbered, ruleWeekdays[number(day)%7].Nth(number(nth)))
		} else if day, isLast := strings.CutSuffix(item, "L"); isLast {
			numbered = append(numbered, ruleWeekdays[number(day)%7].Nth(-1))
		} else {
			weekly = append(weekly, weekdayField.values(item)...)
		}
	}
	for day := 1; day <= 7; day++ {
		if slices.Contains(weekly, day%7) {
			weekdays = append(weekdays, ruleWeekdays[day%7])
		}
	}
	return dates, weekdays, numbered
}
