package delivery

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/state"
)

// When one cause breaks many jobs, each is a process of its own. Their alerts are joined here, in the queue, where each
// is safe before anyone waits. Two things hold an alert back, and neither can outlast a minute or a kill:
//
//   - One process gathers: it holds a lock while the jobs that started together with its own come to an end.
//   - A destination that has had an alert about one job gets those about others when that minute is over.

// probeWait outlasts another process's look at whether a lock is held.
const probeWait = 50 * time.Millisecond

func (q Queue) gatheringLock() state.File { return q.file("gathering.lock") }

// Gather calls wait if the job has just queued an alert, and keeps all alerts in the queue meanwhile. wait is given the
// time before which the alert cannot go anyway, which may be zero. The caller has to Flush afterwards.
//
// If another process is gathering, Gather returns at once, and that one sends the alert.
func (q Queue) Gather(ctx context.Context, job string, wait func(heldUntil time.Time)) {
	messages := slices.DeleteFunc(q.justQueued(), func(m Message) bool { return m.Kind != KindAlert || m.Job != job })
	if len(messages) == 0 || q.Impatient {
		return
	}
	owner := q.loadOwner()
	rounds := q.planRounds(owner, messages)
	if len(rounds) == 0 {
		return
	}
	unlock, err := q.gatheringLock().Lock(ctx, probeWait)
	if err != nil {
		return
	}
	defer unlock()
	var heldUntil time.Time
	for _, r := range rounds {
		if q.followsAnother(owner, r) {
			heldUntil = q.now().Truncate(time.Minute).Add(time.Minute)
		}
	}
	wait(heldUntil)
}

// justQueued returns the waiting messages of the last minute, oldest first. It reads no further back.
func (q Queue) justQueued() (messages []Message) {
	entries, _ := q.list(waitingFolder) // Flush reports damage
	queue := q.file().ForScan()
	for _, e := range slices.Backward(entries) {
		if m, found, _ := q.readIn(queue, waitingFolder, e); found && clock.IsRecent(m.Queued, q.now(), time.Minute) {
			messages = append(messages, m)
		} else if found {
			break
		}
	}
	slices.Reverse(messages)
	return messages
}

// holdAlerts takes out of the rounds the alerts that are to wait for others.
func (q Queue) holdAlerts(owner ownerRoutes, rounds map[adapters.Delivery]*round) {
	for to, r := range rounds {
		if q.Impatient || !slices.ContainsFunc(r.pending, isAlert) || !q.gatheringLock().IsLocked() && !q.followsAnother(owner, r) {
			continue
		}
		if r.pending = slices.DeleteFunc(r.pending, isAlert); len(r.pending) == 0 {
			delete(rounds, to)
		}
	}
}

func isAlert(m Message) bool { return m.Kind == KindAlert }

// followsAnother reports whether all of a round's alerts come after one about another job that was queued and delivered
// in this very minute.
func (q Queue) followsAnother(owner ownerRoutes, r *round) bool {
	minute := q.now().Truncate(time.Minute)
	isOfThisMinute := func(m Message) bool { return m.Job != "" && m.Queued.Truncate(time.Minute).Equal(minute) }
	sent, _ := q.list(sentFolder) // the alerts then just go out sooner
	for _, e := range slices.Backward(sent) {
		first, _, _ := q.read(sentFolder, e)
		if !first.Queued.Truncate(time.Minute).Equal(minute) {
			break
		}
		to, _ := owner.resolve(first.Delivery)
		mayGo := func(m Message) bool { return isAlert(m) && (!isOfThisMinute(m) || m.Job == first.Job) }
		if isAlert(first) && isOfThisMinute(first) && Digest(to) == Digest(r.to) {
			return !slices.ContainsFunc(r.pending, mayGo)
		}
	}
	return false
}
