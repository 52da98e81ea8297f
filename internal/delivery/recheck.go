package delivery

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"keeptime/internal/base/fault"
)

// A nudge is a notice that asks the owner to deal with something, its cause. If the quiet window holds a nudge back,
// the cause may be gone by the morning. Whichever job is first to send notices then looks at the cause again, so the
// nudge never waits for the runner that wrote it.

// recheckNudges is given messages that are about to be sent. It looks once at the cause of each nudge that was held,
// and returns the messages with that nudge reworded or left out.
func (q Queue) recheckNudges(ctx context.Context, owner ownerRoutes, messages []Message) ([]Message, error) {
	if q.Reword == nil || owner.isQuiet(q.now()) {
		return messages, nil
	}
	problems, gone := make([]error, len(messages)), make([]bool, len(messages))
	var group errgroup.Group
	group.SetLimit(8) // each may start programs
	for i, m := range messages {
		if m.Cause == nil || !m.Printed.IsZero() || m.Accepted > 0 || len(m.Reached) > 0 {
			continue
		}
		group.Go(func() error {
			defer fault.Recover(&problems[i])
			reworded := q.Reword(ctx, *m.Cause, m.Text)
			if reworded == "" {
				gone[i], problems[i] = true, q.drop(ctx, m.entry)
				return nil
			}
			messages[i].Text = noticeText(reworded)
			_, problems[i] = q.update(ctx, m, func(current *Message) bool {
				current.Cause, current.Text = nil, messages[i].Text
				return true
			})
			return nil
		})
	}
	_ = group.Wait() // the errors are in problems
	var kept []Message
	for i, m := range messages {
		if !gone[i] {
			kept = append(kept, m)
		}
	}
	return kept, errors.Join(problems...)
}
