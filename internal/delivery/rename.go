package delivery

import (
	"context"
	"errors"
)

// Rename gives the waiting messages of one job to another, by key.
func (q Queue) Rename(ctx context.Context, from, to string) error {
	messages, _ := q.load(ctx) // Flush reports damage
	var problems []error
	for _, m := range messages {
		if m.Job == from {
			_, err := update(ctx, m, func(current *Message) bool {
				current.Job = to
				return true
			})
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}
