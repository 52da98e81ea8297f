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
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
)

// Ask sends a question to one teammate, or with who "" to all of them.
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
	shelf, err := p.shelf()
	if err != nil {
		return cli.Result{}, err
	}
	result, pr := cli.Result{Warnings: t.problems, BareWarnings: true}, shelf.byID(slug)
	switch {
	case slug != "" && pr == nil && who == "":
		return cli.Result{}, fmt.Errorf("nothing was sent: there is no project %q in %s", slug, p.path("projects"))
	case slug != "" && pr == nil:
		result.Warnings = append(result.Warnings, fmt.Sprintf("⚠ You have no project %s, so the answer will be kept in .broadcast-orphans.", shown(slug, 100)))
	case pr != nil:
		slug = pr.Slug
	}
	// Under the lock, no poll can ingest a quick answer that "pending" would then overwrite.
	unlock, err := p.lock(ctx)
	if err != nil {
		return cli.Result{}, err
	}
	defer unlock()
	var lines []string
	asked := []string{}
	for _, mate := range recipients {
		if sendErr := p.sendRequest(mate, question, slug); sendErr != nil {
			err = errors.Join(err, fmt.Errorf("not sent to %s: %w", mate.name(), sendErr))
			continue
		}
		verb := map[bool]string{false: "Sent", true: "Would send"}[p.DryRun]
		asked, lines = append(asked, mate.Handle), append(lines, fmt.Sprintf(`✉ %s → %s: "%s"`, verb, mate.name(), shown(question, 100)))
	}
	if who == "" && pr != nil && !p.DryRun {
		err = errors.Join(err, p.editProject(pr, func(root yamlfile.Mapping) {
			for _, handle := range asked {
				p.setTeamEntry(root.Own("team_context", yamlfile.Items()), handle, "pending", nil)
			}
		}))
	}
	result.Summary, result.Data = strings.Join(lines, "\n"), struct {
		SentTo []string `json:"sent_to"`
	}{asked}
	return result, err
}

// recipients takes a handle, else part of a display name.
func (t team) recipients(who string) ([]teammate, error) {
	if who == "" && len(t.members) == 0 {
		return nil, errors.New("No teammate has shared a Pulse folder yet (or you haven't accepted + added the shortcut).")
	} else if who == "" {
		return t.members, nil
	}
	found := t.withHandle(who)
	if len(found) == 0 {
		found = t.where(func(mate teammate) bool {
			return strings.Contains(fold(mate.DisplayName), fold(who)) || strings.Contains(fold(naturalOrder(mate.DisplayName)), fold(who))
		})
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s hasn't shared a Pulse folder yet (or you haven't accepted + added the shortcut).", shown(who, 80))
	}
	var names []string
	for _, mate := range found {
		names = append(names, shown(cmp.Or(mate.DisplayName, mate.Handle), 80))
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%q is ambiguous, so nothing was sent. It could be: %s.", who, strings.Join(names, "; "))
	}
	return found, nil
}

func (p *Pulse) sendRequest(mate teammate, question, slug string) error {
	request := message{Type: typeRequest, RequestID: uuid.NewString(), ProjectID: slug, From: p.handle, Task: question, CreatedAt: p.now().Format(time.RFC3339)}
	content, err := request.encode()
	if err != nil || p.DryRun {
		return err
	}
	return underFreeName(mate.Inbox, request.fileName(p.now()), func(path string) error { return safefile.CreateShared(path, content) })
}

// Reply answers a waiting request by hand. from tells apart senders that used one id.
func (p *Pulse) Reply(ctx context.Context, id, from, outcome, result string, sources []string) (cli.Result, error) {
	a := answer{status(outcome), result, sources}
	if err := a.check(); err != nil {
		return cli.Result{}, fmt.Errorf("--%w", err)
	}
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	err := pass.locked(ctx, func(in inbox) error {
		copies := slices.DeleteFunc(in.letters, func(l letter) bool {
			named := l.RequestID == id || len(id) >= 8 && strings.HasPrefix(l.RequestID, id)
			return l.Type != typeRequest || !named || from != "" && fold(from) != fold(l.From) || p.isHandled(l.key())
		})
		if len(copies) == 0 {
			return fmt.Errorf("no request %q waits for an answer; see `pulse-poll inbox`", id)
		}
		if slices.ContainsFunc(copies, func(l letter) bool { return l.key() != copies[0].key() }) {
			return fmt.Errorf("several requests have the id %q; give all of it, and say whose with --from HANDLE", id)
		}
		return pass.process(ctx, copies, func(_ context.Context, l letter) (step, error) { return pass.prepareReply(l, a, l.ProjectID) })
	})
	if err == nil && pass.Processed == 0 {
		err = errors.New("the reply was not written")
	}
	if p.DryRun {
		pass.Lines = append(pass.Lines, "(dry run: nothing was written)")
	}
	return cli.Result{Summary: strings.Join(pass.Lines, "\n"), Warnings: pass.warnings, BareWarnings: true}, err
}
