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
	"keeptime/internal/pulse/project"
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
	unread     int                  // incomplete files that gave no message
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
		if errors.Is(err, errOtherType) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		syncIsOver := err != nil && p.noteIncomplete(&in, entry)
		switch {
		case err == nil || syncIsOver && errors.Is(err, errMayBeCut):
			in.messages = append(in.messages, inboxMessage{m, path, project.DateOf(m.CreatedAt)})
		case syncIsOver || errors.Is(err, safefile.ErrTooLarge):
			in.unread++
			in.warnings = append(in.warnings, "⚠ A file in the inbox cannot be read, and stays there: "+safeLine(strings.Join(errs.Messages(err), "; "), 500))
		default:
			in.unread++
		}
	}
	// Oldest first, so that a teammate's latest answer overwrites the earlier ones.
	slices.SortStableFunc(in.messages, func(a, b inboxMessage) int { return a.written.Compare(b.written) })
	return in, nil
}

// noteIncomplete records a file that is not whole, and reports whether it has been so for longer than a sync takes.
func (p *Pulse) noteIncomplete(in *inbox, entry fs.DirEntry) bool {
	since, known := p.state.Incomplete[entry.Name()]
	if !known || clock.InFuture(since, p.now()) {
		since = p.now().UTC().Truncate(time.Second)
	}
	in.incomplete[entry.Name()] = since
	info, err := entry.Info()
	return p.now().Sub(since) >= syncGrace || err == nil && time.Since(info.ModTime()) > time.Hour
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
	if err := p.loadFolded(); err != nil {
		return cli.Result{}, err
	}
	in, err := p.readInbox()
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: in.warnings, BareWarnings: true}
	if p.rootErr != nil { // an empty inbox then says nothing about the teammates
		result.Warnings = append(result.Warnings, "⚠ "+p.rootErr.Error())
	}
	messages := []message{}
	listed := map[string]bool{}
	for _, m := range in.messages {
		if listed[m.key()] || p.isHandled(m.message) {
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
	drafts, _ := p.drafts()
	for _, d := range drafts {
		if !d.isQuestion() {
			result.Details = append(result.Details, fmt.Sprintf("Question %s from %s:", safeLine(d.ID, 200), safeLine(d.From, 40)), safeQuote(d.Question))
		}
		result.Details = append(result.Details, p.offerDraft(d))
	}
	if len(drafts) > 0 {
		result.Summary += " " + text.Count(len(drafts), "draft") + " to approve."
	}
	if in.unread > 0 {
		result.Summary += " " + text.Count(in.unread, "file") + " incomplete."
	}
	result.Data = struct {
		Messages []message `json:"messages"`
		Drafts   []draft   `json:"drafts"`
	}{messages, cli.List(drafts)}
	return result, nil
}

func projectNote(slug string) string {
	if slug == "" {
		return ""
	}
	return " (project: " + safeLine(slug, 100) + ")"
}
