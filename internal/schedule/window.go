package schedule

import (
	"fmt"
	"time"
)

// TimeOfDay is minutes since midnight.
type TimeOfDay int

func (t TimeOfDay) String() string { return fmt.Sprintf("%02d:%02d", t/60, t%60) }

// Window is a daily stretch of wall-clock time, start included and end excluded. The zero value is no window.
type Window struct{ Start, End TimeOfDay }

func (w Window) String() string {
	if w == (Window{}) {
		return "none"
	}
	return w.Start.String() + "-" + w.End.String()
}

// Contains reports whether t is inside the window, by the wall clock of t's own location.
func (w Window) Contains(t time.Time) bool { return w.includes(TimeOfDay(t.Hour()*60 + t.Minute())) }

func (w Window) includes(t TimeOfDay) bool {
	if w.Start <= w.End {
		return w.Start <= t && t < w.End
	}
	return t >= w.Start || t < w.End
}

// Covers reports whether the expression only ever fires inside the window.
func (w Window) Covers(c Cron) bool {
	for _, t := range c.Times() {
		if !w.includes(t) {
			return false
		}
	}
	return true
}
