package pulse

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// logEntry is a teammate's question, with the reply that was written to it.
type logEntry struct {
	At        string `json:"at"`
	From      string `json:"from_handle"`
	RequestID string `json:"request_id"`
	Project   string `json:"project,omitempty"`
	Question  string `json:"question"` // empty if an earlier release wrote the reply
	shared.Answer
	Sent bool `json:"sent"`
}

// Log shows the latest questions from teammates and the replies, oldest first. A limit of 0 shows all that are kept.
func (p *Pulse) Log(limit int) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	if limit < 0 {
		return cli.Result{}, errors.New("--limit: must not be negative")
	}
	sent, sentErr := p.readLog("done")
	kept, keptErr := p.readLog("outbox")
	entries := slices.Concat(sent, kept)
	slices.SortStableFunc(entries, func(a, b logEntry) int { return project.DateOf(a.At).Compare(project.DateOf(b.At)) })
	result := cli.Result{Summary: text.Count(len(entries), "question") + " answered."}
	if len(kept) > 0 {
		result.Summary += fmt.Sprintf(" Replies not sent yet: %d.", len(kept))
	}
	if limit > 0 && len(entries) > limit {
		entries = entries[len(entries)-limit:]
		result.Summary += fmt.Sprintf(" These are the last %d; `--limit 0` shows all.", limit)
	}
	for _, e := range entries {
		verb := "Sent"
		if !e.Sent {
			verb = "Not sent yet"
		}
		result.Details = append(result.Details,
			fmt.Sprintf("%s, request %s: %s asked%s:", safeLine(e.At, 40), safeLine(e.RequestID, 200), safeLine(e.From, 40), projectNote(e.Project)),
			safeQuote(cmp.Or(e.Question, "(see jobs/completed)")),
			fmt.Sprintf("%s (%s):", verb, e.Status), safeQuote(strings.TrimSpace(e.Result)), "")
	}
	result.Data = struct {
		Entries []logEntry `json:"entries"`
	}{cli.List(entries)}
	return result, errors.Join(sentErr, keptErr)
}

// readLog reads the replies in one of the private folders. The other marks there are not JSON.
func (p *Pulse) readLog(folder string) (entries []logEntry, err error) {
	files, err := listFolder(p.private(folder))
	for _, file := range files {
		path := p.private(folder, file.Name())
		if strings.HasPrefix(file.Name(), ".") || filepath.Ext(path) == ".tmp" {
			continue
		}
		data, readErr := safefile.ReadOptional(path, safefile.StoreLimit)
		if readErr != nil || !strings.HasPrefix(string(data), "{") {
			err = errors.Join(err, readErr)
			continue
		}
		r, loadErr := safefile.Store[reply]{Path: path}.Load()
		if loadErr != nil || r.Broadcast {
			err = errors.Join(err, loadErr)
			continue
		}
		m, parseErr := parseMessage(path, []byte(r.Content))
		if parseErr != nil {
			err = errors.Join(err, parseErr)
			continue
		}
		entries = append(entries, logEntry{
			At: m.CreatedAt, From: r.To, RequestID: m.RequestID, Project: cmp.Or(r.Project, m.ProjectID),
			Question: r.Question, Answer: m.Answer, Sent: folder == "done",
		})
	}
	return entries, err
}
