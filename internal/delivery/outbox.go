package delivery

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// A longer retry_after is left to a later tick.
const longestPause = 30 * time.Second

// Message is a job's output that its sender has not yet accepted whole.
type Message struct {
	ID  int    `json:"id"`
	Job string `json:"job"`
	adapters.Delivery
	Text      string    `json:"text"`   // what remains to be sent
	Queued    time.Time `json:"queued"` // when its run started
	NotBefore time.Time `json:"not_before,omitzero"`
	Error     string    `json:"error,omitempty"` // of the last attempt
}

// Queue is the content of the outbox.
type Queue struct {
	Issued   int       `json:"issued"`
	Messages []Message `json:"messages"`
}

// Outbox is the store of the queue.
func Outbox(dir workspace.Dir) safefile.Store[Queue] {
	return safefile.Store[Queue]{Path: dir.State("outbox.json")}
}

// Enqueue keeps a job's output until Flush has sent it.
func Enqueue(ctx context.Context, job adapters.Job, message string, started time.Time) error {
	return Outbox(workspace.Dir(job.Workspace)).Update(ctx, func(q *Queue) error {
		q.Issued++
		q.Messages = append(q.Messages, Message{
			ID: q.Issued, Job: job.Key, Delivery: job.Delivery, Text: message, Queued: started.UTC(),
		})
		return nil
	})
}

// Discard takes messages out of the outbox, and says how many. It calls before with each one first.
func Discard(ctx context.Context, dir workspace.Dir, which func(Message) bool, before func(Message) error) (count int, err error) {
	err = Outbox(dir).Update(ctx, func(q *Queue) error {
		for _, m := range q.Messages {
			if which(m) {
				if err := before(m); err != nil {
					return err
				}
				count++
			}
		}
		q.Messages = slices.DeleteFunc(q.Messages, which)
		return nil
	})
	return count, err
}

// Flush sends what may go now, in order. It returns what still waits; a message whose sender failed has an Error.
func Flush(ctx context.Context, dir workspace.Dir, now func() time.Time) ([]Message, error) {
	queue, err := Outbox(dir).Load()
	if err != nil || len(queue.Messages) == 0 {
		return nil, err
	}
	unlock, err := safefile.Lock(ctx, dir.State("sending.lock"), safefile.LockWait)
	if errors.Is(err, safefile.ErrLocked) {
		return queue.Messages, nil
	} else if err != nil {
		return nil, err
	}
	defer unlock()
	queue, err = Outbox(dir).Load()
	if err != nil {
		return nil, err
	}
	f := flusher{dir: dir, now: now, channels: sender.Recorded(dir), known: owner.KnownRoute(dir), stalled: map[adapters.Delivery]string{}}
	f.route, _ = owner.CurrentRoute(dir) // remind and heartbeat report a broken profile
	for _, message := range queue.Messages {
		if err := f.deliver(ctx, message); err != nil {
			return nil, err
		}
	}
	queue, err = Outbox(dir).Load()
	return queue.Messages, err
}

type flusher struct {
	dir      workspace.Dir
	now      func() time.Time
	channels sender.Channels
	route    *workspace.Route // where the owner may be sent messages
	known    *workspace.Route // where the owner sleeps, even if not
	// stalled destinations get nothing more in this pass, which keeps their messages in order.
	stalled map[adapters.Delivery]string
}

// deliver's error is about the outbox. A sender's failure is stored with the message.
func (f *flusher) deliver(ctx context.Context, m Message) error {
	to := m.Delivery
	if to.Owner {
		if f.route == nil {
			return nil
		}
		to = f.route.Delivery
	}
	if why, stalled := f.stalled[to]; stalled {
		m.Error = why
		return f.store(ctx, m)
	}
	if f.now().Before(m.NotBefore) {
		f.stalled[to] = m.Error
		return nil
	}
	channel, err := f.channels.Open(to.Channel)
	if err != nil {
		m.Error = err.Error()
		return f.store(ctx, m)
	}
	for m.Text != "" && !f.isQuiet(to) {
		err := retry.Do(ctx, 3, func(int) (wait time.Duration, err error) {
			if f.isQuiet(to) {
				return retry.Stop, nil
			}
			part, rest := channel.Cut(m.Text)
			err = channel.Send(ctx, to, part)
			if err == nil {
				m.Text = rest
			}
			if limit, limited := errors.AsType[sender.RateLimitError](err); limited && limit.Wait <= longestPause {
				return limit.Wait, err
			}
			return retry.Stop, err
		})
		if err != nil {
			m.Error, m.NotBefore = err.Error(), time.Time{}
			if !errors.As(err, new(sender.RefusedError)) {
				f.stalled[to] = m.Error
			}
			if limit, limited := errors.AsType[sender.RateLimitError](err); limited {
				m.NotBefore = f.now().Add(limit.Wait).UTC()
			}
			return f.store(ctx, m)
		}
		m.Error = ""
		if err := f.store(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// isQuiet is asked before every attempt, since a retry can run into the window.
func (f *flusher) isQuiet(to adapters.Delivery) bool {
	chat := func(destination string) string { return strings.TrimPrefix(destination, to.Channel+":") }
	return f.known != nil && to.Channel == f.known.Channel && chat(to.To) == chat(f.known.To) && f.known.IsQuiet(f.now())
}

func (f *flusher) store(ctx context.Context, m Message) error {
	return Outbox(f.dir).Update(context.WithoutCancel(ctx), func(q *Queue) error {
		if i := slices.IndexFunc(q.Messages, func(other Message) bool { return other.ID == m.ID }); i >= 0 {
			q.Messages[i] = m
		}
		q.Messages = slices.DeleteFunc(q.Messages, func(m Message) bool { return m.Text == "" })
		return nil
	})
}
