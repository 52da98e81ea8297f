package obligation

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
)

// lateAfter is how long after its time a reminder says that it is late. Checks are usually 15 minutes apart.
const lateAfter = 30 * time.Minute

// timingInWords says when an obligation fires, such as "every Monday at 09:00, UTC; next on Monday 18 January at
// 09:00; no end".
func (o *obligation) timingInWords(now time.Time) string {
	at := o.nextFiring(now)
	next := "next on " + english.InWords(at, now)
	switch {
	case at.IsZero():
		next = "no further fire"
	case !at.After(now):
		next = "at the next check"
	case o.repeat == nil && o.condition.hasQuery():
		next = "from " + english.InWords(at, now)
	case o.repeat == nil:
		next = "on " + english.InWords(at, now) + at.Format(" MST")
	}
	if o.condition.hasQuery() && !at.IsZero() {
		next += ", if the condition holds"
	}
	if o.repeat == nil {
		return next
	}
	end := "no end"
	switch last := o.repeat.End(); {
	case !last.IsZero() && !o.endsBefore(last):
		end = "until " + english.InWords(last, now)
	case o.expiry.kind == byDate:
		end = "until " + english.InWords(o.expiry.date.In(o.repeat.First().Location()), now)
	case o.expiry.kind == byCondition:
		end = "until " + o.expiry.until.Source
	case o.maxFires != nil:
		end = text.Count(*o.maxFires, "time") + " in all"
	}
	return fmt.Sprintf("%s; %s; %s", english.SeriesInWords(o.repeat), next, end)
}

// shownFirings is how many of the coming firings a command shows.
const shownFirings = 3

// nextInWords lists the coming firings in the owner's zone, unless timingInWords has said all of that.
func (w Watcher) nextInWords(o *obligation) []string {
	given := w.now().Location() // which --timezone may have replaced
	w.ownerZone = nil
	now := w.InOwnerZone().now()
	var times []string
	for _, at := range o.nextFirings(now, shownFirings) {
		times = append(times, english.InWords(at.In(now.Location()), now))
	}
	if len(times) == 0 || o.repeat == nil && (o.condition.hasQuery() || len(times) == 1 && given == now.Location()) {
		return nil
	}
	return []string{fmt.Sprintf("  Next: %s (%s)", strings.Join(times, "; "), english.ZoneInWords(now.Location()))}
}

// timingNote is what a fire adds to its message: that a reminder is late, and that a series is over.
func (o *obligation) timingNote(now time.Time) string {
	due := o.dueTime(now)
	_, count := o.dueSlot(now)
	var note string
	switch {
	case !o.isReminder() || due.IsZero():
	case count > 1:
		note = missedNote(o.language, timeIn(o.language, due, now), count-1)
	case now.Sub(due) > lateAfter:
		note = o.language.Say(sayLate, timeIn(o.language, due, now))
	}
	if o.repeat != nil && len(o.nextFirings(now, 2)) == 1 {
		note += o.language.Say(sayLastOne)
	}
	return note
}
