package pulse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/pulse/shared"
)

// previewData holds the fields that a preview adds to the --json output.
type previewData struct {
	Answer   shared.Answer `json:"answer"`
	Projects []string      `json:"projects"`
	Draft    string        `json:"draft,omitempty"`
}

// Preview shows the answer that a poll would write to a question, and the draft that it would offer. It sends nothing.
func (p *Pulse) Preview(ctx context.Context, question, slug string) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	if strings.TrimSpace(question) == "" {
		return cli.Result{}, errors.New("the question is missing")
	}
	s, err := p.loadSharing()
	if err != nil {
		return cli.Result{}, err
	}
	_, warnings := s.refresh()
	request := message{Request: shared.Request{Type: typeRequest, RequestID: "preview", ProjectID: slug, From: p.handle, Task: question}}
	response, err := s.responder().Respond(ctx, request.Request)
	if err != nil {
		return cli.Result{}, err
	}
	drafts := &drafter{sharing: s}
	answer, d := response.Answer(), drafts.draftFor(request, response.Slugs)
	if slug != "" && len(response.Slugs)+len(d.Slugs) == 0 && s.projects.ByID(slug) == nil {
		return cli.Result{}, fmt.Errorf("there is no project %q in %s", slug, p.path("projects"))
	}
	summary := fmt.Sprintf("Would send (%s):", answer.Status)
	lines := []string{summary, safeQuote(answer.Result)}
	if len(answer.Sources) > 0 {
		lines = append(lines, "Sources: "+safeLine(strings.Join(answer.Sources, ", "), 600))
	}
	if p.Settings.Answers == AnswerManual {
		lines = append(lines, "Under `answers: manual`, the question waits for your reply instead.")
	} else if d.Text != "" {
		lines = append(lines, fmt.Sprintf("You would get this draft from %s, which is not shared:", safeLine(strings.Join(d.Slugs, ", "), 300)), safeQuote(d.Text))
	}
	warnings = slices.Concat(warnings, drafts.unreadable(), p.noProjectsWarning())
	data := previewData{Answer: answer, Projects: cli.List(response.Slugs), Draft: d.Text}
	return cli.Result{Summary: summary, Text: strings.Join(append(lines, warnings...), "\n"), Data: data, Warnings: warnings, BareWarnings: true}, nil
}
