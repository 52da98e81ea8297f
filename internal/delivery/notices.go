// Package delivery keeps messages until they have been delivered, and holds them back during the quiet window.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// NoReply is the output that both hosts deliver to nobody.
const NoReply = "NO_REPLY"

const (
	keptHandedNotices = 200
	longestNotice     = 12_000 // characters
	largestBatch      = 32 << 10
)

// Notice is something that the owner should read.
type Notice struct {
	// ID makes storing a notice repeatable: a runner that crashed before its own commit will store it again.
	ID       string    `json:"id"`
	Source   string    `json:"source"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	HandedAt time.Time `json:"handed_at,omitzero"`
	HandedBy string    `json:"handed_by,omitempty"` // the job whose output carried it
}

// NoticeBoard holds the notices that wait, and the latest that were handed to a host.
type NoticeBoard struct {
	Waiting []Notice             `json:"waiting"`
	Handed  []Notice             `json:"handed,omitempty"`
	Warned  map[string]time.Time `json:"warned,omitempty"`
}

// Notices is the store of the board.
func Notices(dir workspace.Dir) safefile.Store[NoticeBoard] {
	return safefile.Store[NoticeBoard]{Path: dir.State("notices.json")}
}

func (b *NoticeBoard) post(notices []Notice, now time.Time) {
	known := map[string]bool{}
	for _, notice := range slices.Concat(b.Waiting, b.Handed) {
		known[notice.ID] = true
	}
	for _, notice := range notices {
		if !known[notice.ID] {
			notice.Text, notice.At, known[notice.ID] = text.Shorten(notice.Text, longestNotice), stamp(now), true
			b.Waiting = append(b.Waiting, notice)
		}
	}
}

// warn posts a warning unless it still waits, or was posted or told within a day.
func (b *NoticeBoard) warn(source, warning string, now time.Time) {
	id := fmt.Sprintf("warning-%08x", crc32.ChecksumIEEE([]byte(source+warning)))
	if now.Sub(b.Warned[id]).Abs() < text.Day || slices.ContainsFunc(b.Waiting, func(n Notice) bool { return n.ID == id }) {
		return
	}
	b.Waiting = append(b.Waiting, Notice{ID: id, Source: source, Text: text.Shorten(warning, longestNotice), At: stamp(now)})
	if b.Warned == nil {
		b.Warned = map[string]time.Time{}
	}
	maps.DeleteFunc(b.Warned, func(_ string, at time.Time) bool { return now.Sub(at) >= text.Day })
	b.Warned[id] = stamp(now)
}

// Batch is as many waiting notices as fit one message, oldest first.
func (b *NoticeBoard) Batch() []Notice {
	size := 0
	for i, notice := range b.Waiting {
		if size += len(notice.Text); i > 0 && size > largestBatch {
			return b.Waiting[:i]
		}
	}
	return b.Waiting
}

// Take returns the next batch, which stays waiting until the caller has printed it and calls handed. Until then, or
// until the process ends, no other runner can take it. If another is at it now, the batch is empty.
func Take(ctx context.Context, dir workspace.Dir, now time.Time) (batch []Notice, handed func() error, err error) {
	if board, err := Notices(dir).Load(); err != nil || len(board.Waiting) == 0 {
		return nil, nil, err
	}
	unlock, err := safefile.Lock(ctx, dir.State("hand-over.lock"), 5*time.Second)
	if errors.Is(err, safefile.ErrLocked) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	board, err := Notices(dir).Load()
	if err != nil {
		unlock()
		return nil, nil, err
	}
	batch = board.Batch()
	return batch, func() error {
		defer unlock()
		return Notices(dir).Update(context.WithoutCancel(ctx), func(b *NoticeBoard) error {
			b.markHanded(batch, now)
			return nil
		})
	}, nil
}

func (b *NoticeBoard) markHanded(batch []Notice, now time.Time) {
	taken := map[string]bool{}
	b.Handed = b.Handed[max(0, len(b.Handed)-max(0, keptHandedNotices-len(batch))):]
	for _, notice := range batch {
		notice.HandedAt, notice.HandedBy, taken[notice.ID] = stamp(now), os.Getenv(workspace.EnvJob), true
		b.Handed = append(b.Handed, notice)
		if _, isWarning := b.Warned[notice.ID]; isWarning {
			b.Warned[notice.ID] = stamp(now)
		}
	}
	b.Waiting = slices.DeleteFunc(b.Waiting, func(n Notice) bool { return taken[n.ID] })
}

// Recall puts back the notices that a run of a job printed, when its output is known to have gone nowhere.
func Recall(ctx context.Context, dir workspace.Dir, job string, started time.Time) error {
	return Notices(dir).Update(ctx, func(b *NoticeBoard) error {
		var lost []Notice
		b.Handed = slices.DeleteFunc(b.Handed, func(n Notice) bool {
			if n.HandedBy != job || n.HandedAt.Before(stamp(started)) {
				return false
			}
			lost = append(lost, Notice{ID: n.ID, Source: n.Source, Text: n.Text, At: n.At})
			return true
		})
		b.Waiting = append(lost, b.Waiting...)
		return nil
	})
}

// Reaches reports whether what this process prints will arrive by the route. It does not when the profile has
// changed and the job has not been applied since.
func Reaches(route workspace.Route) bool {
	installed := os.Getenv(workspace.EnvRoute)
	return installed == "" || installed == route.Fingerprint()
}

// Render writes notices as the owner reads them.
func Render(notices []Notice) string {
	texts := make([]string, len(notices))
	for i, notice := range notices {
		texts[i] = notice.Text
	}
	return text.Inert(strings.Join(texts, "\n\n"))
}

func stamp(now time.Time) time.Time { return now.UTC().Truncate(time.Second) }
