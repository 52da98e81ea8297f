package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// Discard gives up on a message that its sender will not take.
func (b Backlog) Discard(ctx context.Context, id string) (cli.Result, error) {
	if err := b.Dir.Require(); err != nil {
		return cli.Result{}, err
	}
	if b.DryRun {
		return cli.Result{Summary: "Would discard " + id + "."}, nil
	}
	found, err := delivery.Queue{Dir: b.Dir, Clock: clock.Clock{Fixed: b.Now}}.Discard(ctx, id)
	if err == nil && !found {
		err = fmt.Errorf("there is no unsent message %q; see `remind list`", id)
	}
	if err != nil {
		return cli.Result{}, err
	}
	return cli.Result{Summary: "Discarded " + id + "."}, nil
}

type unsent struct {
	ID     string    `json:"id"`
	Job    string    `json:"job"`
	Text   string    `json:"text"`
	Queued time.Time `json:"queued"`
	Error  string    `json:"error,omitempty"`
}

type notice struct {
	ID       string    `json:"id"`
	Message  string    `json:"message_id"` // for `remind discard`
	Source   string    `json:"source"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	HandedAt time.Time `json:"handed_at,omitzero"`
	HandedBy string    `json:"handed_by,omitempty"`
}

func noticeOf(m delivery.Message) notice {
	n := notice{ID: m.Key, Message: m.Name(), Source: m.Source, Text: m.Text, At: m.Queued}
	if !m.Delivered.IsZero() {
		n.HandedAt, n.HandedBy = m.Delivered.UTC(), m.Job
	}
	return n
}

type listData struct {
	Requests []owner.Request `json:"requests"`
	Notices  []notice        `json:"notices"`
	Outbox   []unsent        `json:"outbox"`
	Handed   []notice        `json:"handed,omitempty"`
}

// List shows what waits for the owner. With all, it adds closed requests and the notices that have been delivered.
func (b Backlog) List(ctx context.Context, all bool) (cli.Result, error) {
	list, requestsErr := owner.Requests(b.Dir).Load()
	external, sourceErr := b.Source.Read(ctx)
	waiting, queueErr := delivery.Waiting(b.Dir)
	data := listData{Requests: cli.List(list.Open(external...)), Notices: []notice{}, Outbox: []unsent{}}
	result := cli.Result{Summary: fmt.Sprintf("%s, %s.", text.Count(len(data.Requests), "open request"), text.Count(len(waiting), "waiting notice"))}
	var sent []delivery.Message
	if all {
		data.Requests = append(data.Requests, slices.DeleteFunc(list.Requests, func(r owner.Request) bool { return r.Status == owner.Open })...)
		sent = delivery.Sent(b.Dir)
	}
	zone := b.zone()
	show := func(heading, body string) {
		result.Details = append(result.Details, text.OneLine(heading), text.Inert(text.Prefix("    ", body)))
	}
	for _, r := range data.Requests {
		body := r.Prompt
		if r.Answer != "" {
			body += "\nAnswer: " + r.Answer
		}
		show(b.heading(r, zone), body)
	}
	for _, m := range waiting {
		since := schedule.Show(m.Queued, zone)
		if m.Kind == delivery.KindNotice {
			data.Notices = append(data.Notices, noticeOf(m))
			show(fmt.Sprintf("Notice from %s, waiting since %s (%s): %s", m.Source, since, m.Name(), whyWaiting(m)), m.Unsent())
		} else {
			data.Outbox = append(data.Outbox, unsent{m.Name(), m.Job, m.Unsent(), m.Queued, m.Error})
			show(fmt.Sprintf("%s from %s, unsent since %s: %s", m.Name(), m.Job, since, whyWaiting(m)), m.Unsent())
		}
	}
	for _, m := range sent {
		if m.Kind == delivery.KindNotice {
			data.Handed = append(data.Handed, noticeOf(m))
			show(fmt.Sprintf("Notice from %s, handed over at %s", m.Source, schedule.Show(m.Delivered, zone)), m.Text)
		}
	}
	result.Data = data
	if err := errors.Join(b.Dir.Require(), requestsErr, sourceErr, queueErr); err != nil {
		result.Summary = ""
		return result, err
	}
	return result, nil
}

func whyWaiting(m delivery.Message) string {
	if !m.Printed.IsZero() {
		return "given to the host to send; `reconcile deliver` finds out whether it arrived"
	}
	return cmp.Or(m.Error, "it goes out with the next run outside the quiet window, once `remind setup` has named a channel that works")
}

func (b Backlog) heading(r owner.Request, zone *time.Location) string {
	parts := []string{fmt.Sprintf("%s (%s) %s", r.ID, r.Kind, r.Status)}
	if r.External {
		parts = append(parts, "from requests.command")
	}
	if !r.AskedAt.IsZero() {
		parts = append(parts, "asked "+schedule.Show(r.AskedAt, zone))
	}
	if !r.Due.IsZero() {
		parts = append(parts, "due "+schedule.Show(r.Due, zone))
	}
	if r.DeferredUntil.After(b.Now) {
		parts = append(parts, "deferred until "+schedule.Show(r.DeferredUntil, zone))
	}
	if r.AnswerRef != "" {
		parts = append(parts, "in message "+r.AnswerRef)
	}
	if r.Blocks != "" {
		parts = append(parts, "blocks "+r.Blocks)
	}
	return strings.Join(parts, ", ")
}
