package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// Discard gives up on a message that its sender will not take.
func (b Backlog) Discard(ctx context.Context, id string) (cli.Result, error) {
	if b.DryRun {
		return cli.Result{Summary: "Would discard " + id + "."}, nil
	}
	count, err := delivery.Discard(ctx, b.Dir, func(m delivery.Message) bool { return messageID(m) == id }, func(delivery.Message) error { return nil })
	if err == nil && count == 0 {
		err = fmt.Errorf("there is no unsent message %q; see `remind list`", id)
	}
	if err != nil {
		return cli.Result{}, err
	}
	return cli.Result{Summary: "Discarded " + id + "."}, nil
}

func messageID(m delivery.Message) string { return fmt.Sprintf("msg-%03d", m.ID) }

type unsent struct {
	ID     string    `json:"id"`
	Job    string    `json:"job"`
	Text   string    `json:"text"`
	Queued time.Time `json:"queued"`
	Error  string    `json:"error,omitempty"`
}

type listData struct {
	Requests []owner.Request   `json:"requests"`
	Notices  []delivery.Notice `json:"notices"`
	Outbox   []unsent          `json:"outbox"`
	Handed   []delivery.Notice `json:"handed,omitempty"`
}

// List shows what waits for the owner. With all, it adds closed requests and the notices already handed to a host.
func (b Backlog) List(all bool) (cli.Result, error) {
	list, requestsErr := owner.Requests(b.Dir).Load()
	board, noticesErr := delivery.Notices(b.Dir).Load()
	queue, outboxErr := delivery.Outbox(b.Dir).Load()
	data := listData{Requests: cli.List(list.Open()), Notices: cli.List(board.Waiting), Outbox: []unsent{}}
	result := cli.Result{Summary: fmt.Sprintf("%s, %s.", text.Count(len(data.Requests), "open request"), text.Count(len(board.Waiting)+len(queue.Messages), "waiting notice"))}
	if all {
		data.Requests = append(data.Requests, slices.DeleteFunc(list.Requests, func(r owner.Request) bool { return r.Status == owner.Open })...)
		data.Handed = board.Handed
	}
	zone := b.zone()
	show := func(heading, body string) {
		result.Details = append(result.Details, text.OneLine(heading), text.Inert(text.Prefix("    ", body)))
	}
	for _, r := range data.Requests {
		show(b.heading(r, zone), r.Prompt)
	}
	for _, n := range data.Notices {
		show(fmt.Sprintf("Notice from %s, waiting since %s", n.Source, schedule.Show(n.At, zone)), n.Text)
	}
	for _, m := range queue.Messages {
		data.Outbox = append(data.Outbox, unsent{messageID(m), m.Job, m.Text, m.Queued, m.Error})
		show(fmt.Sprintf("%s from %s, unsent since %s: %s", messageID(m), m.Job, schedule.Show(m.Queued, zone), cmp.Or(m.Error, "held until the owner may be reached")), m.Text)
	}
	for _, n := range data.Handed {
		show(fmt.Sprintf("Notice from %s, handed over at %s", n.Source, schedule.Show(n.HandedAt, zone)), n.Text)
	}
	result.Data = data
	if err := errors.Join(b.Dir.Require(), requestsErr, noticesErr, outboxErr); err != nil {
		result.Summary = ""
		return result, err
	}
	return result, nil
}

func (b Backlog) heading(r owner.Request, zone *time.Location) string {
	parts := []string{fmt.Sprintf("%s (%s) %s", r.ID, r.Kind, r.Status), "asked " + schedule.Show(r.AskedAt, zone)}
	if !r.Due.IsZero() {
		parts = append(parts, "due "+schedule.Show(r.Due, zone))
	}
	if r.DeferredUntil.After(b.Now) {
		parts = append(parts, "deferred until "+schedule.Show(r.DeferredUntil, zone))
	}
	if r.Blocks != "" {
		parts = append(parts, "blocks "+r.Blocks)
	}
	return strings.Join(parts, ", ")
}
