package sentence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/schedule/spoken"
)

// In "at 5 to cancel the class on Friday", Friday may be the day of the reminder or that of the class.

// movesDay reports whether a run names a day that would move the time before it. After a comma, a day is no part of the
// text.
func (r *reminder) movesDay(t run, alone, merged spoken.Parts) bool {
	namesDay := alone.HasDay() || alone.HasStretch() || alone.IsDistance()
	if !namesDay || merged.Repeats() || r.pausesAfter(t.start-1) {
		return false
	}
	read, err := r.when.Moment(r.now, spoken.DayMorning)
	moved, movedErr := merged.Moment(r.now, spoken.DayMorning)
	return err == nil && movedErr == nil && !moved.Equal(read)
}

// refuseDay offers a sentence for each reading of such a day.
func (r *reminder) refuseDay(t run) error {
	read, err := r.when.Moment(r.now, spoken.DayMorning)
	if err != nil {
		return err
	}
	day := strings.TrimRight(strings.Join(r.typed[t.start:t.end], " "), ".,!?;:")
	without := *r
	without.used = slices.Clone(r.used)
	without.use(t.start, t.end-t.start)
	offer := func(when, text string) string {
		return strings.Join([]string{"remind me", when, cmp.Or(r.connector, "to"), text}, " ")
	}
	asTime := offer(day+" "+r.when.Said(), without.text())
	asText := offer(read.In(r.now.Location()).Format("on January 2 at 3:04pm"), r.text())
	return fmt.Errorf("%q could say when to remind you, or be part of the text; say %q or %q", day, asTime, asText)
}
