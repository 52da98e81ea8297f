package obligation

import (
	"cmp"
	"fmt"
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
		if !repeats {
			d.after = cmp.Or(r.After, now)
			d.maxFires = cmp.Or(r.Times, 1)
			d.onceByDefault = r.Times == 0
		}
		return d
	}
	causeGone := d.setSubject(r)
	switch {
	case r.Subject == sentence.AboutSprint && repeats:
		// A sprint with nothing to report today may have something tomorrow.
	case causeGone != "" && repeats && d.expires.IsZero():
		// A repeated nudge goes on until its cause is gone.
		d.expiresIf = causeGone
	case r.Once && !r.Repeat.IsZero():
		d.maxFires = cmp.Or(r.Times, 1)
	case r.Once:
		// A single event is told once, and is waited for up to a week.
		d.repeat = schedule.Repeat{}
		d.cooldown = time.Hour
		d.maxFires = cmp.Or(r.Times, 1)
		d.expires = cmp.Or(d.expires, schedule.Add(later(now, r.After), 7*text.Day))
	}
	return d
}

// setSubject fills in what is watched. For a nudge, it returns the predicate that holds once the cause is gone.
func (d *draft) setSubject(r sentence.Request) (causeGone string) {
	const noTickets = "result_count == 0"
	switch {
	case r.Subject == sentence.AboutPullRequest:
		d.pr = r.PR
		d.prState = r.PRState
		d.untilState = r.Negated
		if r.Negated {
			return prQueries[r.PRState].is
		}
		return ""
	case r.Subject == sentence.AboutSprint:
		d.jql = "assignee = currentUser() AND sprint in openSprints() AND status = " + jqlText(r.Status)
		d.name = slug("sprint " + r.Status + " nudge")
		d.message = "{count} sprint tickets are in " + r.Status + "."
		if r.Status == "To Do" {
			d.name = "sprint-unstarted-nudge"
			d.message = "{count} sprint tickets still in To Do. Consider swarming them."
		}
		return noTickets
	case !r.Negated:
		d.ticket = r.Ticket
		d.status = r.Status
		return ""
	}
	d.jql = fmt.Sprintf("key = %s AND status != %s", r.Ticket, jqlText(r.Status))
	if r.Once {
		d.name = slug("watch " + r.Ticket + " not " + r.Status)
		d.message = r.Ticket + " is no longer " + r.Status + "."
		return ""
	}
	d.name = slug("check " + r.Ticket + " " + r.Status)
	d.message = r.Ticket + " is still not " + r.Status + "."
	return noTickets
}
