package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/workspace"
)

// Senders are the ways in which a workspace can reach people.
type Senders struct {
	Channels sender.Channels
	// Host is the workspace's scheduler, or nil. If it is an adapters.Sender, it serves every channel that is not
	// among the Channels.
	Host adapters.Gateway
}

// Queue keeps the messages of a workspace, and sends them.
type Queue struct {
	Dir   workspace.Dir
	Clock clock.Clock
	// Senders is called only when there is something to send. If it is nil, the channels of the last apply serve.
	Senders func() Senders
	// Reword returns what a held nudge should say now: its old text if that cannot be learnt, and "" if its cause has
	// gone. If it is nil, every nudge goes out as it is.
	Reword func(ctx context.Context, cause Cause, old string) string
	// Impatient tries even a destination that is being left alone after failures.
	// It is for a person at a terminal.
	Impatient bool
	// AlreadyTold makes Post drop its message, whose reader gets the news in another one.
	AlreadyTold bool

	onTimeOnly bool // it publishes during the quiet window
}

// line is an open way to send on one channel.
type line interface {
	adapters.Sender
	// Cut returns as much of a message as one Send takes, and the rest.
	Cut(message string) (part, rest string)
}

// hostLine leaves it to the host to split a long message.
type hostLine struct{ adapters.Sender }

func (hostLine) Cut(message string) (part, rest string) { return message, "" }

func (c Queue) senders() Senders {
	if c.Senders == nil {
		return Senders{Channels: sender.Recorded(c.Dir)}
	}
	return c.Senders()
}

// hostFor returns the host, if it is what sends on a channel. It never stands in for a declared channel that is broken.
func (s Senders) hostFor(channel string) (adapters.Sender, bool) {
	host, ok := s.Host.(adapters.Sender)
	return host, ok && !s.Channels.Has(channel)
}

func (s Senders) open(channel string) (line, error) {
	if host, ok := s.hostFor(channel); ok {
		return hostLine{host}, nil
	}
	return s.Channels.Open(channel)
}

// Send implements adapters.Sender. It sends the message at once, and does not keep it.
func (s Senders) Send(ctx context.Context, to adapters.Delivery, message string) error {
	if host, ok := s.hostFor(to.Channel); ok {
		return host.Send(ctx, to, message)
	}
	return s.Channels.Send(ctx, to, message)
}

// Literal rewrites text that a job is about to print, so that its host delivers it as written.
func (c Queue) Literal(message string) string {
	if host, ok := c.senders().Host.(adapters.Gateway); ok {
		return host.Literal(message)
	}
	return text.Inert(message)
}

// Post queues a message for the next Flush. If there is nowhere to keep it, Post sends it at once. It reports whether
// the message is safe either way; there may be an error even then.
func (c Queue) Post(ctx context.Context, m Message) (safe bool, err error) {
	if c.AlreadyTold {
		return true, nil
	}
	m.Queued = c.now()
	safe, err = c.keep(ctx, 0, m)
	if safe {
		return true, err
	}
	if sendErr := c.sendUnkept(ctx, m); sendErr != nil {
		// The error is now the only place where the text survives.
		return false, fmt.Errorf("%w; nor could it be sent: %w. It said:\n%s", err, sendErr, m.Text)
	}
	return true, err
}

func (c Queue) sendUnkept(ctx context.Context, m Message) error {
	owner := c.loadOwner()
	to, known := owner.resolve(m.Delivery)
	if !known || owner.isQuiet(to, c.Clock.Now()) {
		return errors.New("nothing may be sent to the owner now")
	}
	return c.senders().Send(ctx, to, m.Text)
}

// Flushed says what a Flush achieved.
type Flushed struct {
	Sent    int
	Waiting []Message
	// NewFailures has an error for each destination that has just started to fail. A later Flush does not repeat it.
	NewFailures []error
}

// Flush sends every message that may go now. Each destination gets its messages in order, and is served side by side
// with the others, so that one that hangs holds up none. The error is about the queue itself.
func (c Queue) Flush(ctx context.Context) (Flushed, error) {
	recheckErr := c.recheckNudges(ctx, Message.isAddressed)
	messages, err := c.load(ctx)
	if err != nil {
		var moved error
		moved, err = c.setAside(ctx, err)
		if c.Impatient || c.loadOwner().confirmed == nil { // or else the notices tell of it
			err = errors.Join(err, moved)
		}
		messages, _ = c.stored() // for those notices
	}
	err = errors.Join(err, recheckErr)
	if len(messages) == 0 {
		return Flushed{}, err
	}
	messages, writeErr := c.removable(messages)
	passes := c.byDestination(messages)
	senders := sync.OnceValue(c.senders)
	var group sync.WaitGroup
	for _, p := range passes {
		group.Go(func() {
			defer fault.Recover(&p.queueErr)
			p.run(ctx, func() (line, error) { return senders().open(p.to.Channel) })
		})
	}
	group.Wait()

	var flushed Flushed
	problems := []error{err, writeErr}
	for _, p := range passes {
		flushed.Sent += p.sent
		problems = append(problems, p.queueErr)
		if p.newFailure != nil {
			flushed.NewFailures = append(flushed.NewFailures, p.newFailure)
		}
	}
	if flushed.Sent > 0 {
		for _, f := range c.folders() {
			f.prune(c.now())
		}
	}
	flushed.Waiting, _ = Waiting(c.Dir) // load has reported any damage
	return flushed, errors.Join(problems...)
}

// removable leaves out the messages that could not be taken out of the queue once they were sent.
func (c Queue) removable(messages []Message) ([]Message, error) {
	var problems []error
	for _, f := range c.folders() {
		inFolder := func(m Message) bool { return folderOf(m).path == f.path }
		if !slices.ContainsFunc(messages, inFolder) {
			continue
		}
		if err := checkWritable(f.waiting()); err != nil {
			messages, problems = slices.DeleteFunc(messages, inFolder), append(problems, err)
		}
	}
	return messages, errors.Join(problems...)
}

// byDestination prepares one pass for each destination that has messages to send. In the quiet window, the owner
// gets only those that are on time.
func (c Queue) byDestination(messages []Message) map[adapters.Delivery]*pass {
	owner, now, passes := c.loadOwner(), c.Clock.Now(), map[adapters.Delivery]*pass{}
	for _, m := range messages {
		to, known := owner.resolve(m.Delivery)
		if !known || !m.Printed.IsZero() || owner.isQuiet(to, now) && !IsOnTime(m.Due, now) {
			continue
		}
		key := sender.Canonical(to)
		if passes[key] == nil {
			quietBegan := func() bool { return !owner.isQuiet(to, now) && owner.isQuiet(to, c.Clock.Now()) }
			passes[key] = &pass{courier: c, to: to, quietBegan: quietBegan}
		}
		passes[key].pending = append(passes[key].pending, m)
	}
	return passes
}
