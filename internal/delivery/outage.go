package delivery

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery/sender"
)

const (
	// longestBackOff is just under half an hour, so that the second of two ticks 15 minutes apart tries again.
	longestBackOff = 29 * time.Minute
	// longestRetryAfter caps the wait that a server may ask for.
	longestRetryAfter = time.Hour
)

// outage is what is remembered of a destination for as long as it fails.
type outage struct {
	Error    string    `json:"error"`
	Failures int       `json:"failures"` // passes in a row
	RetryAt  time.Time `json:"retry_at"`
	// OnlyRefuses is true if the destination answers, and turns down particular messages.
	OnlyRefuses bool `json:"only_refuses,omitempty"`
	// Told is true once a run has failed because of this outage.
	Told bool `json:"told,omitempty"`
	// NewestID is that of the newest message that was waiting. When all up to it have gone, the outage is forgotten.
	NewestID int `json:"newest_id"`
}

// outageOf returns the file for a destination, in the folder that holds its messages.
func outageOf(f folder, to adapters.Delivery) safefile.Store[outage] {
	return safefile.Store[outage]{Path: filepath.Join(f.path, "outages", digest(fmt.Sprint(sender.Canonical(to)))+".json")}
}

// loadOutage returns the outage that concerns a destination's oldest message, or the zero value.
func loadOutage(oldest Message, to adapters.Delivery) outage {
	o, err := outageOf(folderOf(oldest), to).Load()
	if err != nil || oldest.ID > o.NewestID { // a damaged record only costs one early attempt
		return outage{}
	}
	return o
}

// holdsBack reports whether it is too early to try these messages. A time that lies further ahead than any that is
// ever set comes from a clock that was wrong.
func (o outage) holdsBack(pending []Message, now time.Time) bool {
	if o.OnlyRefuses && slices.ContainsFunc(pending, func(m Message) bool { return m.Refusals == 0 }) {
		return false
	}
	return now.Before(o.RetryAt) && o.RetryAt.Sub(now) <= longestRetryAfter
}

// after returns the outage after one more failed pass. The first two are followed by no pause, and then it doubles.
func (o outage) after(failure error, now time.Time) outage {
	o.Error, o.OnlyRefuses = failure.Error(), errors.As(failure, new(sender.RefusedError))
	o.Failures++
	var pause time.Duration
	if o.Failures > 2 {
		pause = min(time.Minute<<min(o.Failures-3, 10), longestBackOff)
	}
	if limit, limited := errors.AsType[sender.RateLimitError](failure); limited {
		pause = max(pause, min(limit.Wait, longestRetryAfter))
	}
	o.RetryAt = now.Add(pause)
	return o
}

// ownerLeft is the error of an alert for an owner who once had a channel.
const ownerLeft = "the owner's channel is no longer confirmed; run `remind setup confirm`, or give `alert:` a channel"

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
			outages[key] = loadOutage(m, to)
		}
		if o := outages[key]; o.Error != "" && !o.OnlyRefuses {
			messages[i].Error = o.Error
		}
	}
}
