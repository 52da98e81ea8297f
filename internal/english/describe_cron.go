package english

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// ScheduleInWords gives a job's schedule in words, such as "every 15 minutes" or "every Monday at 09:00".
func ScheduleInWords(s schedule.Schedule) string {
	if at, isOnce := s.Cron.Once(); isOnce {
		return "once, on " + at.In(s.Zone).Format("2 January 2006 at 15:04")
	}
	if every, _, isInterval := s.Cron.Interval(); isInterval && every%text.Day == 0 {
		return everyNth(int(every/text.Day), "day")
	} else if isInterval {
		return shortInterval(every)
	}
	if s.Cron.AtBoot() {
		return "at boot"
	}
	return strings.Join(each(s.Cron.Rules(), fieldsInWords), " and ")
}

func shortInterval(every time.Duration) string {
	if every == time.Minute {
		return "every minute"
	}
	return intervalInWords(every)
}

// fieldsInWords is ruleInWords for a rule that may fire hundreds of times a day.
func fieldsInWords(o rrule.ROption) string {
	hours, minutes := o.Byhour, o.Byminute
	var times string
	switch {
	case len(hours) == 24 && isEven(minutes, 60):
		times = shortInterval(time.Hour / time.Duration(len(minutes)))
		if len(minutes) == 1 && minutes[0] != 0 {
			times += fmt.Sprintf(" at :%02d", minutes[0])
		} else if minutes[0] != 0 {
			times += fmt.Sprintf(" from :%02d", minutes[0])
		}
	case len(hours) > 2 && len(minutes) == 1 && isEven(hours, 24):
		times = intervalInWords(text.Day / time.Duration(len(hours)))
		if hours[0]+minutes[0] != 0 {
			times += fmt.Sprintf(" from %02d:%02d", hours[0], minutes[0])
		}
	case len(hours)*len(minutes) > 12 && len(minutes) > 1 && (!isEven(minutes, 60) || hours[len(hours)-1]-hours[0] >= len(hours)):
		which := "every hour" // the times are too many to list, and have no one step
		if len(hours) < 24 {
			which = joinWords(each(hours, strconv.Itoa))
		}
		times = "at " + joinWords(each(minutes, func(m int) string { return fmt.Sprintf(":%02d", m) })) + " past " + which
	default:
		return ruleInWords(o)
	}
	if o.Freq == rrule.DAILY && len(o.Bymonth) == 0 {
		return times
	}
	o.Byhour, o.Byminute = nil, nil
	return ruleInWords(o) + ", " + times
}

// isEven reports whether the values, which are sorted, divide a round of this size into equal parts.
func isEven(values []int, round int) bool {
	for i, value := range values {
		if (value-values[0])*len(values) != i*round {
			return false
		}
	}
	return true
}
