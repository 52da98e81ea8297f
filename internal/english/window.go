package english

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// ParseTimeOfDay reads 09:00, 9:00, 9.30, 9am, "9:30 p.m.", noon and midnight.
func ParseTimeOfDay(s string) (schedule.TimeOfDay, error) {
	clock := strings.NewReplacer("a.m.", "am", "p.m.", "pm", ".", ":").Replace(strings.Join(strings.Fields(strings.ToLower(s)), ""))
	switch clock {
	case "noon":
		return 12 * 60, nil
	case "midnight", "24:00":
		return 0, nil
	}
	for _, layout := range []string{"15:04", "15", "3pm", "3:04pm", "15:04:00", "3:04:00pm"} {
		if t, err := time.Parse(layout, clock); err == nil {
			return schedule.TimeOfDay(t.Hour()*60 + t.Minute()), nil
		}
	}
	return 0, fmt.Errorf("%q is not a time of day; write it like 09:00 or 9am", text.Shorten(s, 60))
}

// ParseWindow reads "22:00-09:00" or "none".
func ParseWindow(s string) (schedule.Window, error) {
	plain := plainWindow(s)
	if plain == "none" {
		return schedule.Window{}, nil
	}
	from, to, ok := strings.Cut(plain, "-")
	if !ok {
		return schedule.Window{}, fmt.Errorf("%q is not a window; write it like 22:00-09:00, or none", text.Shorten(s, 60))
	}
	start, startErr := ParseTimeOfDay(from)
	end, endErr := ParseTimeOfDay(to)
	switch {
	case startErr != nil:
		return schedule.Window{}, startErr
	case endErr != nil:
		return schedule.Window{}, endErr
	case start == end:
		return schedule.Window{}, errors.New("its bounds are equal, which could mean always or never; for no window write none")
	case strings.Contains(from, "m") != strings.Contains(to, "m") && (isBareHour(from) || isBareHour(to)):
		return schedule.Window{}, fmt.Errorf("%q is ambiguous; give am or pm on both sides", s)
	}
	return schedule.Window{Start: start, End: end}, nil
}

func plainWindow(s string) string {
	return strings.NewReplacer("–", "-", "—", "-", "−", "-", "‑", "-", " to ", "-").Replace(strings.ToLower(strings.TrimSpace(s)))
}

// ParseTypedWindow is ParseWindow for what a person has just typed. It also refuses a window such as 10-8 or
// 10:30-7:00, in which nothing shows which clock is meant. Stored windows keep their meaning on the 24-hour clock.
func ParseTypedWindow(s string) (schedule.Window, error) {
	w, err := ParseWindow(s)
	from, to, _ := strings.Cut(plainWindow(s), "-")
	if err != nil || !fitsBothClocks(from) || !fitsBothClocks(to) {
		return w, err
	}
	if isBareHour(from) || isBareHour(to) || w.Start > w.End {
		return schedule.Window{}, fmt.Errorf("%q is ambiguous; write it like 22:00-08:00 or 10pm-8am", s)
	}
	return w, nil
}

// fitsBothClocks reports whether a time has an hour from 1 to 12, with no leading zero, am or pm.
func fitsBothClocks(s string) bool {
	hour, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(s), ".", ":"), ":")
	return isBareHour(hour) && !strings.HasPrefix(hour, "0") && !strings.Contains(s, "m")
}

// isBareHour reports whether s is a number from 1 to 12, which could mean morning or evening.
func isBareHour(s string) bool {
	hour := atoi(strings.TrimSpace(s))
	return hour >= 1 && hour <= 12
}
