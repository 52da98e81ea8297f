package delivery

import (
	"context"
	"errors"
	"slices"
	"sync"

	"keeptime/internal/base/fault"
)

// A nudge is a notice that asks the owner to deal with something, its cause. If the quiet window holds a nudge back,
// the cause may be gone by the morning. Whichever job is first to send notices then looks at the cause again, so the
// nudge never waits for the runner that wrote it.

// isOwnerQuiet reports whether the owner's quiet window holds now.
func (q Queue) isOwnerQuiet() bool {
	route := q.loadOwner().known
	return route != nil && route.IsQuiet(q.now())
}

// recheckNudges looks once at the cause of each nudge that was held, and rewords the nudge or drops it. It
// leaves those that the caller is not about to send, so that the look is a fresh one.
func (c Queue) recheckNudges(ctx context.Context, aboutToSend func(Message) bool) error {
	if c.Reword == nil {
		return nil
	}
	waiting, _ := c.stored() // sending reports a damaged queue
	held := slices.DeleteFunc(waiting, func(m Message) bool {
		return m.Cause == nil || !m.Printed.IsZero() || m.accepted > 0 || !aboutToSend(m)
	})
	if len(held) == 0 || c.isOwnerQuiet() {
		return nil
	}
	problems := make([]error, len(held))
	var group sync.WaitGroup
	for i, m := range held {
		group.Go(func() {
			defer fault.Recover(&problems[i])
			problems[i] = c.recheck(ctx, m)
		})
	}
	group.Wait()
	return errors.Join(problems...)
}

func (c Queue) recheck(ctx context.Context, m Message) error {
	reworded := c.Reword(ctx, *m.Cause, m.Text)
	if reworded == "" {
		return folderOf(m).locked(ctx, func() error { return remove(m.file) })
	}
	_, err := update(ctx, m, func(m *Message) bool {
		m.Cause = nil
		m.Text = noticeText(reworded)
		return true
	})
	return err
}
