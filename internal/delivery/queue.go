package delivery

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// firstSpareID keeps the ids in the two folders apart.
const firstSpareID = 900_001

func (q Queue) main() folder { return folder{q.Dir.State("queue"), 1} }

// spare returns the spare folder, which it makes only if create is set.
func (q Queue) spare(create bool) (folder, error) {
	path, err := state.Spare(q.Dir, create)
	return folder{filepath.Join(path, "queue"), firstSpareID}, err
}

func (q Queue) folders() []folder {
	if spare, err := q.spare(false); err == nil {
		return []folder{q.main(), spare}
	}
	return []folder{q.main()}
}

func (q Queue) now() time.Time { return q.Clock.Now().UTC().Truncate(time.Second) }

// Waiting returns the messages that have not been delivered, oldest first, each with the reason if an attempt has
// failed. Beside an error, it returns all that could be read. It writes nothing.
func Waiting(dir workspace.Dir) ([]Message, error) {
	q := Queue{Dir: dir}
	messages, err := q.stored()
	old, _, oldErr := q.readOldFiles()
	messages = append(messages, slices.DeleteFunc(old, func(m Message) bool { return !m.Delivered.IsZero() })...)
	if len(messages) > 0 {
		q.explain(messages)
	}
	return messages, errors.Join(err, oldErr)
}

func (q Queue) stored() ([]Message, error) {
	var all []Message
	var problems []error
	for _, f := range q.folders() {
		messages, err := read(f.waiting())
		all, problems = interleave(all, messages), append(problems, err)
	}
	return all, errors.Join(problems...)
}

// interleave joins the messages of two folders by the time of their arrival. Those of one folder keep their order,
// even if the clock was set back between them.
func interleave(a, b []Message) []Message {
	var all []Message
	for len(a) > 0 && len(b) > 0 {
		if arrivedBefore(b[0], a[0]) {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return slices.Concat(all, a, b)
}

// arrivedBefore asks the files about two messages of the same second.
func arrivedBefore(a, b Message) bool {
	if a.Queued.Equal(b.Queued) {
		return modified(a.file).Before(modified(b.file))
	}
	return a.Queued.Before(b.Queued)
}

// load is Waiting for a caller that is about to change messages.
func (q Queue) load(ctx context.Context) ([]Message, error) {
	migrateErr := q.migrate(ctx)
	messages, err := q.stored()
	return messages, errors.Join(migrateErr, err)
}

// Sent returns the latest messages that were delivered, oldest first.
func Sent(dir workspace.Dir) []Message {
	q := Queue{Dir: dir}
	old, _, _ := q.readOldFiles()
	sent := slices.DeleteFunc(old, func(m Message) bool { return m.Delivered.IsZero() })
	for _, f := range q.folders() {
		messages, _ := read(f.sent()) // a damaged record of a delivered message loses nothing
		for _, m := range messages {
			m.Delivered = modified(m.file)
			sent = append(sent, m)
		}
	}
	return sent
}

// SentSince returns the messages that have been delivered since an earlier call of Sent.
func SentSince(dir workspace.Dir, earlier []Message) []Message {
	known := map[int]bool{}
	for _, m := range earlier {
		known[m.ID] = true
	}
	return slices.DeleteFunc(Sent(dir), func(m Message) bool { return known[m.ID] })
}

// Add stores messages in the workspace, or fails.
func (q Queue) Add(ctx context.Context, messages ...Message) error { return q.add(ctx, 0, messages) }

func (q Queue) add(ctx context.Context, repeatAfter time.Duration, messages []Message) error {
	_ = q.migrate(ctx) // so that older messages come first; a failure is reported when they are to be sent
	return q.main().add(ctx, q.now(), repeatAfter, messages...)
}

// keep is add, with the spare folder to fall back on. If that served, it returns true together with the error.
func (q Queue) keep(ctx context.Context, repeatAfter time.Duration, messages ...Message) (kept bool, err error) {
	err = q.add(ctx, repeatAfter, messages)
	if err == nil {
		return true, nil
	}
	spare, spareErr := q.spare(true)
	if spareErr == nil {
		spareErr = spare.add(ctx, q.now(), repeatAfter, messages...)
	}
	return spareErr == nil, fmt.Errorf("cannot keep a message in the workspace: %w", err)
}

// Discard gives up on the waiting message with this name, even if it is damaged. It reports whether there was one.
func (q Queue) Discard(ctx context.Context, name string) (found bool, err error) {
	_ = q.migrate(ctx) // a message that cannot be moved is then not found
	for _, f := range q.folders() {
		entries, _ := list(f.waiting())
		for _, e := range entries {
			if (Message{ID: e.id}).Name() == name {
				return true, f.locked(ctx, func() error { return remove(e.path) })
			}
		}
	}
	return false, nil
}

// Withdraw drops the output of a job that still waits, because the job is about to say the same afresh.
func (q Queue) Withdraw(ctx context.Context, job string) error {
	messages, _ := q.load(ctx) // Flush reports damage
	var problems []error
	for _, m := range messages {
		// Output with a key comes from an earlier release, which put notices into the text itself.
		if m.Kind == KindOutput && m.Job == job && m.Key == "" {
			problems = append(problems, folderOf(m).locked(ctx, func() error { return remove(m.file) }))
		}
	}
	return errors.Join(problems...)
}
