package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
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

// when reads a time that a person has typed, in the owner's zone.
func (b Backlog) when(typed string) (time.Time, error) {
	return english.ParseWhen(typed, b.Now.In(b.zone()).Truncate(time.Second))
}

// Draft is a request as typed.
type Draft struct {
	Kind        string `json:"kind" jsonschema:"review, clarification, setup, live-proof, migration or source-access"`
	Prompt      string `json:"prompt" jsonschema:"the question"`
	Recommend   string `json:"recommend,omitempty" jsonschema:"the recommended answer"`
	Consequence string `json:"consequence,omitempty" jsonschema:"what follows from that answer"`
	Due         string `json:"due,omitempty" jsonschema:"the time by which an answer is needed"`
	Blocks      string `json:"blocks,omitempty" jsonschema:"the work that cannot go on without an answer"`
}

// Add opens a request.
func (b Backlog) Add(ctx context.Context, draft Draft) (request owner.Request, err error) {
	request = owner.Request{
		Prompt: strings.TrimSpace(draft.Prompt), Recommendation: strings.TrimSpace(draft.Recommend),
		Consequence: strings.TrimSpace(draft.Consequence), Blocks: strings.TrimSpace(draft.Blocks),
	}
	var kindErr, textErr, dueErr error
	request.Kind, kindErr = text.Choose(draft.Kind, owner.Kinds...)
	if request.Prompt == "" {
		textErr = errors.New("--prompt is missing")
	} else if len(request.Prompt+request.Recommendation+request.Consequence+request.Blocks) > owner.LongestRequest {
		textErr = fmt.Errorf("a request has at most %d bytes of text", owner.LongestRequest)
	}
	if draft.Due != "" {
		request.Due, dueErr = b.when(draft.Due)
	}
	if err := errors.Join(inFlag("kind", kindErr), textErr, inFlag("due", dueErr)); err != nil {
		return request, err
	}
	err = b.update(ctx, func(list *owner.RequestList) error {
		request = *list.Add(request, b.Now)
		return nil
	})
	return request, err
}

// inFlag says which flag an error is about. It leaves nil as it is.
func inFlag(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("--%s: %w", name, err)
}

// Reply is the owner's answer to a request. All of it may be left out.
type Reply struct {
	Text string
	Relay
}

// Answer closes a request, and keeps the answer with it. Doing the same again is no error. The question about the
// rhythm stays open, because only a change of the profile settles it.
func (b Backlog) Answer(ctx context.Context, id string, reply Reply, settings Settings) (owner.Request, error) {
	answer, ref := strings.TrimSpace(reply.Text), strings.TrimSpace(reply.Ref)
	if err := settings.checkSender(reply.Relay, "answers a request"); err != nil {
		return owner.Request{}, unchanged(err)
	}
	if len(answer+ref) > owner.LongestRequest {
		return owner.Request{}, fmt.Errorf("an answer has at most %d bytes of text", owner.LongestRequest)
	}
	return b.change(ctx, id, owner.Answered, func(r *owner.Request) error {
		switch {
		case r.Topic == owner.TopicRhythm && r.Status == owner.Open:
			r.Answer, r.AnswerRef = cmp.Or(answer, r.Answer), cmp.Or(ref, r.AnswerRef)
		case answer != "" && r.Answer != "" && answer != r.Answer:
			return errors.New(r.ID + " already has another answer; see `remind list --all`")
		default:
			r.Answer, r.AnswerRef = cmp.Or(r.Answer, answer), cmp.Or(r.AnswerRef, ref)
			r.Close(owner.Answered, b.Now)
		}
		return nil
	})
}

// Cancel withdraws a request. Doing the same again is no error.
func (b Backlog) Cancel(ctx context.Context, id string) (owner.Request, error) {
	return b.change(ctx, id, owner.Cancelled, func(r *owner.Request) error {
		r.Close(owner.Cancelled, b.Now)
		return nil
	})
}

// Defer keeps a request out of reminders for a while.
func (b Backlog) Defer(ctx context.Context, id, until string) (owner.Request, error) {
	at, err := b.when(until)
	if err == nil && !at.After(b.Now) {
		err = fmt.Errorf("%s has passed", schedule.Show(at, b.zone()))
	}
	if err != nil {
		return owner.Request{}, inFlag("until", err)
	}
	return b.change(ctx, id, owner.Open, func(r *owner.Request) error {
		r.DeferredUntil = at
		return nil
	})
}

var errNotStored = errors.New("the request is not one that Keeptime stores")

// change edits a request that is open, or that already has the status which the edit leads to.
func (b Backlog) change(ctx context.Context, id string, status owner.RequestStatus, edit func(*owner.Request) error) (changed owner.Request, err error) {
	err = b.update(ctx, func(list *owner.RequestList) error {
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
	if !errors.Is(err, errNotStored) {
		return changed, err
	}
	external, err := b.Source.Read(ctx)
	if request := (&owner.RequestList{Requests: external}).Find(id); request != nil {
		return changed, fmt.Errorf("%s comes from requests.command in keeptime.yaml, and is read-only here; change it in the program that keeps it", request.ID)
	}
	return changed, errors.Join(fmt.Errorf("there is no request %q; see `remind list`", id), err)
}
