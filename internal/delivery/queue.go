package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Queue keeps the messages of a workspace, and sends them.
type Queue struct {
	Dir   workspace.Dir
	Clock clock.Clock
	// Senders is called only when there is something to send. If it is nil, the channels of the last apply serve.
	Senders func() Senders
	// Reword returns what a held nudge should say now: its old text if that cannot be learnt, and "" if its cause has
	// gone. If it is nil, every nudge goes out as it is.
	Reword func(ctx context.Context, cause Cause, old string) string
	// Impatient tries even a destination that is being left alone after failures. It is for a person at a terminal.
	Impatient bool
}

func (q Queue) now() time.Time { return q.Clock.Now().UTC().Truncate(time.Second) }

// Waiting returns the messages that have not been delivered, oldest first, each with the reason if an attempt has
// failed. Beside an error, it returns all that could be read. It writes nothing.
func Waiting(dir workspace.Dir) ([]Message, error) {
	q := Queue{Dir: dir}
	messages, problems := q.readAll(waitingFolder)
	old := q.readOldFiles()
	messages = append(messages, old.waiting...)
	if len(messages) > 0 {
		q.explain(messages)
	}
	return messages, errors.Join(append(problems, old.problems...)...)
}

// load returns the waiting messages to a caller that is about to change them.
func (q Queue) load(ctx context.Context) (messages []Message, problems []error) {
	oldProblems := q.migrate(ctx)
	messages, problems = q.readAll(waitingFolder)
	return messages, append(oldProblems, problems...)
}

// Sent returns the latest messages that were delivered, oldest first.
func Sent(dir workspace.Dir) []Message {
	q := Queue{Dir: dir}
	sent, _ := q.readAll(sentFolder) // a damaged record of a delivered message loses nothing
	return append(q.readOldFiles().sent, sent...)
}

// SentSince returns the messages that have been delivered since an earlier call of Sent.
func SentSince(dir workspace.Dir, earlier []Message) []Message {
	known := map[int]bool{}
	for _, m := range earlier {
		known[m.ID] = true
	}
	return slices.DeleteFunc(Sent(dir), func(m Message) bool { return known[m.ID] })
}

// Add stores messages in the workspace, where they survive a restart, or fails. It is for a caller that can produce
// them again later.
func (q Queue) Add(ctx context.Context, messages ...Message) error { return q.add(ctx, 0, messages) }

func (q Queue) add(ctx context.Context, repeatAfter time.Duration, messages []Message) error {
	q.migrate(ctx) // so that older messages come first; Flush reports its problems
	return q.insert(ctx, state.Record[Message].SaveInWorkspace, repeatAfter, messages)
}

// keep is add with a spare folder to fall back on. If that served, it returns true together with the error.
func (q Queue) keep(ctx context.Context, repeatAfter time.Duration, messages ...Message) (kept bool, err error) {
	if err := q.add(ctx, repeatAfter, messages); err != nil {
		kept = q.insert(ctx, state.Record[Message].SaveSpare, repeatAfter, messages) == nil
		return kept, fmt.Errorf("cannot keep a message in the workspace: %w", err)
	}
	return true, nil
}

// Post queues a message for the next Flush. If there is nowhere to keep it, Post sends it at once. It reports whether
// the message is safe either way; there may be an error even then.
func (q Queue) Post(ctx context.Context, m Message) (safe bool, err error) {
	m.Queued = q.now()
	kept, err := q.keep(ctx, 0, m)
	if kept {
		return true, err
	}
	sendErr := errors.New("nothing may be sent to the owner now")
	if to, ok := q.loadOwner().routeNow(m, q.now()); ok {
		sendErr = q.senders().Send(ctx, to, m.Text)
	}
	if sendErr != nil { // the error is then the only place where the text survives
		return false, fmt.Errorf("%w; nor could it be sent: %w. It said:\n%s", err, sendErr, m.Text)
	}
	return true, err
}

// Discard gives up on the waiting message with this name, even if it is damaged. It reports whether there was one.
func (q Queue) Discard(ctx context.Context, name string) (found bool, err error) {
	q.migrate(ctx) // a message that cannot be moved is then not found
	entries, _ := q.list(waitingFolder)
	for _, e := range entries {
		if (Message{ID: e.id}).Name() == name {
			return true, q.drop(ctx, e)
		}
	}
	return false, nil
}

// Withdraw drops the output of a job that still waits, because the job is about to say the same afresh.
func (q Queue) Withdraw(ctx context.Context, job string) (err error) {
	messages, _ := q.load(ctx) // Flush reports damage
	for _, m := range messages {
		// Output with a key comes from an earlier release, which put notices into the text itself.
		if m.Kind == KindOutput && m.Job == job && m.Key == "" {
			err = errors.Join(err, q.drop(ctx, m.entry))
		}
	}
	return err
}

// Rename gives the waiting messages of one job to another, by key.
func (q Queue) Rename(ctx context.Context, from, to string) (err error) {
	messages, _ := q.load(ctx) // Flush reports damage
	for _, m := range messages {
		if m.Job == from {
			_, updateErr := q.update(ctx, m, func(current *Message) bool {
				current.Job = to
				return true
			})
			err = errors.Join(err, updateErr)
		}
	}
	return err
}
