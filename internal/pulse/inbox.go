package pulse

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// syncGrace is how long a file may stay incomplete before that is worth a warning: two polls.
const syncGrace = 10 * time.Minute

// inboxMessage is a complete message, with the file in the inbox that it came from.
type inboxMessage struct {
	message
	path    string
	written time.Time
}

// inbox is the content of pending/. Files that belong to other programs are left out.
type inbox struct {
	messages   []inboxMessage
	incomplete map[string]time.Time // by file name: when it was first found unreadable
	warnings   []string
}

func (p *Pulse) readInbox() (inbox, error) {
	entries, err := os.ReadDir(p.pending())
	if err != nil {
		return inbox{}, fmt.Errorf("cannot read the inbox: %w", err)
	}
	in := inbox{incomplete: map[string]time.Time{}}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(p.pending(), entry.Name())
		if !isYAML(name) || entry.IsDir() {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			in.warnings = append(in.warnings, fmt.Sprintf("⚠ %s in the inbox is a symlink, and is not followed.", safeLine(name, 120)))
			continue
		}
		var m message
		data, err := safefile.Read(path, messageLimit)
		if err == nil {
			m, err = parseMessage(name, data)
		}
		if err == nil {
			in.messages = append(in.messages, inboxMessage{m, path, dateOf(m.CreatedAt)})
		} else if !errors.Is(err, errOtherType) && !errors.Is(err, fs.ErrNotExist) {
			p.noteIncomplete(&in, entry, err)
		}
	}
	// Oldest first, so that a teammate's latest answer overwrites the earlier ones.
	slices.SortStableFunc(in.messages, func(a, b inboxMessage) int { return a.written.Compare(b.written) })
	return in, nil
}

// noteIncomplete records a file that cannot be read. OneDrive may still be syncing it, so there is a warning only
// once it has been unreadable for a while, or if it is too large.
func (p *Pulse) noteIncomplete(in *inbox, entry fs.DirEntry, cause error) {
	since, known := p.state.Incomplete[entry.Name()]
	if !known || clock.InFuture(since, p.now()) {
		since = p.now().UTC().Truncate(time.Second)
	}
	in.incomplete[entry.Name()] = since
	info, err := entry.Info()
	if p.now().Sub(since) >= syncGrace || err == nil && time.Since(info.ModTime()) > time.Hour || errors.Is(cause, safefile.ErrTooLarge) {
		in.warnings = append(in.warnings, "⚠ A file in the inbox cannot be read, and stays there: "+safeLine(strings.Join(errs.Messages(cause), "; "), 500))
	}
}

// incompleteChanged reports whether the unreadable files differ from those in the saved state.
func (p *Pulse) incompleteChanged(in inbox) bool {
	return !maps.EqualFunc(p.state.Incomplete, in.incomplete, time.Time.Equal)
}

// Inbox shows the messages that wait.
func (p *Pulse) Inbox() (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	in, err := p.readInbox()
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: in.warnings, BareWarnings: true}
	messages := []message{}
	listed := map[string]bool{}
	for _, m := range in.messages {
		if listed[m.key()] || p.isHandled(m.key()) {
			continue
		}
		heading := fmt.Sprintf("Question %s from %s%s:", safeLine(m.RequestID, 200), safeLine(m.From, 40), projectNote(m.ProjectID))
		if m.Type == typeResponse {
			heading = fmt.Sprintf("Answer from %s%s, for the next poll:", safeLine(m.From, 40), projectNote(m.ProjectID))
		}
		listed[m.key()] = true
		messages = append(messages, m.message)
		result.Details = append(result.Details, heading, safeQuote(m.Task+m.Result))
	}
	result.Summary = text.Count(len(messages), "message") + " waiting."
	if len(in.incomplete) > 0 {
		result.Summary += " " + text.Count(len(in.incomplete), "file") + " incomplete."
	}
	result.Data = struct {
		Messages []message `json:"messages"`
	}{messages}
	return result, nil
}

func projectNote(slug string) string {
	if slug == "" {
		return ""
	}
	return " (project: " + safeLine(slug, 100) + ")"
}
