package remind

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/english"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Backlog is what waits for the owner: requests that need an answer, and messages that have not been delivered.
type Backlog struct {
	Dir    workspace.Dir
	Source owner.Source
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
func (b Backlog) zone() *time.Location {
	if profile, _ := owner.LoadProfile(b.Dir); profile.Confirmed() {
		zone, _ := schedule.LoadZone(profile.Zone)
		return zone
	}
	if cfg, err := config.Load(b.Dir); err == nil {
		return cfg.Local()
	}
	return time.Local
}

func (b Backlog) update(ctx context.Context, change func(*owner.RequestList) error) error {
	if err := b.Dir.Require(); err != nil {
		return err
	}
	if !b.DryRun {
		return owner.Requests(b.Dir).Update(ctx, change)
	}
	list, err := owner.Requests(b.Dir).Load()
	if err != nil {
		return err
	}
	return change(&list)
}

// Add opens a request, and prints its id alone.
func (b Backlog) Add(ctx context.Context, draft Draft) (cli.Result, error) {
	request := owner.Request{
		Prompt: strings.TrimSpace(draft.Prompt), Recommendation: strings.TrimSpace(draft.Recommend),
		Consequence: strings.TrimSpace(draft.Consequence), Blocks: strings.TrimSpace(draft.Blocks),
	}
	var errs []error
	var err error
	request.Kind, err = text.Choose(draft.Kind, owner.Kinds...)
	if err != nil {
		errs = append(errs, fmt.Errorf("--kind: %w", err))
	}
	if request.Prompt == "" {
		errs = append(errs, errors.New("--prompt is missing"))
	}
	if len(request.Prompt+request.Recommendation+request.Consequence+request.Blocks) > owner.LongestRequest {
		errs = append(errs, fmt.Errorf("a request has at most %d bytes of text", owner.LongestRequest))
	}
	if draft.Due != "" {
		request.Due, err = english.ParseWhen(draft.Due, b.Now.In(b.zone()).Truncate(time.Second))
		if err != nil {
			errs = append(errs, fmt.Errorf("--due: %w", err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return cli.Result{}, err
	}
	if err := b.update(ctx, func(list *owner.RequestList) error { request = *list.Add(request, b.Now); return nil }); err != nil {
		return cli.Result{}, err
	}
	if b.DryRun {
		return cli.Result{Summary: "Would add " + request.ID + ".", Data: requestData{request.ID, request}}, nil
	}
	return cli.Result{Text: request.ID, Summary: "Added " + request.ID + ".", Data: requestData{request.ID, request}}, nil
}

// Cancel withdraws a request. Doing the same again is no error.
func (b Backlog) Cancel(ctx context.Context, id string) (cli.Result, error) {
	return b.change(ctx, id, string(owner.Cancelled), owner.Cancelled, func(r *owner.Request) error {
		if r.Status == owner.Open {
			r.Close(owner.Cancelled, b.Now)
		}
		return nil
	})
}

// Defer keeps a request out of reminders for a while.
func (b Backlog) Defer(ctx context.Context, id, until string) (cli.Result, error) {
	zone := b.zone()
	at, err := english.ParseWhen(until, b.Now.In(zone).Truncate(time.Second))
	if err == nil && !at.After(b.Now) {
		err = fmt.Errorf("%s has passed", schedule.Show(at, zone))
	}
	if err != nil {
		return cli.Result{}, fmt.Errorf("--until: %w", err)
	}
	return b.change(ctx, id, "deferred until "+schedule.Show(at, zone), owner.Open, func(r *owner.Request) error {
		r.DeferredUntil = at
		return nil
	})
}

// change edits a request that is open, or that already has the status which the edit leads to.
func (b Backlog) change(ctx context.Context, id, outcome string, status owner.RequestStatus, edit func(*owner.Request) error) (cli.Result, error) {
	var changed owner.Request
	err := b.update(ctx, func(list *owner.RequestList) error {
		request := list.Find(id)
		switch {
		case request == nil:
			return errNotStored
		case request.Status != owner.Open && request.Status != status:
			return fmt.Errorf("%s is already %s", request.ID, request.Status)
		}
		err := edit(request)
		changed = *request
		return err
	})
	if errors.Is(err, errNotStored) {
		err = b.explainMissing(ctx, id)
	}
	if err != nil {
		return cli.Result{}, err
	}
	verb := "is"
	if b.DryRun {
		verb = "would be"
	}
	return cli.Result{Summary: fmt.Sprintf("%s %s %s.", changed.ID, verb, outcome), Data: requestData{changed.ID, changed}}, nil
}

var errNotStored = errors.New("the request is not one that Keeptime stores")

// explainMissing says why a request that is not in our store cannot be changed.
func (b Backlog) explainMissing(ctx context.Context, id string) error {
	external, err := b.Source.Read(ctx)
	list := owner.RequestList{Requests: external}
	if request := list.Find(id); request != nil {
		return fmt.Errorf("%s comes from requests.command in keeptime.yaml, and is read-only here; change it in the program that keeps it", request.ID)
	}
	return errors.Join(fmt.Errorf("there is no request %q; see `remind list`", id), err)
}
