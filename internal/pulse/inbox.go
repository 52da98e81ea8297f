package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
)

// syncGrace is how long a file may stay incomplete before that is worth a warning: two polls.
const syncGrace = 10 * time.Minute

// Inbox is what waits for a poll or for the owner.
type Inbox struct {
	Messages []Message `json:"messages"` // oldest first
	Drafts   []Draft   `json:"drafts"`
	// Incomplete counts the files that cannot be read as a message yet.
	Incomplete int      `json:"-"`
	Warnings   []string `json:"-"`

	firstSeen map[string]time.Time // by name, for each file that is not whole
}

// Inbox returns the questions and answers that have not been handled, and the drafts.
func (p *Pulse) Inbox(ctx context.Context) (Inbox, error) {
	s, err := p.read(ctx)
	if err != nil {
		return Inbox{}, err
	}
	in, err := p.readInbox()
	if err := cmp.Or(err, s.loadFolded()); err != nil {
		return Inbox{}, err
	}
	in.Messages = cli.List(slices.DeleteFunc(withoutCopies(in.Messages), s.isHandled))
	in.Drafts = cli.List(slices.DeleteFunc(p.drafts(), p.isExpired))
	if p.rootErr != nil { // an empty inbox then says nothing about the teammates
		in.Warnings = append(in.Warnings, "⚠ "+p.rootErr.Error())
	}
	return in, nil
}

// readInbox reads pending/, and leaves out the files that belong to other programs.
func (p *Pulse) readInbox() (Inbox, error) {
	entries, err := os.ReadDir(p.pending())
	if err != nil {
		return Inbox{}, fmt.Errorf("cannot read the inbox: %w", err)
	}
	in := Inbox{firstSeen: map[string]time.Time{}}
	for _, entry := range entries {
		if !isYAML(entry.Name()) || entry.IsDir() {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			in.Warnings = append(in.Warnings, fmt.Sprintf("⚠ %s in the inbox is a symlink, and is not followed.", safeLine(entry.Name(), 120)))
			continue
		}
		m, err := readMessage(filepath.Join(p.pending(), entry.Name()))
		if errors.Is(err, errOtherType) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		syncIsOver := err != nil && p.noteIncomplete(in, entry)
		if err == nil || syncIsOver && errors.Is(err, errMayBeCut) {
			in.Messages = append(in.Messages, m)
			continue
		}
		in.Incomplete++
		if syncIsOver || errors.Is(err, safefile.ErrTooLarge) {
			in.Warnings = append(in.Warnings, "⚠ A file in the inbox cannot be read, and stays there: "+safeError(err))
		}
	}
	sortByDate(in.Messages)
	return in, nil
}

// noteIncomplete records a file that is not whole, and reports whether it has been so for longer than a sync takes.
func (p *Pulse) noteIncomplete(in Inbox, entry fs.DirEntry) bool {
	since, known := p.state.Incomplete[entry.Name()]
	if !known || clock.InFuture(since, p.now()) {
		since = p.now().UTC().Truncate(time.Second)
	}
	in.firstSeen[entry.Name()] = since
	info, err := entry.Info()
	return p.now().Sub(since) >= syncGrace || err == nil && time.Since(info.ModTime()) > time.Hour
}

func readMessage(path string) (Message, error) {
	data, err := safefile.Read(path, messageLimit)
	if err != nil {
		return Message{}, err
	}
	m, err := parseMessage(filepath.Base(path), data)
	m.path = path
	return m, err
}

// readMessages returns the messages of a folder that can be read, oldest first.
func readMessages(folder string) (messages []Message) {
	entries, _ := listFolder(folder)
	for _, entry := range entries {
		if !isYAML(entry.Name()) || !entry.Type().IsRegular() {
			continue
		}
		if m, err := readMessage(filepath.Join(folder, entry.Name())); err == nil || errors.Is(err, errMayBeCut) {
			messages = append(messages, m)
		}
	}
	sortByDate(messages)
	return messages
}

// sortByDate puts the oldest first, so that a teammate's latest answer replaces the earlier ones.
func sortByDate(messages []Message) {
	slices.SortStableFunc(messages, func(a, b Message) int { return a.written().Compare(b.written()) })
}

// withoutCopies keeps the first copy of each message.
func withoutCopies(messages []Message) []Message {
	seen := map[string]bool{}
	return slices.DeleteFunc(messages, func(m Message) bool {
		isCopy := seen[m.key()]
		seen[m.key()] = true
		return isCopy
	})
}
