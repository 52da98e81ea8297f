package obligation

import (
	"cmp"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

// draftOfSentence decides what a sentence means as an obligation: its query, how often it fires and when it ends.
func draftOfSentence(r sentence.Request, now time.Time) draft {
	var d draft
	d.setTimes(r, now)
	repeats := !d.repeat.IsZero()
	if r.Subject == sentence.AboutText {
		d.message = "Reminder: " + r.Text
		// Who asks to be reminded every 2 hours needs no reminder this minute.
		if r.Cadence != 0 && r.After.IsZero() {
			d.after = now.Add(r.Cadence)
		}
		if !repeats {
			d.after = cmp.Or(r.After, now)
			d.maxFires = cmp.Or(r.Times, 1)
			d.onceByDefault = r.Times == 0
		}
		return d
	}
	causeGone := d.setSubject(r)
	switch {
	case r.Watch.Clauses[0].Target.Kind == sentence.Sprint && repeats && r.Cadence == 0:
		// At a time of day it is a standing report, and a sprint with nothing to report today may have something tomorrow.
	case causeGone != "" && repeats && d.expires.IsZero():
		// A repeated nudge goes on until its cause is gone.
		d.expiresIf = causeGone
	case r.Once:
		// A single event is told once, and is waited for up to a week.
		d.cooldown = time.Hour
		d.maxFires = cmp.Or(r.Times, 1)
		d.expires = cmp.Or(d.expires, schedule.Add(later(now, r.After), 7*text.Day))
	}
	return d
}

// setSubject fills in what is watched. For a nudge, it returns the predicate that holds once the cause is gone.
func (d *draft) setSubject(r sentence.Request) string {
	d.watch = r.Watch
	d.ownText = r.Text
	return causeGone(r.Watch)
}
