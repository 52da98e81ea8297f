package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/shared"
)

// Ref names a teammate's question. It stays open until the owner has answered it, whatever a poll has sent meanwhile.
type Ref struct {
	// ID is the request's id, or at least the first keyPrefix characters of that or of its key.
	ID   string `json:"id" jsonschema:"the id of the question or the draft"`
	From string `json:"from,omitempty" jsonschema:"the sender's handle, if several used the id"`
}

// Reply sends the owner's own answer to an open question.
func (p *Pulse) Reply(ctx context.Context, ref Ref, answer shared.Answer) (Report, error) {
	response, err := shared.FromOwner(answer)
	if err != nil {
		return Report{}, fmt.Errorf("--%w", err)
	}
	return p.exchange(ctx, func(x *exchange) error {
		request, err := x.findOpen(ref)
		if err != nil {
			return err
		}
		return x.replyAsOwner(ctx, request, response)
	})
}

// Approve sends the draft that has the code or, with no code, the one that a poll offered. If its project has changed
// since, it shows the new draft instead.
func (p *Pulse) Approve(ctx context.Context, ref Ref, code string) (Report, error) {
	if err := refuseIfScheduled(); err != nil {
		return Report{}, err
	}
	return p.exchange(ctx, func(x *exchange) error {
		for _, d := range p.drafts() {
			if d.isTeamQuestion() && d.ID == ref.ID && !p.isExpired(d) {
				return x.approveTeamQuestion(d, code)
			}
		}
		request, err := x.findOpen(Ref{cmp.Or(code[:min(keyPrefix, len(code))], ref.ID), ref.From})
		if err != nil {
			return err
		}
		return x.approveAnswer(ctx, request, code)
	})
}

func (x *exchange) approveAnswer(ctx context.Context, request Message, code string) error {
	shown, _ := x.draftFile(request.key()).Load() // a damaged one is shown again
	shown.key = request.key()
	// The shared projects that the first draft left out stay out.
	answered := slices.DeleteFunc(slices.Collect(maps.Keys(x.Grants)), func(slug string) bool { return slices.Contains(shown.Slugs, slug) })
	d := x.draftAnswer(request, answered)
	if d.Text == "" {
		return fmt.Errorf("there is no draft for that question, since no unshared project fits it; answer with `%s`",
			x.Renderer().command("reply", safeLine(request.RequestID, 200), "--result", "TEXT"))
	}
	if err := x.requireShown(d, cmp.Or(code, shown.Code())); err != nil {
		return err
	}
	// A draft must not wait in the outbox, because its project could be marked private meanwhile.
	if len(x.Team.sender(request.From, request.displayName)) != 1 {
		return fmt.Errorf("nothing was sent, because %s cannot be reached; see `pulse-poll teammates`", safeLine(request.From, 40))
	}
	response, err := shared.FromOwner(shared.Answer{Status: shared.Answered, Result: d.Text, Sources: d.sources})
	if err != nil {
		return err
	}
	response.Slugs = d.Slugs
	return x.replyAsOwner(ctx, request, response)
}

// requireShown fails, and offers the current draft, unless that has the code which the owner was shown.
func (x *exchange) requireShown(current Draft, code string) error {
	if current.Code() == code {
		return nil
	}
	x.Events = append(x.Events, Event{Kind: DraftOffered, Draft: current})
	return errors.New("nothing was sent, because you have not seen this draft, or its project has changed since")
}

func (x *exchange) replyAsOwner(ctx context.Context, request Message, response shared.Response) error {
	if err := x.reply(ctx, request, response, Draft{}, true); err != nil {
		return err
	}
	return x.draftFile(request.key()).Remove()
}

// findOpen returns the one open question that ref names.
func (x *exchange) findOpen(ref Ref) (Message, error) {
	in, err := x.readInbox()
	if err := cmp.Or(err, x.loadFolded()); err != nil {
		return Message{}, err
	}
	found := withoutCopies(slices.DeleteFunc(append(in.Messages, readMessages(x.completed())...), func(m Message) bool {
		return !ref.names(m) || x.hasMark(m.ownersKey())
	}))
	if exact := slices.DeleteFunc(slices.Clone(found), func(m Message) bool { return m.RequestID != ref.ID }); len(exact) > 0 {
		found = exact
	}
	switch len(found) {
	case 0:
		return Message{}, fmt.Errorf("no request %q waits for an answer; see `pulse-poll inbox`", ref.ID)
	case 1:
		return found[0], nil
	}
	var choices []string
	for _, m := range found {
		choices = append(choices, fmt.Sprintf("  %s from %s: %s", m.key()[:keyPrefix], safeLine(m.From, 40), safeLine(m.Task, 100)))
	}
	return Message{}, fmt.Errorf("several requests have the id %q; give one of these in its place:\n%s", ref.ID, strings.Join(choices, "\n"))
}

func (r Ref) names(m Message) bool {
	isStart := len(r.ID) >= keyPrefix && (strings.HasPrefix(m.RequestID, r.ID) || strings.HasPrefix(m.key(), r.ID))
	return m.Type == typeRequest && (m.RequestID == r.ID || isStart) && (r.From == "" || match.Equal(r.From, m.From))
}
