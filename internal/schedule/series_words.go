package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// String gives the pattern in words, such as "every other Monday at 09:00, Europe/Berlin".
func (s *Series) String() string {
	var parts []string
	if s.rule != nil {
		parts = append(parts, s.rule.String())
	}
	for _, schedule := range s.schedules {
		if c := schedule.Cron; c.kind == byFields {
			parts = append(parts, c.days.words(s.repeat)+" "+c.timesInWords())
		} else {
			parts = append(parts, intervalInWords(c.every, s.first))
		}
	}
	return strings.Join(parts, " and ") + ", " + ZoneInWords(s.from.Location())
}

// ZoneInWords names a zone.
func ZoneInWords(zone *time.Location) string {
	if zone == time.Local {
		return "local time"
	}
	return zone.String()
}

func intervalInWords(interval time.Duration, first time.Time) string {
	const week = 7 * text.Day
	switch {
	case interval == 0:
		return "once"
	case interval%week == 0:
		return everyNth(int(interval/week), "week") + first.Format(" on Monday at 15:04")
	case interval%text.Day == 0:
		return everyNth(int(interval/text.Day), "day") + first.Format(" at 15:04")
	case interval == time.Hour:
		return "every hour"
	case interval%time.Hour == 0:
		return "every " + text.Count(int(interval/time.Hour), "hour")
	case interval%time.Minute == 0:
		return "every " + text.Count(int(interval/time.Minute), "minute")
	}
	return "every " + text.Duration(interval)
}

// timesInWords lists the times of day, or gives their range if they are many and evenly spaced.
func (c Cron) timesInWords() string {
	times := c.Times()
	var written []string
	even := true
	for i, t := range times {
		written = append(written, t.String())
		even = even && (i < 2 || t-times[i-1] == times[1]-times[0])
	}
	if len(times) <= 4 || !even {
		return "at " + joinWords(written)
	}
	step := time.Duration(times[1]-times[0]) * time.Minute
	return fmt.Sprintf("from %s to %s, %s", times[0], times[len(times)-1], intervalInWords(step, time.Time{}))
}

// words names the days, with what r says of skipping periods.
func (d days) words(r Repeat) string {
	skips := r.Every > 1
	periods := everyNth(r.Every, strings.TrimSuffix(string(r.Period), "s"))
	var months []string
	for _, month := range d.months {
		months = append(months, time.Month(month).String())
	}
	weekly, monthly := d.weekdaysInWords(), d.datesInWords()
	if d.anyMonth && skips {
		switch {
		case d.anyDate && d.anyWeekday && r.Period == Days:
			return periods
		case monthly == "" && len(d.weekdays) == 1 && r.Period == Weeks && r.Every == 2:
			return "every other " + weekly
		case weekly == "" && r.Period == Months:
			return "on " + monthly + " of " + periods
		}
	}
	var parts []string
	if weekly != "" && d.anyMonth {
		parts = append(parts, "every "+weekly)
	} else if weekly != "" {
		parts = append(parts, "every "+weekly+" in "+joinWords(months))
	}
	if monthly != "" && d.anyMonth {
		parts = append(parts, "on "+monthly+" of every month")
	} else if monthly != "" {
		parts = append(parts, "on "+monthly+" of "+joinWords(months))
	}
	if skips {
		return strings.Join(parts, " and ") + " of " + periods
	}
	return strings.Join(parts, " and ")
}

// weekdaysInWords gives what follows "every", or "" if only dates count.
func (d days) weekdaysInWords() string {
	switch {
	case d.anyWeekday && !d.anyDate:
		return ""
	case len(d.weekdays) == 7:
		return "day"
	case slices.Equal(d.weekdays, []int{1, 2, 3, 4, 5}):
		return "weekday"
	}
	var names []string
	for day := 1; day <= 7; day++ {
		if slices.Contains(d.weekdays, day%7) {
			names = append(names, time.Weekday(day%7).String())
		}
	}
	return joinWords(names)
}

// datesInWords names the days of a month, such as "the 1st and the last Friday", or is "" if there are none.
func (d days) datesInWords() string {
	var names []string
	if !d.anyDate {
		for _, date := range d.dates {
			names = append(names, "the "+ordinalOf(date))
		}
	}
	if d.lastDate {
		names = append(names, "the last day")
	}
	for _, w := range d.nth {
		which := "last"
		if w.n != lastInMonth {
			which = ordinalOf(w.n)
		}
		names = append(names, "the "+which+" "+time.Weekday(w.weekday).String())
	}
	return joinWords(names)
}

func everyNth(n int, unit string) string {
	switch {
	case n <= 1:
		return "every " + unit
	case n == 2:
		return "every other " + unit
	}
	return "every " + ordinalOf(n) + " " + unit
}

func ordinalOf(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprint(n, suffix)
}

func joinWords(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
