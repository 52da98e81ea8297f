package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
)

// EndRequest names an obligation to finish or to cancel. To cancel, Which may also be "all".
type EndRequest struct {
	Which string `json:"which" jsonschema:"an id, a number from the list, or words of the name or the message"`
}

// Ended is the result of Finish and Cancel.
type Ended struct {
	Obligations []EndedOne `json:"obligations"`
	Warnings    []string   `json:"-"`
}

// EndedOne is an obligation that has been ended.
type EndedOne struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Waiting names its messages that are queued already, and can still be sent.
	Waiting []string `json:"waiting,omitempty"`
}

// Finish ends an obligation that the owner has dealt with, also one that has just been sent for the last time.
func Finish(ctx context.Context, c obligation.Checker, r EndRequest) (Ended, error) {
	found, err := locate(c, r.Which)
	if err != nil {
		return Ended{}, err
	}
	return end(ctx, c, store.Resolved, found.Entry.Is, found.File)
}

// Cancel ends an obligation that the owner does not want, or all that are in the list.
func Cancel(ctx context.Context, c obligation.Checker, r EndRequest) (Ended, error) {
	if strings.EqualFold(strings.TrimSpace(r.Which), "all") {
		files, err := c.Read(c.Stores...)
		if err != nil {
			return Ended{}, err
		}
		return end(ctx, c, store.Cancelled, (*store.Obligation).IsListed, files...)
	}
	found, err := locate(c, r.Which)
	if err != nil {
		return Ended{}, err
	}
	if o := found.Entry; o.Status != store.Active {
		return Ended{}, fmt.Errorf("%s is %s already", o.ID, stateOf(o))
	}
	return end(ctx, c, store.Cancelled, found.Entry.Is, found.File)
}

// end gives the chosen entries a closed status, with one write for each store.
func end(ctx context.Context, c obligation.Checker, status store.Status, chosen func(*store.Obligation) bool, files ...*store.File) (result Ended, err error) {
	queue, _ := delivery.Waiting(c.Config.Dir) // `remind list` reports a damaged queue
	for _, first := range files {
		if !slices.ContainsFunc(first.Entries, chosen) {
			continue
		}
		var ended []EndedOne
		var hasActive bool
		err = first.Update(ctx, func(f *store.File) error {
			ended = nil
			for _, o := range f.Entries {
				if chosen(o) && o.CanBeSet() {
					o.SetStatus(status)
					ended = append(ended, EndedOne{o.ID, o.Name, namesWithKey(queue, obligation.NoticePrefix(f, o))})
				}
			}
			hasActive = len(f.Active()) > 0
			return nil
		})
		if err != nil {
			return result, err
		}
		var tracked obligation.Report
		c.Track(ctx, first.Store, hasActive, &tracked)
		result.Obligations, result.Warnings = append(result.Obligations, ended...), append(result.Warnings, tracked.Warnings...)
	}
	return result, nil
}

func namesWithKey(queue []delivery.Message, prefix string) (names []string) {
	for _, m := range queue {
		if strings.HasPrefix(m.Key, prefix) {
			names = append(names, m.Name())
		}
	}
	return names
}
