package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"keeptime/internal/base/safefile"
)

// Question is what the owner asks of teammates.
type Question struct {
	To      string `json:"to,omitempty" jsonschema:"a handle, or part of a name"` // "" is every teammate
	Text    string `json:"question" jsonschema:"it has to make sense without this conversation"`
	Project string `json:"project,omitempty" jsonschema:"the slug of the project that it is about"`

	privateProject string // the slug, in place of Project, if the request must not carry it
}

// Asked is what became of a Question.
type Asked struct {
	SentTo    []string   `json:"sent_to"` // handles
	Teammates []Teammate `json:"-"`
	Text      string     `json:"-"`
	Notes     []string   `json:"-"`
	Warnings  []string   `json:"-"`
}

var errNoQuestion = errors.New("the question is missing")

// Ask sends a question. It holds the lock until the teammates are marked as pending, or a poll could record a quick
// answer first, and the mark would overwrite it.
func (p *Pulse) Ask(ctx context.Context, q Question) (asked Asked, err error) {
	if strings.TrimSpace(q.Text) == "" {
		return asked, errNoQuestion
	}
	err = p.update(ctx, func(s *session) error {
		team := p.discover()
		asked = Asked{Text: q.Text, Warnings: team.problems}
		recipients, err := team.recipients(q.To)
		if err != nil {
			return cmp.Or(p.rootErr, err)
		}
		pr := s.projects.ByID(q.Project)
		switch {
		case q.Project == "":
		case pr == nil && q.To == "":
			return fmt.Errorf("nothing was sent: %w", p.noSuchProject(q.Project))
		case pr == nil:
			asked.Warnings = append(asked.Warnings, fmt.Sprintf("⚠ You have no project %s, so the answer will be kept in .broadcast-orphans until you do.", safeLine(q.Project, 100)))
		case s.whyLeftOut(pr) != "" && s.Grants[pr.Slug].Slug == "":
			q.Project, q.privateProject = "", pr.Slug
			asked.Notes = []string{fmt.Sprintf("Only your words are sent, and not the name %s, since %s.", safeLine(pr.Slug, 100), safeLine(s.whyLeftOut(pr), 300))}
		default:
			q.Project = pr.Slug
		}
		asked.Teammates, err = p.sendQuestion(recipients, q, func(Teammate) uuid.UUID { return uuid.New() })
		asked.SentTo = handlesOf(asked.Teammates)
		if q.To == "" && pr != nil {
			err = errors.Join(err, p.editor().MarkPending(pr, asked.SentTo))
		}
		return err
	})
	return asked, err
}

func (p *Pulse) noSuchProject(slug string) error {
	return fmt.Errorf("there is no project %q in %s", slug, p.path("projects"))
}

// sendQuestion writes a request into each inbox, and returns the teammates who have it.
func (p *Pulse) sendQuestion(recipients []Teammate, q Question, idFor func(Teammate) uuid.UUID) (reached []Teammate, err error) {
	for _, mate := range recipients {
		if sendErr := p.sendRequest(mate, q, idFor(mate).String()); sendErr != nil {
			err = errors.Join(err, fmt.Errorf("not sent to %s: %w", mate.name(), sendErr))
		} else {
			reached = append(reached, mate)
		}
	}
	return reached, err
}

// sendRequest first remembers the question and its private project, since the response has neither.
func (p *Pulse) sendRequest(mate Teammate, q Question, id string) error {
	request := p.newMessage(typeRequest, id, q.Project)
	request.Task, request.displayName = q.Text, p.state.Name
	content, err := request.encode()
	if err == nil && q.privateProject != "" {
		err = p.remember("asked", keyOf(id, "project"), q.privateProject)
	}
	if err == nil {
		err = p.remember("asked", keyOf(id), q.Text)
	}
	if err != nil || p.DryRun {
		return err
	}
	err = safefile.CreateShared(filepath.Join(mate.Inbox, request.fileName(p.now())), content)
	if errors.Is(err, fs.ErrExist) { // the name has the id, so this request has been sent before
		return nil
	}
	return err
}

// recallQuestion returns the question that a response answers, and the project that it is about. Either may be "".
func (p *Pulse) recallQuestion(response Message) (question, slug string) {
	return p.recall("asked", keyOf(response.RequestID)), cmp.Or(response.ProjectID, p.recall("asked", keyOf(response.RequestID, "project")))
}
