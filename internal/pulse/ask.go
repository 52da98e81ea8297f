package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/match"
)

// Ask sends a question to one teammate, or to all of them if who is "".
func (p *Pulse) Ask(ctx context.Context, who, question, slug string) (cli.Result, error) {
	if err := cmp.Or(p.requireSetup(), p.rootErr); err != nil {
		return cli.Result{}, err
	}
	if strings.TrimSpace(question) == "" {
		return cli.Result{}, errors.New("the question is missing")
	}
	t := p.discover()
	recipients, err := t.recipients(who)
	if err != nil {
		return cli.Result{Text: strings.Join(append(t.problems, err.Error()), "\n")}, err
	}
	projects, err := p.listProjects()
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: t.problems, BareWarnings: true}
	pr := projects.byID(slug)
	switch {
	case slug != "" && pr == nil && who == "":
		return cli.Result{}, fmt.Errorf("nothing was sent: there is no project %q in %s", slug, p.path("projects"))
	case slug != "" && pr == nil:
		result.Warnings = append(result.Warnings, fmt.Sprintf("⚠ You have no project %s, so the answer will be kept in .broadcast-orphans until you do.", safeLine(slug, 100)))
	case pr != nil:
		slug = pr.Slug
	}
	// Hold the lock until the teammates are marked "pending". Otherwise a poll could record a quick answer
	// first, and the mark would overwrite it.
	unlock, err := p.lock(ctx)
	if err != nil {
		return cli.Result{}, err
	}
	defer unlock()
	verb := "Sent"
	if p.DryRun {
		verb = "Would send"
	}
	var lines []string
	asked := []string{}
	for _, mate := range recipients {
		if sendErr := p.sendRequest(mate, question, slug); sendErr != nil {
			err = errors.Join(err, fmt.Errorf("not sent to %s: %w", mate.name(), sendErr))
			continue
		}
		asked = append(asked, mate.Handle)
		lines = append(lines, fmt.Sprintf(`✉ %s → %s: "%s"`, verb, mate.name(), safeLine(question, 100)))
	}
	if who == "" && pr != nil && !p.DryRun {
		err = errors.Join(err, p.markPending(pr, asked))
	}
	result.Summary = strings.Join(lines, "\n")
	result.Data = struct {
		SentTo []string `json:"sent_to"`
	}{asked}
	return result, err
}

// recipients finds the teammate that who names, by handle or else by part of a display name. "" means everyone.
func (t team) recipients(who string) ([]teammate, error) {
	if who == "" && len(t.members) == 0 {
		return nil, errors.New("No teammate has shared a Pulse folder yet (or you haven't accepted + added the shortcut).")
	} else if who == "" {
		return t.members, nil
	}
	found := t.withHandle(who)
	if len(found) == 0 {
		found = t.where(func(mate teammate) bool {
			return strings.Contains(match.Fold(mate.DisplayName), match.Fold(who)) || strings.Contains(match.Fold(naturalOrder(mate.DisplayName)), match.Fold(who))
		})
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s hasn't shared a Pulse folder yet (or you haven't accepted + added the shortcut).", safeLine(who, 80))
	}
	var names []string
	for _, mate := range found {
		names = append(names, safeLine(cmp.Or(mate.DisplayName, mate.Handle), 80))
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%q is ambiguous, so nothing was sent. It could be: %s.", who, strings.Join(names, "; "))
	}
	return found, nil
}

func (p *Pulse) sendRequest(mate teammate, question, slug string) error {
	request := p.newRequest(uuid.New(), question, slug)
	content, err := request.encode()
	if err != nil || p.DryRun {
		return err
	}
	if err := p.rememberQuestion(request); err != nil {
		return err
	}
	return underFreeName(mate.Inbox, request.fileName(p.now()), func(path string) error { return safefile.CreateShared(path, content) })
}

func (p *Pulse) newRequest(id uuid.UUID, question, slug string) message {
	return message{
		Type: typeRequest, RequestID: id.String(), ProjectID: slug, From: p.handle, displayName: p.state.Name,
		Task: question, CreatedAt: p.now().Format(time.RFC3339),
	}
}

// rememberQuestion keeps the wording of a request, because its response will carry only the id.
func (p *Pulse) rememberQuestion(request message) error {
	return safefile.Write(p.private("asked", keyOf(request.RequestID)), []byte(request.Task))
}

// questionOf returns the question that a response answers, or "" if it is not known.
func (p *Pulse) questionOf(response message) string {
	question, _ := safefile.Read(p.private("asked", keyOf(response.RequestID)), messageLimit)
	return string(question)
}

// Reply sends the owner's own answer to a waiting request. from picks the sender if several used the same id.
func (p *Pulse) Reply(ctx context.Context, id, from, statusName, result string, sources []string) (cli.Result, error) {
	a := answer{Status: status(statusName), Result: result, Sources: sources}
	if err := a.check(); err != nil {
		return cli.Result{}, fmt.Errorf("--%w", err)
	}
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	if err := p.remember(p.configured.restrictions()); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	err := pass.withLock(ctx, func(in inbox) error {
		copies := slices.DeleteFunc(in.messages, func(m inboxMessage) bool {
			named := m.RequestID == id || len(id) >= 8 && strings.HasPrefix(m.RequestID, id)
			return m.Type != typeRequest || !named || from != "" && match.Fold(from) != match.Fold(m.From) || p.isHandled(m.key())
		})
		if len(copies) == 0 {
			return fmt.Errorf("no request %q waits for an answer; see `pulse-poll inbox`", id)
		}
		if slices.ContainsFunc(copies, func(m inboxMessage) bool { return m.key() != copies[0].key() }) {
			return fmt.Errorf("several requests have the id %q; give all of it, and say whose with --from HANDLE", id)
		}
		return pass.process(ctx, copies, func(_ context.Context, m inboxMessage) (step, error) { return pass.prepareReply(m, a, m.ProjectID) })
	})
	if err == nil && pass.processed == 0 {
		err = errors.New("the reply was not written")
	}
	lines := pass.lines()
	if p.DryRun {
		lines = append(lines, "(dry run: nothing was written)")
	}
	return cli.Result{Summary: strings.Join(lines, "\n"), Warnings: pass.warnings, BareWarnings: true}, err
}
