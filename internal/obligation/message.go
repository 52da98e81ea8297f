package obligation

import (
	"cmp"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/schedule"
)

// lateAfter is how long after its time a reminder says that it is late. Checks are usually 15 minutes apart.
const lateAfter = 30 * time.Minute

// wording returns an obligation's message in a language, with its placeholders not yet filled, and the owner's own words
// in it. A store holds its messages in English, since other agents read it and the owner may change language. One that
// is just what its entry's meaning renders is rendered again in the language. Any other is the owner's.
func wording(o *store.Obligation, l language.Language) (message, own string) {
	taskKey := strings.TrimPrefix(o.DedupKey, watch.HandoffKeyPrefix)
	switch stored := o.Action.Message; {
	case o.Watch.Wrote(stored):
		return o.Watch.Message(l), o.Watch.Text
	case stored == watch.HandoffMessage(taskKey, language.English):
		return watch.HandoffMessage(taskKey, l), ""
	default:
		return watch.Reminder(cmp.Or(stored, o.Name), l), stored
	}
}

// message is what a fire says.
func (p *pass) message(o *store.Obligation, seen condition.Observation) string {
	message, _ := wording(o, p.language)
	return seen.Fill(message, o.Watch.Reword(o.Condition, p.language), p.language)
}

// ownTextNote quotes the owner's words in the notice of a watch's end, unless a fire has shown them already.
func ownTextNote(o *store.Obligation, l language.Language) string {
	_, own := wording(o, l)
	own = text.OneLine(predicate.Elide(strings.NewReplacer(condition.About, "", condition.Found, "").Replace(own)))
	if own == "" || own == o.Name || o.FiredCount > 0 || !o.Condition.HasQuery() {
		return ""
	}
	return l.Say(sayOwnText, own)
}

// timingNote is what a fire adds to its message: that a reminder is late, and that a series is over.
func timingNote(o *store.Obligation, now time.Time, l language.Language) (note string) {
	due := o.DueTime(now)
	switch _, count := o.DueSlot(now); {
	case !o.IsReminder() || due.IsZero():
	case count > 1:
		note = l.Say(sayMissed, timeIn(l, due, now), text.Count(count-1, "other"), count-1)
	case now.Sub(due) > lateAfter:
		note = l.Say(sayLate, timeIn(l, due, now))
	}
	if o.Repeat != nil && len(o.NextFirings(now, 2)) == 1 {
		note += l.Say(sayLastOne)
	}
	return note
}

// timeIn writes a time for a notice. Only English has names for days and months.
func timeIn(l language.Language, t, now time.Time) string {
	if l == language.English {
		return english.InWords(t, now)
	}
	return schedule.Show(t, t.Location())
}
