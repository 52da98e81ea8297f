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

	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// syncPatience is how long a file may stay incomplete before that is worth a warning: two polls.
const syncPatience = 10 * time.Minute

// letter is a whole message in the inbox.
type letter struct {
	message
	path    string
	written time.Time
}

// inbox is what lies in pending/, less what is not Pulse's.
type inbox struct {
	letters    []letter
	incomplete map[string]time.Time // by file name: when it was first seen so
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
			in.warnings = append(in.warnings, fmt.Sprintf("⚠ %s in the inbox is a symlink, and is not followed.", shown(name, 120)))
			continue
		}
		var m message
		data, err := safefile.Read(path, messageLimit)
		if err == nil {
			m, err = parseMessage(name, data)
		}
		if err == nil {
			in.letters = append(in.letters, letter{m, path, dateOf(m.CreatedAt)})
		} else if !errors.Is(err, errOtherType) && !errors.Is(err, fs.ErrNotExist) {
			in.wait(p, entry, err)
		}
	}
	// In the order of writing, so that a teammate's latest answer is the one that stays.
	slices.SortStableFunc(in.letters, func(a, b letter) int { return a.written.Compare(b.written) })
	return in, nil
}

// wait gives sync time to finish a file.
func (in *inbox) wait(p *Pulse, entry fs.DirEntry, why error) {
	since, known := p.state.Incomplete[entry.Name()]
	if !known {
		since = p.now().UTC().Truncate(time.Second)
	}
	in.incomplete[entry.Name()] = since
	info, err := entry.Info()
	if p.now().Sub(since) >= syncPatience || err == nil && time.Since(info.ModTime()) > time.Hour || errors.Is(why, safefile.ErrTooLarge) {
		in.warnings = append(in.warnings, "⚠ A file in the inbox cannot be read, and stays there: "+shown(strings.Join(errs.Messages(why), "; "), 500))
	}
}

func (p *Pulse) remembers(in inbox) bool {
	return maps.EqualFunc(p.state.Incomplete, in.incomplete, time.Time.Equal)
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
	result, messages := cli.Result{Warnings: in.warnings, BareWarnings: true}, []message{}
	listed := map[string]bool{}
	for _, l := range in.letters {
		if listed[l.key()] || p.isHandled(l.key()) {
			continue
		}
		heading := fmt.Sprintf("Question %s from %s%s:", shown(l.RequestID, 200), shown(l.From, 40), projectNote(l.ProjectID))
		if l.Type == typeResponse {
			heading = fmt.Sprintf("Answer from %s%s, for the next poll:", shown(l.From, 40), projectNote(l.ProjectID))
		}
		listed[l.key()], messages, result.Details = true, append(messages, l.message), append(result.Details, heading, quoted(l.Task+l.Result))
	}
	if result.Summary = text.Count(len(messages), "message") + " waiting."; len(in.incomplete) > 0 {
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
	return " (project: " + shown(slug, 100) + ")"
}
