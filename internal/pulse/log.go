package pulse

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// Log is the latest questions from teammates with their replies, oldest first.
type Log struct {
	Entries []LogEntry `json:"entries"`
	// Total and Unsent count all the replies that are kept, also those beyond the limit.
	Total  int `json:"-"`
	Unsent int `json:"-"`
}

// LogEntry is a teammate's question, with the reply that was written to it.
type LogEntry struct {
	At        string `json:"at"`
	From      string `json:"from_handle"`
	RequestID string `json:"request_id"`
	Project   string `json:"project,omitempty"`
	Question  string `json:"question"` // empty if an earlier release wrote the reply
	shared.Answer
	Sent bool `json:"sent"`
}

// Log returns the last entries, or with a limit of 0 all that are kept. Those that can be read come with an error too.
func (p *Pulse) Log(limit int) (Log, error) {
	if limit < 0 {
		return Log{}, errors.New("--limit: must not be negative")
	}
	if err := p.requireSetup(); err != nil {
		return Log{}, err
	}
	sent, sentErr := p.readLog("done")
	unsent, unsentErr := p.readLog("outbox")
	entries := slices.Concat(sent, unsent)
	slices.SortStableFunc(entries, func(a, b LogEntry) int { return project.DateOf(a.At).Compare(project.DateOf(b.At)) })
	log := Log{Entries: cli.List(entries), Total: len(entries), Unsent: len(unsent)}
	if limit > 0 {
		log.Entries = log.Entries[max(0, len(entries)-limit):]
	}
	return log, errors.Join(sentErr, unsentErr)
}

// readLog reads the replies in one of the private folders. The other marks there are not JSON.
func (p *Pulse) readLog(folder string) (entries []LogEntry, err error) {
	files, err := listFolder(p.private(folder))
	for _, file := range files {
		name := file.Name()
		data, readErr := safefile.ReadOptional(p.private(folder, name), safefile.StoreLimit)
		if name[0] == '.' || filepath.Ext(name) == ".tmp" || readErr == nil && !bytes.HasPrefix(data, []byte("{")) {
			continue
		}
		out, m, readErr := readOutgoing(fileAt[outgoing](p, p.private(folder, name)))
		err = errors.Join(err, readErr)
		if readErr == nil && m.Type == typeResponse {
			entries = append(entries, LogEntry{
				At: m.CreatedAt, From: out.To, RequestID: m.RequestID, Project: cmp.Or(out.Project, m.ProjectID),
				Question: out.Question, Answer: m.Answer, Sent: folder == "done",
			})
		}
	}
	return entries, err
}
