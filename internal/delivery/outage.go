package delivery

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
)

const (
	// longestBackOff is just under half an hour, so that the second of two ticks 15 minutes apart tries again.
	longestBackOff = 29 * time.Minute
	// longestRetryAfter caps the wait that a server may ask for.
	longestRetryAfter = time.Hour
	// manyFailures is enough to reach the longest back-off.
	manyFailures = 10
	// failuresPerDetour makes about three detours a day during a long outage.
	failuresPerDetour = 16
)

// outage is what is remembered of a destination for as long as it fails.
type outage struct {
	Error    string    `json:"error"`
	Failures int       `json:"failures"` // passes in a row
	RetryAt  time.Time `json:"retry_at"`
	// Detours counts the times that a later message was tried in vain. See pass.detour.
	Detours int `json:"detours,omitempty"`
	// OnlyRefuses is true if the destination answers, and turns down particular messages.
	OnlyRefuses bool `json:"only_refuses,omitempty"`
	// Told is true once a run has failed because of this outage.
	Told bool `json:"told,omitempty"`
	// NewestID is that of the newest message that was waiting. When all up to it have gone, the outage is forgotten.
	NewestID int `json:"newest_id"`
}

// Digest names a destination, in any of its spellings, without showing who it is.
func Digest(to adapters.Delivery) string { return digest(fmt.Sprint(sender.Canonical(to))) }

// destination has the files about one destination. They are in the folder that holds its oldest message.
type destination struct {
	oldest Message
	lock   string
	outage safefile.Store[outage]
	// hold stands in for an outage that there was no room to save. It is empty, and its modification time is RetryAt.
	hold string
}

func destinationOf(oldest Message, to adapters.Delivery) destination {
	path, name := folderOf(oldest).path, Digest(to)
	return destination{
		oldest: oldest,
		lock:   filepath.Join(path, name+".lock"),
		outage: safefile.Store[outage]{Path: filepath.Join(path, "outages", name+".json")},
		hold:   filepath.Join(path, name+".hold"),
	}
}

// loadOutage returns the outage that concerns the oldest message, or the zero value.
func (d destination) loadOutage() outage {
	o, err := d.outage.Load()
	if err != nil || d.oldest.ID > o.NewestID { // a damaged record only costs one early attempt
		o = outage{}
	}
	if retryAt := modified(d.hold); !retryAt.IsZero() && !retryAt.Before(d.oldest.Queued) {
		// The failures could not be counted, so the next one brings the longest pause.
		reason := cmp.Or(o.Error, "sending failed, and there was no room to record why")
		return outage{Error: reason, Failures: manyFailures, Detours: manyFailures, RetryAt: retryAt, Told: true}
	}
	return o
}

// saveOutage does what it can. If nothing can be written, the next pass just tries sooner.
func (d destination) saveOutage(o outage) {
	if d.outage.Save(o) == nil {
		_ = remove(d.hold)
	} else if os.WriteFile(d.hold, nil, 0o600) == nil {
		_ = os.Chtimes(d.hold, o.RetryAt, o.RetryAt)
	}
}

func (d destination) endOutage() error { return errors.Join(remove(d.outage.Path), remove(d.hold)) }

// holdsBack reports whether it is too early to try these messages. A time that lies further ahead than any that is
// ever set comes from a clock that was wrong.
func (o outage) holdsBack(pending []Message, now time.Time) bool {
	if o.OnlyRefuses && slices.ContainsFunc(pending, func(m Message) bool { return m.Refusals == 0 }) {
		return false
	}
	return now.Before(o.RetryAt) && o.RetryAt.Sub(now) <= longestRetryAfter
}

// allowsDetour is true from the third failed pass on, for two detours at once and then seldom, because each is one more
// request to a destination that is probably down.
func (o outage) allowsDetour() bool {
	return o.Failures >= 2 && o.Detours < 2+o.Failures/failuresPerDetour
}

// after returns the outage after one more failed pass. The first two are followed by no pause, and then it doubles.
func (o outage) after(failure error, now time.Time) outage {
	o.Error, o.OnlyRefuses = failure.Error(), errors.As(failure, new(sender.RefusedError))
	o.Failures++
	var pause time.Duration
	if o.Failures > 2 {
		pause = min(time.Minute<<min(o.Failures-3, manyFailures), longestBackOff)
	}
	if limit, limited := errors.AsType[sender.RateLimitError](failure); limited {
		pause = max(pause, min(limit.Wait, longestRetryAfter))
	}
	o.RetryAt = now.Add(pause)
	return o
}

// ownerLeft is the error of an alert for an owner who once had a channel.
const ownerLeft = "the owner's channel is no longer confirmed; run `reconcile alerts CHANNEL`, or give `alert:` a channel"

// explain gives each message whose destination is down, or unknown, the reason for that.
func (q Queue) explain(messages []Message) {
	owner, outages := q.loadOwner(), map[adapters.Delivery]outage{}
	for i, m := range messages {
		to, known := owner.resolve(m.Delivery)
		if !known && m.Kind == KindAlert && owner.known != nil {
			messages[i].Error = ownerLeft
		}
		if !known || m.file == "" {
			continue
		}
		key := sender.Canonical(to)
		if _, loaded := outages[key]; !loaded {
			outages[key] = destinationOf(m, to).loadOutage()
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
