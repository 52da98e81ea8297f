package delivery

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
)

// The queue is the folder agent-state/queue, with one file for each message:
//
//	waiting/000012.1a2b3c4d5e6f7a8b.json    the id, and a digest of the key
//	sent/…                                  the latest that were delivered, under the same name
//	….damaged                               those that could not be read
//
// A message counts as delivered once its name is in sent, even if a crash or a read-only disk has left it in waiting.
const (
	waitingFolder = "waiting"
	sentFolder    = "sent"
)

// keptSent is how many delivered messages are remembered, beside all those of the last day.
const keptSent = 200

// entry is the name of a message's file, taken apart.
type entry struct {
	name      string
	id        int
	keyDigest string
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

func (q Queue) file(name ...string) state.File { return state.FileAt(q.Dir, "queue").Join(name...) }

func (q Queue) record(folder, name string) state.Record[Message] {
	return state.Record[Message]{File: q.file(folder, name)}
}

// locked runs work while no other process changes the queue. It does so even if this process is being stopped.
func (q Queue) locked(ctx context.Context, work func() error) error {
	unlock, err := q.file("lock").Lock(context.WithoutCancel(ctx), safefile.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// list returns the messages' files in a folder, oldest first.
func (q Queue) list(folder string) (entries []entry, err error) {
	names, err := q.file(folder).List()
	if err != nil {
		err = fmt.Errorf("the queue of messages is damaged: %w", err)
	}
	for _, name := range names {
		parts := strings.Split(name, ".")
		if id, idErr := text.ParseCount(parts[0]); idErr == nil && len(parts) >= 3 && filepath.Ext(name) == ".json" {
			entries = append(entries, entry{name, id, parts[1]})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.id - b.id })
	return entries, err
}

// read returns the message in a file. found is false if it cannot be read, or is no longer in that folder.
func (q Queue) read(folder string, e entry) (m Message, found bool, err error) {
	return q.readIn(q.file(), folder, e)
}

// readIn is read for a caller that has the queue's folder at hand.
func (q Queue) readIn(queue state.File, folder string, e entry) (m Message, found bool, err error) {
	if folder == waitingFolder && queue.Join(sentFolder, e.name).Exists() {
		return m, false, nil
	}
	record := state.Record[Message]{File: queue.Join(folder, e.name)}
	m, found, err = record.Find()
	m.ID, m.entry = e.id, e
	if err == nil && found && m.Kind == "" {
		err = fmt.Errorf("%s is damaged: it holds no message", record.Path())
	}
	if err != nil {
		return m, false, damagedError{fmt.Errorf("%s: %w", m.Name(), err), q.file(folder, e.name), q.file(e.name + damagedEnding)}
	}
	return withOldName(m, folder, record.Path()), found, nil
}

// readAll returns the messages in a folder, oldest first, and an error for each file that cannot be read.
func (q Queue) readAll(folder string) (messages []Message, problems []error) {
	entries, err := q.list(folder)
	if err != nil {
		problems = append(problems, err)
	}
	queue := q.file().ForScan()
	messages = slices.Grow(messages, len(entries))
	for _, e := range entries {
		if m, found, err := q.readIn(queue, folder, e); found {
			messages = append(messages, m)
		} else if err != nil {
			problems = append(problems, err)
		}
	}
	return messages, problems
}

// reload returns those of the messages that still wait, as they are now.
func (q Queue) reload(messages []Message) (current []Message) {
	queue := q.file().ForScan()
	for _, old := range messages {
		if m, found, _ := q.readIn(queue, waitingFolder, old.entry); found {
			current = append(current, m)
		}
	}
	return current
}

// saveFunc is one of the ways in which a state.Record is saved.
type saveFunc func(state.Record[Message], Message) error

// insert stores the messages whose key is new. A key counts as new again if its message was delivered longer ago than
// repeatAfter; with 0 it never does.
func (q Queue) insert(ctx context.Context, save saveFunc, repeatAfter time.Duration, messages []Message) error {
	return q.locked(ctx, func() error {
		// A folder that cannot be listed must not stop a new message. Its id may then be taken, but its name is not.
		waiting, _ := q.list(waitingFolder)
		sent, _ := q.list(sentFolder)
		lastID, byKey := 0, map[string]entry{}
		for _, e := range slices.Concat(sent, waiting) {
			lastID, byKey[e.keyDigest] = max(lastID, e.id), e
		}
		for _, m := range messages {
			keyDigest := digest(cmp.Or(m.Key, rand.Text()))
			if earlier, known := byKey[keyDigest]; known && !q.mayRepeat(earlier, m, repeatAfter) {
				continue
			}
			lastID = max(lastID+1, m.ID) // a message from an earlier release keeps its id, if that is free
			e, folder := entry{fmt.Sprintf("%06d.%s.json", lastID, keyDigest), lastID, keyDigest}, waitingFolder
			if !m.Delivered.IsZero() {
				folder = sentFolder
			}
			if err := save(q.record(folder, e.name), m); err != nil {
				return err
			}
			byKey[keyDigest] = e
		}
		return nil
	})
}

// mayRepeat reports whether a message may follow an earlier one with its key. While that one still waits, there is no
// point in adding the very same words.
func (q Queue) mayRepeat(earlier entry, m Message, after time.Duration) bool {
	if after == 0 {
		return false
	}
	if sent, wasSent, _ := q.read(sentFolder, earlier); wasSent {
		return !clock.IsRecent(sent.Delivered, q.now(), after)
	}
	waiting, isWaiting, _ := q.read(waitingFolder, earlier)
	return isWaiting && waiting.Text != m.Text && !clock.IsRecent(waiting.Queued, q.now(), after)
}

// update changes a waiting message, and reports whether the change is stored. It is not if the message has left the
// queue meanwhile, or if change, which sees the message as it is now, returns false.
func (q Queue) update(ctx context.Context, m Message, change func(*Message) bool) (stored bool, err error) {
	err = q.locked(ctx, func() error {
		current, found, err := q.read(waitingFolder, m.entry)
		if found && change(&current) {
			stored, err = q.record(waitingFolder, m.entry.name).Save(current)
		}
		return err
	})
	return stored, err
}

// markDelivered takes messages out of the queue. Either of its two steps is enough to keep one from being sent again.
func (q Queue) markDelivered(ctx context.Context, messages ...Message) error {
	return q.locked(ctx, func() error {
		var problems []error
		for _, m := range messages {
			m.Delivered = q.now()
			kept, _ := q.record(sentFolder, m.entry.name).Save(m)
			if err := q.file(waitingFolder, m.entry.name).Remove(); !kept {
				problems = append(problems, err)
			}
		}
		return errors.Join(problems...)
	})
}

// drop deletes a waiting message that is not to be sent.
func (q Queue) drop(ctx context.Context, e entry) error {
	return q.locked(ctx, q.file(waitingFolder, e.name).Remove)
}

// prune forgets old delivered messages.
func (q Queue) prune() {
	sent, _ := q.list(sentFolder) // a record too many does no harm
	for _, e := range sent[:max(0, len(sent)-keptSent)] {
		if m, _, _ := q.read(sentFolder, e); clock.IsRecent(m.Delivered, q.now(), text.Day) {
			return
		}
		if q.file(waitingFolder, e.name).Remove() == nil { // or else it would be sent again
			_ = q.file(sentFolder, e.name).Remove()
		}
	}
}
