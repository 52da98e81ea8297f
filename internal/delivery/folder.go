package delivery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// folder holds messages, one file each:
//
//	waiting/000012.1a2b3c4d5e6f7a8b.0.json    the id, a digest of the key, and the bytes already accepted
//	sent/…                                    the latest that were delivered
//	….damaged                                 those that could not be read
//
// Progress is recorded by renaming a file, which works on a full disk too. So a message that went out is not sent
// again for want of room, and a damaged file costs no other message.
type folder struct {
	path    string
	firstID int
}

const waitingFolder = "waiting"

// keptSent is how many delivered messages are remembered, beside all those of the last day.
const keptSent = 200

// entry is the name of a message's file, taken apart.
type entry struct {
	path     string
	id       int
	digest   string
	accepted int
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

func fileName(m Message) string {
	return fmt.Sprintf("%06d.%s.%d.json", m.ID, digest(m.Key), m.accepted)
}

func (f folder) waiting() string { return filepath.Join(f.path, waitingFolder) }

func (f folder) sent() string { return filepath.Join(f.path, "sent") }

// list returns the messages' files in a subfolder, oldest first.
func list(path string) ([]entry, error) {
	files, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the queue of messages is damaged: %w", err)
	}
	var entries []entry
	for _, file := range files {
		parts := strings.Split(file.Name(), ".")
		if len(parts) != 4 || parts[3] != "json" {
			continue
		}
		id, idErr := text.ParseCount(parts[0])
		accepted, acceptedErr := text.ParseCount(parts[2])
		if idErr == nil && acceptedErr == nil {
			entries = append(entries, entry{filepath.Join(path, file.Name()), id, parts[1], accepted})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.id - b.id })
	return entries, nil
}

// read returns the messages in a subfolder. Its error names those that are damaged.
func read(path string) ([]Message, error) {
	entries, err := list(path)
	problems := []error{err}
	var messages []Message
	for _, e := range entries {
		m, err := safefile.Store[Message]{Path: e.path}.Load()
		m.ID, m.file, m.accepted = e.id, e.path, e.accepted
		switch {
		case err != nil:
			problems = append(problems, unreadable{fmt.Errorf("%s: %w", m.Name(), err), e.path})
		case m.Kind != "":
			messages = append(messages, m)
		case safefile.Exists(e.path): // or else another process has just delivered it
			problems = append(problems, unreadable{fmt.Errorf("%s: %s is damaged: it holds no message", m.Name(), e.path), e.path})
		}
	}
	return messages, errors.Join(problems...)
}

// modified is the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// locked runs work while no other process changes the folder.
func (f folder) locked(ctx context.Context, work func() error) error {
	unlock, err := safefile.Lock(context.WithoutCancel(ctx), filepath.Join(f.path, "lock"), safefile.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// add stores the messages whose key is new. A key counts as new again if its message was delivered longer ago than
// repeatAfter; with 0 it never does.
func (f folder) add(ctx context.Context, now time.Time, repeatAfter time.Duration, messages ...Message) error {
	return f.locked(ctx, func() error {
		waiting, waitingErr := list(f.waiting())
		sent, sentErr := list(f.sent())
		// The folder for sent messages is made now, since there may be no room for it later.
		if err := errors.Join(waitingErr, sentErr, os.MkdirAll(f.sent(), 0o700)); err != nil {
			return err
		}
		lastID, known := f.firstID-1, map[string]bool{}
		for _, e := range waiting {
			lastID, known[e.digest] = max(lastID, e.id), true
		}
		for _, e := range sent {
			lastID = max(lastID, e.id)
			if repeatAfter == 0 || clock.IsRecent(modified(e.path), now, repeatAfter) {
				known[e.digest] = true
			}
		}
		for _, m := range messages {
			if m.Key != "" && known[digest(m.Key)] {
				continue
			}
			lastID = max(lastID+1, m.ID) // a message from an earlier release keeps its id, if that is free
			m.ID, known[digest(m.Key)] = lastID, true
			if err := f.write(m); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f folder) write(m Message) error {
	if m.Delivered.IsZero() {
		return safefile.Store[Message]{Path: filepath.Join(f.waiting(), fileName(m))}.Save(m)
	}
	path := filepath.Join(f.sent(), fileName(m))
	return errors.Join(safefile.Store[Message]{Path: path}.Save(m), os.Chtimes(path, m.Delivered, m.Delivered))
}

// folderOf returns the folder that holds a message.
func folderOf(m Message) folder { return folder{path: filepath.Dir(filepath.Dir(m.file))} }

// update changes a waiting message, and reports whether it did. It does not if the message has left the queue
// meanwhile, or if change, which sees the message as it is now, returns false.
func update(ctx context.Context, m Message, change func(*Message) bool) (changed bool, err error) {
	err = folderOf(m).locked(ctx, func() error {
		store := safefile.Store[Message]{Path: m.file}
		current, err := store.Load()
		if err != nil || current.Kind == "" || !change(&current) {
			return err
		}
		err = store.Save(current)
		changed = err == nil
		return err
	})
	return changed, err
}

// advance records that the destination has accepted some more bytes of a message.
func advance(ctx context.Context, m *Message, bytes int) error {
	return folderOf(*m).locked(ctx, func() error {
		old := m.file
		m.accepted += bytes
		m.file = filepath.Join(filepath.Dir(old), fileName(*m))
		return safefile.Rename(old, m.file)
	})
}

// finish takes a delivered message out of the queue.
func finish(ctx context.Context, m Message, now time.Time) error {
	f := folderOf(m)
	return f.locked(ctx, func() error {
		record := filepath.Join(f.sent(), filepath.Base(m.file))
		if safefile.Move(m.file, record) != nil {
			return remove(m.file) // it is better forgotten than sent again
		}
		_ = os.Chtimes(record, now, now) // without this, the record only shows the wrong time
		return nil
	})
}

func remove(path string) error {
	if err := safefile.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// prune forgets old delivered messages.
func (f folder) prune(now time.Time) {
	sent, _ := list(f.sent()) // a record too many does no harm
	for _, e := range sent[:max(0, len(sent)-keptSent)] {
		if !clock.IsRecent(modified(e.path), now, text.Day) {
			_ = os.Remove(e.path)
		}
	}
}

// checkWritable fails if a delivered message could not be taken out of the folder, as on a read-only disk. Sending it
// would then send it again at every pass. An empty file needs no room, so a full disk passes.
func checkWritable(path string) error {
	probe, err := os.CreateTemp(path, ".probe-*")
	if err != nil {
		return fmt.Errorf("the queue of messages cannot be changed, so nothing is sent from it: %w", err)
	}
	return errors.Join(probe.Close(), safefile.Remove(probe.Name()))
}
