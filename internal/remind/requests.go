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
	"keeptime/internal/workspace"
)

// A reminder quotes one request whole.
const longestRequest = 10_000

// Desk is where requests are made and closed.
type Desk struct {
	Dir    workspace.Dir
	Now    time.Time
	DryRun bool
}

// Draft is a request as typed.
type Draft struct{ Kind, Prompt, Recommend, Consequence, Due, Blocks string }

type requestData struct {
	ID      string        `json:"id"`
	Request owner.Request `json:"request"`
}

// zone is the owner's, else the workspace's, else the machine's.
func (d Desk) zone() *time.Location {
	if profile, _ := owner.LoadProfile(d.Dir); profile.Confirmed() {
		zone, _ := schedule.LoadZone(profile.Zone)
		return zone
	}
	if config, err := d.Dir.Load(); err == nil {
		return config.Local()
	}
	return time.Local
}

func (d Desk) update(ctx context.Context, change func(*owner.RequestBook) error) error {
	if err := d.Dir.Require(); err != nil {
		return err
	}
	if !d.DryRun {
		return owner.Requests(d.Dir).Update(ctx, change)
	}
	book, err := owner.Requests(d.Dir).Load()
	if err != nil {
		return err
	}
	return change(&book)
}

// Add opens a request, and prints its id alone.
func (d Desk) Add(ctx context.Context, draft Draft) (cli.Result, error) {
	request := owner.Request{
		Prompt: strings.TrimSpace(draft.Prompt), Recommendation: strings.TrimSpace(draft.Recommend),
		Consequence: strings.TrimSpace(draft.Consequence), Blocks: strings.TrimSpace(draft.Blocks),
	}
	var errs []error
	var err error
	if request.Kind, err = text.Choose(draft.Kind, owner.Kinds...); err != nil {
		errs = append(errs, fmt.Errorf("--kind: %w", err))
	}
	if request.Prompt == "" {
		errs = append(errs, errors.New("--prompt is missing"))
	}
	if len(request.Prompt+request.Recommendation+request.Consequence+request.Blocks) > longestRequest {
		errs = append(errs, fmt.Errorf("a request has at most %d bytes of text", longestRequest))
	}
	if draft.Due != "" {
		if request.Due, err = schedule.ParseWhen(draft.Due, d.Now.In(d.zone()).Truncate(time.Second)); err != nil {
			errs = append(errs, fmt.Errorf("--due: %w", err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return cli.Result{}, err
	}
	if err := d.update(ctx, func(book *owner.RequestBook) error { request = *book.Add(request, d.Now); return nil }); err != nil {
		return cli.Result{}, err
	}
	if d.DryRun {
		return cli.Result{Summary: "Would add " + request.ID + ".", Data: requestData{request.ID, request}}, nil
	}
	return cli.Result{Text: request.ID, Summary: "Added " + request.ID + ".", Data: requestData{request.ID, request}}, nil
}

// Close answers or cancels a request. Doing the same again is no error.
func (d Desk) Close(ctx context.Context, id string, status owner.RequestStatus) (cli.Result, error) {
	return d.change(ctx, id, string(status), status, func(r *owner.Request) { r.Close(status, d.Now) })
}

// Defer keeps a request out of reminders for a while.
func (d Desk) Defer(ctx context.Context, id, until string) (cli.Result, error) {
	zone := d.zone()
	at, err := schedule.ParseWhen(until, d.Now.In(zone).Truncate(time.Second))
	if err == nil && !at.After(d.Now) {
		err = fmt.Errorf("%s has passed", schedule.Show(at, zone))
	}
	if err != nil {
		return cli.Result{}, fmt.Errorf("--until: %w", err)
	}
	return d.change(ctx, id, "deferred until "+schedule.Show(at, zone), owner.Open, func(r *owner.Request) { r.DeferredUntil = at })
}

func (d Desk) change(ctx context.Context, id, outcome string, status owner.RequestStatus, edit func(*owner.Request)) (cli.Result, error) {
	var changed owner.Request
	err := d.update(ctx, func(book *owner.RequestBook) error {
		switch request := book.Find(id); {
		case request == nil:
			return fmt.Errorf("there is no request %q; see `remind list`", id)
		case request.Status == owner.Open:
			edit(request)
		case request.Status != status:
			return fmt.Errorf("%s is already %s", request.ID, request.Status)
		}
		changed = *book.Find(id)
		return nil
	})
	if err != nil {
		return cli.Result{}, err
	}
	verb := "is"
	if d.DryRun {
		verb = "would be"
	}
	return cli.Result{Summary: fmt.Sprintf("%s %s %s.", changed.ID, verb, outcome), Data: requestData{changed.ID, changed}}, nil
}

// Discard gives up on a message that its sender will not take.
func (d Desk) Discard(ctx context.Context, id string) (cli.Result, error) {
	if d.DryRun {
		return cli.Result{Summary: "Would discard " + id + "."}, nil
	}
	count, err := delivery.Discard(ctx, d.Dir, func(m delivery.Message) bool { return messageID(m) == id }, func(delivery.Message) error { return nil })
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
func (d Desk) List(all bool) (cli.Result, error) {
	book, requestsErr := owner.Requests(d.Dir).Load()
	board, noticesErr := delivery.Notices(d.Dir).Load()
	queue, outboxErr := delivery.Outbox(d.Dir).Load()
	data := listData{Requests: cli.List(book.Open()), Notices: cli.List(board.Waiting), Outbox: []unsent{}}
	result := cli.Result{Summary: fmt.Sprintf("%s, %s.", text.Count(len(data.Requests), "open request"), text.Count(len(board.Waiting)+len(queue.Messages), "waiting notice"))}
	if all {
		data.Requests = append(data.Requests, slices.DeleteFunc(book.Requests, func(r owner.Request) bool { return r.Status == owner.Open })...)
		data.Handed = board.Handed
	}
	zone := d.zone()
	show := func(heading, body string) {
		result.Details = append(result.Details, text.OneLine(heading), text.Inert(text.Prefix("    ", body)))
	}
	for _, r := range data.Requests {
		show(d.heading(r, zone), r.Prompt)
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
	if err := errors.Join(d.Dir.Require(), requestsErr, noticesErr, outboxErr); err != nil {
		result.Summary = ""
		return result, err
	}
	return result, nil
}

func (d Desk) heading(r owner.Request, zone *time.Location) string {
	parts := []string{fmt.Sprintf("%s (%s) %s", r.ID, r.Kind, r.Status), "asked " + schedule.Show(r.AskedAt, zone)}
	if !r.Due.IsZero() {
		parts = append(parts, "due "+schedule.Show(r.Due, zone))
	}
	if r.DeferredUntil.After(d.Now) {
		parts = append(parts, "deferred until "+schedule.Show(r.DeferredUntil, zone))
	}
	if r.Blocks != "" {
		parts = append(parts, "blocks "+r.Blocks)
	}
	return strings.Join(parts, ", ")
}
