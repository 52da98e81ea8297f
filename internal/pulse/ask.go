package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/shared"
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
	s, err := p.loadSharing()
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: t.problems, BareWarnings: true}
	pr := s.projects.ByID(slug)
	var unnamed string // the slug of a private project, which only this side knows
	switch {
	case slug != "" && pr == nil && who == "":
		return cli.Result{}, fmt.Errorf("nothing was sent: there is no project %q in %s", slug, p.path("projects"))
	case slug != "" && pr == nil:
		result.Warnings = append(result.Warnings, fmt.Sprintf("⚠ You have no project %s, so the answer will be kept in .broadcast-orphans until you do.", safeLine(slug, 100)))
	case pr != nil && s.whyLeftOut(pr) != "" && s.Grants[pr.Slug].Slug == "":
		slug, unnamed = "", pr.Slug
		result.Details = []string{fmt.Sprintf("Only your words are sent, and not the name %s, since %s.", safeLine(pr.Slug, 100), safeLine(s.whyLeftOut(pr), 300))}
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
		if sendErr := p.sendRequest(mate, question, slug, unnamed); sendErr != nil {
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

func (p *Pulse) sendRequest(mate teammate, question, slug, unnamed string) error {
	request := p.newRequest(uuid.New(), question, slug)
	content, err := request.encode()
	if err != nil || p.DryRun {
		return err
	}
	if err := p.rememberQuestion(request, unnamed); err != nil {
		return err
	}
	return underFreeName(mate.Inbox, request.fileName(p.now()), func(path string) error { return safefile.CreateShared(path, content) })
}

func (p *Pulse) newRequest(id uuid.UUID, question, slug string) message {
	request := shared.Request{Type: typeRequest, RequestID: id.String(), ProjectID: slug, From: p.handle, Task: question, CreatedAt: p.now().Format(time.RFC3339)}
	return message{Request: request, displayName: p.state.Name}
}

// rememberQuestion keeps the wording of a request, and any project that it does not name. Its response has neither.
func (p *Pulse) rememberQuestion(request message, unnamed string) error {
	if unnamed != "" {
		if err := safefile.Write(p.private("asked", keyOf(request.RequestID, "project")), []byte(unnamed)); err != nil {
			return err
		}
	}
	return safefile.Write(p.private("asked", keyOf(request.RequestID)), []byte(request.Task))
}

// unnamedProjectOf returns the private project that a response is about, or "".
func (p *Pulse) unnamedProjectOf(response message) string {
	slug, _ := safefile.Read(p.private("asked", keyOf(response.RequestID, "project")), messageLimit)
	return string(slug)
}

// questionOf returns the question that a response answers, or "" if it is not known.
func (p *Pulse) questionOf(response message) string {
	question, _ := safefile.Read(p.private("asked", keyOf(response.RequestID)), messageLimit)
	return string(question)
}
