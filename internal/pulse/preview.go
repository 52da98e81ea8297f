package pulse

import (
	"context"
	"slices"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/pulse/shared"
)

// Preview is what a poll would do with a question.
type Preview struct {
	Answer     shared.Answer `json:"answer"`
	Projects   []string      `json:"projects"`
	Draft      string        `json:"draft,omitempty"`
	DraftSlugs []string      `json:"-"`
	// Waits is true under `answers: manual`, where the question would wait for the owner instead.
	Waits    bool     `json:"-"`
	Warnings []string `json:"-"`
}

// Preview answers a question as if a teammate had asked it about the project, which may be "". It sends nothing.
func (p *Pulse) Preview(ctx context.Context, question, slug string) (Preview, error) {
	if strings.TrimSpace(question) == "" {
		return Preview{}, errNoQuestion
	}
	s, err := p.read(ctx)
	if err != nil {
		return Preview{}, err
	}
	_, warnings := s.refresh()
	request := p.newMessage(typeRequest, "preview", slug)
	request.Task = question
	response, err := s.responder().Respond(ctx, request.Request)
	if err != nil {
		return Preview{}, err
	}
	d := s.draftAnswer(request, response.Slugs)
	if slug != "" && len(response.Slugs)+len(d.Slugs) == 0 && s.projects.ByID(slug) == nil {
		return Preview{}, p.noSuchProject(slug)
	}
	return Preview{
		Answer: response.Answer(), Projects: cli.List(response.Slugs), Draft: d.Text, DraftSlugs: d.Slugs,
		Waits: p.Settings.Answers == AnswerManual, Warnings: slices.Concat(warnings, s.unreadableProjects(), s.noProjectsWarning()),
	}, nil
}
