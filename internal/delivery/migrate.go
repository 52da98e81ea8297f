package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// Earlier releases kept messages in two files. The first command that changes the queue moves them into it.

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

// readOldFiles returns the messages in the two files, and the paths of those that could be read.
func (q Queue) readOldFiles() (messages []Message, paths []string, err error) {
	outboxPath, noticesPath := q.Dir.State("outbox.json"), q.Dir.State("notices.json")
	outbox, outboxErr := safefile.Store[oldOutbox]{Path: outboxPath}.Load()
	if outboxErr != nil {
		outboxErr = unreadable{outboxErr, outboxPath}
	} else if safefile.Exists(outboxPath) {
		paths = append(paths, outboxPath)
		for _, old := range outbox.Messages {
			messages = append(messages, Message{
				ID: old.ID, Kind: KindOutput, Key: fmt.Sprintf("outbox/%d/%d", old.ID, old.Queued.Unix()), Job: old.Job,
				Delivery: old.Delivery, Text: old.Text, Queued: old.Queued, Error: old.Error,
			})
		}
	}
	notices, noticesErr := safefile.Store[oldNotices]{Path: noticesPath}.Load()
	if noticesErr != nil {
		noticesErr = unreadable{noticesErr, noticesPath}
	} else if safefile.Exists(noticesPath) {
		paths = append(paths, noticesPath)
		// A warning that waits again has the id of one that was handed over, so the waiting ones go first.
		for i, old := range slices.Concat(notices.Waiting, notices.Handed) {
			messages = append(messages, Message{
				ID: outbox.Issued + 1 + i, Kind: KindNotice, Key: old.ID, Source: old.Source, Job: old.HandedBy,
				Text: old.Text, Queued: old.At, Delivered: old.HandedAt,
			})
		}
	}
	return messages, paths, errors.Join(outboxErr, noticesErr)
}

// migrate can be interrupted and repeated, because every message has a key and the old files go last. The error names
// a file that is damaged.
func (q Queue) migrate(ctx context.Context) error {
	messages, paths, damage := q.readOldFiles()
	if len(paths) == 0 {
		return damage
	}
	if err := q.main().add(ctx, q.now(), 0, messages...); err != nil {
		return errors.Join(damage, err)
	}
	for _, path := range paths {
		damage = errors.Join(damage, remove(path))
	}
	return damage
}
