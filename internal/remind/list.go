package remind

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
)

// Listing is what waits for the owner.
type Listing struct {
	Requests []owner.Request // the open ones first, by urgency
	Waiting  []delivery.Message
	Sent     []delivery.Message
}

// List returns the open requests and the waiting messages. With all, it adds closed requests and delivered messages.
// What could be read comes with an error too.
func (b Backlog) List(ctx context.Context, all bool) (Listing, error) {
	list, requestsErr := owner.Requests(b.Dir).Load()
	external, sourceErr := b.Source.Read(ctx)
	waiting, queueErr := delivery.Waiting(b.Dir)
	listing := Listing{Requests: list.Open(external...), Waiting: waiting}
	if all {
		listing.Requests = append(listing.Requests, slices.DeleteFunc(list.Requests, isOpen)...)
		listing.Sent = delivery.Sent(b.Dir)
	}
	return listing, errors.Join(b.Dir.Require(), requestsErr, sourceErr, queueErr)
}

func isOpen(r owner.Request) bool { return r.Status == owner.Open }

// Discard gives up on a message that its sender will not take.
func (b Backlog) Discard(ctx context.Context, id string) error {
	if err := b.Dir.Require(); err != nil || b.DryRun {
		return err
	}
	found, err := delivery.Queue{Dir: b.Dir, Clock: clock.Clock{Fixed: b.Now}}.Discard(ctx, id)
	if err == nil && !found {
		return fmt.Errorf("there is no unsent message %q; see `remind list`", id)
	}
	return err
}
