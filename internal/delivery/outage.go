package delivery

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/state"
)

const (
	// longestBackOff is just under half an hour, so that the second of two ticks 15 minutes apart tries again.
	longestBackOff = 29 * time.Minute
	// longestRetryAfter caps the wait that a server may ask for.
	longestRetryAfter = time.Hour
	// quickRetries is how many failed rounds are followed by no pause.
	quickRetries = 2
	// failuresPerProbe makes about three probes a day during a long outage.
	failuresPerProbe = 16
)

// outage is what is remembered of a destination for as long as it fails.
type outage struct {
	Error    string    `json:"error"`
	Failures int       `json:"failures"` // rounds in a row
	RetryAt  time.Time `json:"retry_at"`
	// Probes counts the times that a later message was tried in vain. See round.probe.
	Probes int `json:"detours,omitempty"`
	// OnlyRefuses is true if the destination answers, and turns down particular messages.
	OnlyRefuses bool `json:"only_refuses,omitempty"`
	// Partial is true if only some of the destination's recipients fail. A new message then goes out at once.
	Partial bool `json:"partial,omitempty"`
	// Told is true once a run has failed because of this outage.
	Told bool `json:"told,omitempty"`
	// NewestID is that of the newest message that was waiting. When all up to it have gone, the outage is forgotten.
	NewestID int `json:"newest_id"`
}

// holdsBack reports whether it is too early to try these messages. A time that lies further ahead than any that is
// ever set comes from a clock that was wrong.
func (o outage) holdsBack(pending []Message, now time.Time) bool {
	if o.OnlyRefuses && slices.ContainsFunc(pending, func(m Message) bool { return m.Refusals == 0 }) {
		return false
	}
	if o.Partial && slices.ContainsFunc(pending, func(m Message) bool { return m.ID > o.NewestID }) {
		return false
	}
	return now.Before(o.RetryAt) && o.RetryAt.Sub(now) <= longestRetryAfter
}

// allowsProbe is true from the third failed round on, for two probes at once and then seldom, because each is one more
// request to a destination that is probably down.
func (o outage) allowsProbe() bool {
	return o.Failures >= quickRetries && o.Probes < 2+o.Failures/failuresPerProbe
}

// after returns the outage after one more failed round.
func (o outage) after(failure error, newestID int, now time.Time) outage {
	o.Error, o.OnlyRefuses, o.NewestID = failure.Error(), errors.As(failure, new(sender.RefusedError)), newestID
	o.Failures++
	var pause time.Duration
	if doublings := o.Failures - quickRetries - 1; doublings >= 0 {
		pause = min(time.Minute<<min(doublings, 10), longestBackOff)
	}
	limit, isLimit := errors.AsType[sender.RateLimitError](failure)
	o.RetryAt = now.Add(max(pause, min(limit.Wait, longestRetryAfter)))
	o.Told = o.Told || !isLimit || o.Failures > quickRetries // a rate limit or two are part of ordinary service
	return o
}

// Digest names a destination, in any of its spellings, without showing who it is.
func Digest(to adapters.Delivery) string { return digest(fmt.Sprint(sender.Canonical(to))) }

func (q Queue) outageRecord(to adapters.Delivery) state.Record[outage] {
	return state.Record[outage]{File: q.file("outages", Digest(to)+".json")}
}

// loadOutage returns the outage that concerns a destination's oldest message, or the zero value.
func (q Queue) loadOutage(to adapters.Delivery, oldest Message) outage {
	o, _ := q.outageRecord(to).Load() // a damaged record only costs one early attempt
	if oldest.ID > o.NewestID {
		return outage{}
	}
	return o
}

// saveOutage does what it can. If nothing can be written, the next round just tries sooner.
func (q Queue) saveOutage(to adapters.Delivery, o outage) {
	record := q.outageRecord(to)
	if record.SaveInWorkspace(o) == nil {
		return
	}
	// A count in a spare folder may be lost, so the pause goes straight to its longest.
	if longest := q.now().Add(longestBackOff); o.Failures >= quickRetries && o.RetryAt.Before(longest) {
		o.RetryAt = longest
	}
	_ = record.SaveSpare(o)
}

// ownerLeft is the error of an alert for an owner who once had a channel.
const ownerLeft = "the owner's channel is no longer confirmed; run `reconcile alerts CHANNEL`, or give `alert:` a channel"

// explain gives each message whose destination is down, or unknown, the reason for that.
func (q Queue) explain(messages []Message) {
	owner, outages := q.loadOwner(), map[adapters.Delivery]outage{}
	for i, m := range messages {
		to, known := owner.resolve(m.Delivery)
		if !known {
			if m.Kind == KindAlert && owner.known != nil {
				messages[i].Error = ownerLeft
			}
			continue
		}
		key := sender.Canonical(to)
		if _, loaded := outages[key]; !loaded {
			outages[key] = q.loadOutage(to, m)
		}
		if o := outages[key]; o.Error != "" && !o.OnlyRefuses {
			messages[i].Error = o.Error
		}
	}
}

// Trouble says why some waiting messages need attention, or is "" if they do not. A message may wait for a day, which
// is longer than any quiet window.
func Trouble(waiting []Message, now time.Time) string {
	undelivered := text.Count(len(waiting), "message") + " undelivered"
	if i := slices.IndexFunc(waiting, func(m Message) bool { return m.Error != "" }); i >= 0 {
		return undelivered + ": " + waiting[i].Error
	}
	for _, m := range waiting {
		if now.Sub(m.Queued) > text.Day {
			return undelivered + ", the oldest for more than a day"
		}
		if m.Queued.Sub(now) > text.Day {
			return undelivered + ", since a time when the clock was ahead"
		}
	}
	return ""
}
