package pulse

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"keeptime/internal/cli"
)

// previewData holds the fields that a preview adds to the --json output.
type previewData struct {
	Answer   answer     `json:"answer"`
	Clear    bool       `json:"clear"`
	Projects []string   `json:"projects"`
	HeldBack []heldText `json:"held_back"`
}

// Preview shows the answer that a poll would write to a question, and what it would hold back. It sends nothing.
func (p *Pulse) Preview(ctx context.Context, question, slug string) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	if strings.TrimSpace(question) == "" {
		return cli.Result{}, errors.New("the question is missing")
	}
	folder, err := p.listProjects()
	if err != nil {
		return cli.Result{}, err
	}
	d, err := p.draftAnswer(ctx, folder, message{Type: typeRequest, RequestID: "preview", ProjectID: slug, From: p.handle, Task: question})
	if err != nil {
		return cli.Result{}, err
	}
	if slug != "" && len(d.projects) == 0 && folder.byID(slug) == nil {
		return cli.Result{}, fmt.Errorf("there is no project %q in %s", slug, p.path("projects"))
	}
	data := previewData{Answer: d.answer, Clear: d.clear, Projects: []string{}, HeldBack: []heldText{}}
	for _, pr := range d.projects {
		data.Projects = append(data.Projects, pr.Slug)
		if why := folder.whyPrivate(pr); why != "" {
			data.HeldBack = append(data.HeldBack, heldText{Project: pr.Slug, Text: "the whole project", Reason: why})
		} else {
			data.HeldBack = append(data.HeldBack, pr.heldBack...)
			data.HeldBack = append(data.HeldBack, p.unasked(pr, d.Result)...)
		}
	}
	summary := fmt.Sprintf("Would send (%s):", d.Status)
	lines := []string{summary, safeQuote(d.Result)}
	if len(d.Sources) > 0 {
		lines = append(lines, "Sources: "+safeLine(strings.Join(d.Sources, ", "), 600))
	}
	if p.Settings.Answers == AnswerManual || p.Settings.Answers == AnswerReview && !d.clear {
		lines = append(lines, fmt.Sprintf("Under `answers: %s`, the question waits for your reply instead.", p.Settings.Answers))
	}
	if len(data.HeldBack) > 0 {
		lines = append(lines, "", "Held back:")
	}
	for _, held := range data.HeldBack {
		lines = append(lines, fmt.Sprintf("  %s: %s — %s", safeLine(held.Project, 100), safeLine(held.Text, 300), safeLine(held.Reason, 200)))
	}
	warnings := append(folder.unreadable(), p.noProjectsWarning()...)
	return cli.Result{Summary: summary, Text: strings.Join(append(lines, warnings...), "\n"), Data: data, Warnings: warnings, BareWarnings: true}, nil
}

// unasked returns the delicate lines that an answer left out, and that another question could get.
func (p *Pulse) unasked(pr *project, result string) (left []heldText) {
	for _, f := range p.facts(pr) {
		if f.IsDelicate && !strings.Contains(result, f.sentence) {
			left = append(left, heldText{Project: pr.Slug, Text: f.Text, Reason: "it may be delicate, so only a question about it gets it"})
		}
	}
	return left
}
