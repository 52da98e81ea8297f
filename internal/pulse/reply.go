package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/shared"
)

// A question stays open until the owner has answered it, whatever a poll has sent meanwhile.

// Reply sends the owner's own answer to an open question. from picks the sender if several used the same id.
func (p *Pulse) Reply(ctx context.Context, id, from string, answer shared.Answer) (cli.Result, error) {
	response, err := shared.FromOwner(answer)
	if err != nil {
		return cli.Result{}, fmt.Errorf("--%w", err)
	}
	return p.byOwner(ctx, func(pass *poll, in inbox) error {
		request, err := pass.findOpen(in, id, from)
		if err != nil {
			return err
		}
		return pass.sendOwnersAnswer(ctx, request, response)
	})
}

// Approve sends the draft that has the code or, with no code, the one that a poll offered. If its project has changed
// since, it shows the new draft instead.
func (p *Pulse) Approve(ctx context.Context, id, from, code string) (cli.Result, error) {
	if err := refuseIfScheduled(); err != nil {
		return cli.Result{}, err
	}
	return p.byOwner(ctx, func(pass *poll, in inbox) error {
		waiting, _ := p.drafts()
		if i := slices.IndexFunc(waiting, func(d draft) bool { return d.isQuestion() && d.ID == id }); i >= 0 {
			return pass.approveQuestion(waiting[i], code)
		}
		request, err := pass.findOpen(in, cmp.Or(code[:min(keyPrefix, len(code))], id), from)
		if err != nil {
			return err
		}
		shown, _ := p.draftFile(request.key()).Load() // a damaged one is shown again
		shown.key = request.key()
		// The projects that have answered stay out of it, as they did when it was drafted.
		var answered []string
		for slug := range pass.Grants {
			if !slices.Contains(shown.Slugs, slug) {
				answered = append(answered, slug)
			}
		}
		d := pass.drafter.draftFor(request.message, answered)
		if d.Text == "" {
			return fmt.Errorf("there is no draft for that question, since no unshared project fits it; answer with `%s`", p.command("reply", id, "--result", "TEXT"))
		}
		if err := pass.requireShown(d, cmp.Or(code, shown.code())); err != nil {
			return err
		}
		// It must not wait in the outbox, where its file could change unnoticed.
		if found := pass.team.sender(request.From, request.displayName); len(found) != 1 {
			return fmt.Errorf("nothing was sent, because %s cannot be reached; see `pulse-poll teammates`", safeLine(request.From, 40))
		}
		response, err := shared.FromOwner(shared.Answer{Status: shared.Answered, Result: d.Text, Sources: d.sources})
		if err != nil {
			return err
		}
		response.Slugs = d.Slugs
		return pass.sendOwnersAnswer(ctx, request, response)
	})
}

// requireShown fails, and offers the current draft, unless that has the code.
func (p *poll) requireShown(current draft, code string) error {
	if current.code() == code {
		return nil
	}
	p.outcomes = append(p.outcomes, outcome{kind: draftOffered, draft: current})
	return errors.New("nothing was sent, because you have not seen this draft, or its project has changed since")
}

// byOwner runs work under the lock, sends what it has put into the outbox, and reports that.
func (p *Pulse) byOwner(ctx context.Context, work func(*poll, inbox) error) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	err := pass.withLock(ctx, func(in inbox) error { return work(pass, in) })
	var lines []string
	for _, o := range pass.outcomes {
		if lines = append(lines, pass.describe(o)); o.reply.Result != "" {
			lines = append(lines, safeQuote(o.reply.Result))
		}
	}
	if p.DryRun && err == nil {
		lines = append(lines, "(dry run: nothing was written)")
	}
	return cli.Result{Summary: strings.Join(lines, "\n"), Warnings: pass.warnings, BareWarnings: true}, err
}

func (p *poll) sendOwnersAnswer(ctx context.Context, request inboxMessage, response shared.Response) error {
	s, err := p.prepareReply(request, response, true)
	if err != nil {
		return err
	}
	if err := p.commit(ctx, []step{s}); err != nil || p.DryRun {
		return err
	}
	return p.dropDraft(request.key())
}

// findOpen returns the one open question with this id, or with an id or key that starts so.
func (p *poll) findOpen(in inbox, id, from string) (inboxMessage, error) {
	var found []inboxMessage
	for _, m := range slices.Concat(in.messages, p.filedMessages()) {
		named := m.RequestID == id || len(id) >= keyPrefix && (strings.HasPrefix(m.RequestID, id) || strings.HasPrefix(m.key(), id))
		isCopy := slices.ContainsFunc(found, func(other inboxMessage) bool { return other.key() == m.key() })
		if m.Type == typeRequest && named && (from == "" || match.Fold(from) == match.Fold(m.From)) && !isCopy && !p.hasMark(m.ownersKey()) {
			found = append(found, m)
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(found), func(m inboxMessage) bool { return m.RequestID != id }); len(exact) > 0 {
		found = exact
	}
	var choices []string
	for _, m := range found {
		choices = append(choices, fmt.Sprintf("  %s from %s: %s", m.key()[:keyPrefix], safeLine(m.From, 40), safeLine(m.Task, 100)))
	}
	switch len(found) {
	case 0:
		return inboxMessage{}, fmt.Errorf("no request %q waits for an answer; see `pulse-poll inbox` and `pulse-poll log`", id)
	case 1:
		return found[0], nil
	}
	return inboxMessage{}, fmt.Errorf("several requests have the id %q; give one of these in its place:\n%s", id, strings.Join(choices, "\n"))
}

// filedMessages returns those in completed/ that can be read. They have no path, since they stay where they are.
func (p *Pulse) filedMessages() (messages []inboxMessage) {
	entries, _ := listFolder(p.completed())
	for _, entry := range entries {
		data, _ := safefile.Read(filepath.Join(p.completed(), entry.Name()), messageLimit)
		if m, err := parseMessage(entry.Name(), data); err == nil || errors.Is(err, errMayBeCut) {
			messages = append(messages, inboxMessage{message: m})
		}
	}
	return messages
}
