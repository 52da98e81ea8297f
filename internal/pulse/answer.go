package pulse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/pulse/match"
)

const (
	maxAnswerLines = 8
	answerTimeout  = 2 * time.Minute
)

// draft is an answer that has not been sent, with what the owner needs to judge it.
type draft struct {
	answer
	// clear says that one project is clearly ahead and that it holds the fact asked for. Only such an answer is safe
	// to send unread under `answers: review`.
	clear    bool
	projects []*project // those that the question is about
}

// slugs names the projects of the draft, separated by slugSeparator. With none, it is the request's own project_id.
func (d draft) slugs(request message) string {
	var slugs []string
	for _, pr := range d.projects {
		slugs = append(slugs, pr.Slug)
	}
	return cmp.Or(strings.Join(slugs, slugSeparator), request.ProjectID)
}

// slugSeparator holds a slash, which no file's name can.
const slugSeparator = " / "

// The refusals are the same whatever the reason, so that none hints at a project or at what was held back.
const (
	noProjectText = "No project of mine clearly matches this question. Ask again with the name of the customer or the project."
	noFactText    = "I know the project, but have nothing on that. Ask again in other words, or ask for its status, people or commitments."
	notSharedText = "This project is not shared."
	thanksText    = "I found no question in this. To ask one, name the customer or the project."
)

func noFact() answer { return answer{Status: noContext, Result: noFactText, knowsProject: true} }

// draftAnswer works out the answer to a request, and writes nothing. After an error the request stays in the inbox.
func (p *Pulse) draftAnswer(ctx context.Context, folder *projectFolder, request message) (d draft, err error) {
	if match.IsThanks(request.Task) && p.Settings.Answers != AnswerCommand {
		return draft{answer: answer{Status: noContext, Result: thanksText}}, nil
	}
	about, candidates := folder.search(request)
	var shared []found
	for _, f := range about {
		for _, file := range folder.versions(f.project) {
			if file.err != nil {
				return d, file.err
			}
		}
		if !folder.isPrivate(f.project) {
			shared = append(shared, f)
			d.projects = append(d.projects, f.project)
		}
	}
	switch {
	case len(shared) == 0 && len(about) > 0:
		d.projects = []*project{about[0].project}
		d.answer = answer{Status: declined, Result: notSharedText}
		// "Do you know Tom Berger?" must not reveal that there is a tom-berger-exit.yaml.
		if !about[0].match.InFull || about[0].project.hasPrivateName {
			d.answer = answer{Status: noContext, Result: noProjectText}
		}
	case p.Settings.Answers == AnswerCommand:
		d.answer, err = p.answerByCommand(ctx, request, d.projects, candidates)
	case len(shared) == 0:
		d.answer = answer{Status: noContext, Result: noProjectText}
	default:
		d = p.answerFrom(shared)
		d.clear = d.clear && len(about) == 1
	}
	return d, err
}

// answerFrom writes the answer from the projects that a question is about. Several share the lines between them.
func (p *Pulse) answerFrom(about []found) draft {
	d := draft{answer: noFact()}
	var parts []string
	for _, f := range about {
		d.projects = append(d.projects, f.project)
		lines, selection := p.linesFor(f, max(4, maxAnswerLines/len(about)))
		if len(lines) == 0 {
			continue
		}
		if len(about) > 1 {
			lines[0] = "[" + cmp.Or(f.project.Name, f.project.Slug) + "] " + lines[0]
		}
		parts = append(parts, lines...)
		d.answer = answer{Status: answered, Result: strings.Join(parts, "\n"), Sources: append(d.Sources, "projects/"+filepath.Base(f.project.path))}
		d.clear = selection.Certain
	}
	return d
}

// commandInput is what pulse.answer_command reads.
type commandInput struct {
	Request message  `json:"request"`
	Context *project `json:"context"`
	// Candidates stand in for Context when no one project is certain.
	Candidates []*project `json:"candidates,omitempty"`
}

func (p *Pulse) answerByCommand(ctx context.Context, request message, about, candidates []*project) (a answer, err error) {
	if p.DryRun {
		return answer{Status: answered, Result: "(from pulse.answer_command)"}, nil
	}
	given := commandInput{Request: request}
	switch len(about) {
	case 0:
		given.Candidates = candidates
	case 1:
		given.Context = about[0]
	default:
		given.Candidates = about
	}
	input, err := json.Marshal(given)
	if err != nil {
		return a, err
	}
	out, err := child.Output(ctx, child.Command{
		Argv: p.Settings.AnswerCommand, Dir: string(p.Config.Dir), Stdin: bytes.NewReader(input), Timeout: answerTimeout, Limit: messageLimit,
	})
	if err == nil {
		err = json.Unmarshal(out, &a)
	}
	if err == nil {
		err = a.check()
	}
	if err != nil {
		return a, fmt.Errorf("pulse.answer_command: %w", err)
	}
	return a, nil
}

func stem(word string) string { return strings.TrimSuffix(word, "s") }

func stems(s string) map[string]bool {
	found := map[string]bool{}
	for _, word := range match.Keywords(s) {
		found[stem(word)] = true
	}
	return found
}
