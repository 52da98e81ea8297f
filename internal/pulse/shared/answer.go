package shared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// Status says whether an answer has what was asked.
type Status string

// The statuses.
const (
	Answered  Status = "answered"
	NoContext Status = "no_context"
	Declined  Status = "declined"
)

// ParseStatus reads a status in any letter case.
func ParseStatus(s string) (Status, error) { return text.Choose(s, Answered, NoContext, Declined) }

// Answer is the content of a response.
type Answer struct {
	Status  Status   `json:"status,omitempty"`
	Result  string   `json:"result,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// Response is an answer that may leave. Only a Responder and FromOwner make one, and nothing else can be sent.
type Response struct {
	answer Answer
	// Slugs are those of the shared projects that it is about.
	Slugs []string
}

// Answer returns its content.
func (r Response) Answer() Answer { return r.answer }

// FromOwner makes a response of words that the owner has written or approved.
func FromOwner(a Answer) (Response, error) {
	err := a.complete()
	return Response{answer: a}, err
}

// complete validates an answer that a person or a command wrote, and fills in a default result.
func (a *Answer) complete() (err error) {
	a.Status, err = ParseStatus(string(a.Status))
	if err != nil {
		return fmt.Errorf("status: %w", err)
	}
	if a.Status == Answered && strings.TrimSpace(a.Result) == "" {
		return errors.New("result: is missing")
	}
	a.Result = cmp.Or(strings.TrimSpace(a.Result), map[Status]string{NoContext: "No context on this.", Declined: "This is not shared."}[a.Status])
	return nil
}

// nothingShared is the same for a project that is private, not yet shared, or not there.
const nothingShared = "I have nothing shared on this. If there is more to say, a later answer will follow."

// Request is a teammate's question, as answer_command reads it.
type Request struct {
	Type      string `json:"type"`
	RequestID string `json:"request_id"`
	ProjectID string `json:"project_id"`
	From      string `json:"from_handle"`
	Task      string `json:"task,omitempty"`
	CreatedAt string `json:"created_at"`
}

// Responder answers questions from a Store.
type Responder struct {
	store   Store
	finder  Finder
	today   string
	command *Command
}

// NewResponder returns one for a day, given as YYYY-MM-DD. With a command, that words the answers.
func NewResponder(store Store, today string, command *Command) Responder {
	return Responder{store, store.finder(), today, command}
}

// Respond answers a question. After an error it has to be asked again later.
func (r Responder) Respond(ctx context.Context, request Request) (response Response, err error) {
	about, candidates := r.finder.Find(request.ProjectID, request.Task)
	for _, found := range about {
		if r.store.Grants[found.Slug].IsUnreadable {
			return Response{}, fmt.Errorf("the file of the open project %s cannot be read", found.Slug)
		}
		response.Slugs = append(response.Slugs, found.Slug)
	}
	if r.command != nil {
		response.answer, err = r.askCommand(ctx, request, about, candidates)
	} else {
		response.answer = Compose(about, func(found Found) []Line { return r.linesOf(found, len(about)) })
	}
	return response, err
}

// linesOf returns an approved text whole and unchanged, and of an open project what bears on the question.
func (r Responder) linesOf(found Found, projects int) []Line {
	grant := r.store.Grants[found.Slug]
	if !grant.IsOpen {
		return grant.Dated(grant.Day)
	}
	lines := found.Pick(projects)
	for i, line := range lines {
		if line.Due != "" && line.Due < r.today {
			lines[i].Details += ", overdue"
		}
	}
	return lines
}

// Dated returns the lines as a teammate gets them if the text is approved on this day.
func (t Text) Dated(day string) []Line {
	return append(slices.Clone(t.Lines), Line{Text: "(As approved on " + day + ".)"})
}

// Compose puts the lines of one or more projects together.
func Compose(about []Found, linesOf func(Found) []Line) Answer {
	var parts, sources []string
	for _, found := range about {
		part := Join(linesOf(found))
		if part == "" {
			continue
		}
		if len(about) > 1 {
			part = "[" + found.Slug + "] " + part
		}
		parts, sources = append(parts, part), append(sources, found.Source())
	}
	if len(parts) == 0 {
		return Answer{Status: NoContext, Result: nothingShared}
	}
	return Answer{Status: Answered, Result: strings.Join(parts, "\n"), Sources: sources}
}
