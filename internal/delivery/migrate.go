package delivery

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
)

// This file has all that the queue knows of earlier formats. The first release kept messages in two files, which the
// first command that changes the queue moves into it. The second kept two fields of a message outside its JSON.

type oldOutbox struct {
	Issued   int `json:"issued"`
	Messages []struct {
		ID  int    `json:"id"`
		Job string `json:"job"`
		adapters.Delivery
		Text   string    `json:"text"`
		Queued time.Time `json:"queued"`
		Error  string    `json:"error"`
	} `json:"messages"`
}

type oldNotices struct {
	Waiting []oldNotice `json:"waiting"`
	Handed  []oldNotice `json:"handed"`
}

type oldNotice struct {
	ID       string    `json:"id"`
	Source   string    `json:"source"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	HandedAt time.Time `json:"handed_at"`
	HandedBy string    `json:"handed_by"`
}

// oldFiles is what the two files hold.
type oldFiles struct {
	waiting, sent []Message
	readable      []state.File
	problems      []error
}

func readOldFile[T any](q Queue, name string, into *oldFiles) T {
	record := state.Record[T]{File: state.FileAt(q.Dir, name)}
	value, found, err := record.Find()
	if err != nil {
		into.problems = append(into.problems, damagedError{err, record.File, state.FileAt(q.Dir, name+damagedEnding)})
	} else if found {
		into.readable = append(into.readable, record.File)
	}
	return value
}

func (q Queue) readOldFiles() (files oldFiles) {
	outbox, notices := readOldFile[oldOutbox](q, "outbox.json", &files), readOldFile[oldNotices](q, "notices.json", &files)
	for _, old := range outbox.Messages {
		files.waiting = append(files.waiting, Message{
			ID: old.ID, Kind: KindOutput, Key: fmt.Sprintf("outbox/%d/%d", old.ID, old.Queued.Unix()), Job: old.Job,
			Delivery: old.Delivery, Text: old.Text, Queued: old.Queued, Error: old.Error,
		})
	}
	for i, old := range slices.Concat(notices.Waiting, notices.Handed) {
		m := Message{
			ID: outbox.Issued + 1 + i, Kind: KindNotice, Key: old.ID, Source: old.Source, Job: old.HandedBy,
			Text: old.Text, Queued: old.At, Delivered: old.HandedAt,
		}
		if m.Delivered.IsZero() {
			files.waiting = append(files.waiting, m)
		} else {
			files.sent = append(files.sent, m)
		}
	}
	return files
}

// migrate can be interrupted and repeated, because every message has a key and the old files go last.
func (q Queue) migrate(ctx context.Context) (problems []error) {
	old := q.readOldFiles()
	if len(old.readable) == 0 {
		return old.problems
	}
	// A warning that waits again has the key of one that was delivered, so the waiting ones go first.
	err := q.insert(ctx, state.Record[Message].SaveInWorkspace, 0, slices.Concat(old.waiting, old.sent))
	for _, file := range old.readable {
		if err == nil {
			err = file.Remove()
		}
	}
	if err != nil {
		return append(old.problems, err)
	}
	return old.problems
}

// withOldName completes a message whose file is named ID.DIGEST.ACCEPTED.json, and was moved to sent at its
// modification time. No new file gets such a name, so these leave the queue by themselves.
func withOldName(m Message, folder, path string) Message {
	parts := strings.Split(m.entry.name, ".")
	if len(parts) != 4 {
		return m
	}
	accepted, _ := text.ParseCount(parts[2])
	m.Accepted = max(m.Accepted, accepted)
	if folder == sentFolder && m.Delivered.IsZero() {
		m.Delivered = m.Queued
		if info, err := os.Stat(path); err == nil {
			m.Delivered = info.ModTime()
		}
	}
	return m
}
