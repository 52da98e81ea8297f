package pulse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
	"keeptime/internal/schedule"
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

// draftAnswer works out the answer to a request, and writes nothing. After an error the request stays in the inbox.
func (p *Pulse) draftAnswer(ctx context.Context, folder *projectFolder, request message) (d draft, err error) {
	pr := folder.forRequest(request)
	if pr != nil {
		d.projects = []*project{pr}
	}
	switch {
	case pr != nil && pr.err != nil:
		err = pr.err
	case folder.isPrivate(pr):
		d.answer = answer{Status: declined, Result: "This project is not shared."}
	case p.Settings.Answers == AnswerCommand:
		d.answer, err = p.answerByCommand(ctx, request, pr)
	case pr == nil || len(pr.facts()) == 0:
		d.answer = answer{Status: noContext, Result: "No project of mine clearly matches this question."}
	default:
		d.answer = answer{answered, strings.Join(pr.linesFor(request.Task), "\n"), []string{"projects/" + filepath.Base(pr.path)}}
		d.clear = true
	}
	return d, err
}

func (p *Pulse) answerByCommand(ctx context.Context, request message, pr *project) (a answer, err error) {
	if p.DryRun {
		return answer{Status: answered, Result: "(from pulse.answer_command)"}, nil
	}
	input, err := json.Marshal(struct {
		Request message  `json:"request"`
		Context *project `json:"context"`
	}{request, pr})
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

// fact is one line of an answer. Its cues are the words, separated by spaces, with which a question asks for this
// kind of fact.
type fact struct{ text, cues string }

// facts returns every line that could be sent about the project, most important first.
func (pr *project) facts() (facts []fact) {
	add := func(cues, label, value string, details ...string) {
		// A detail such as "due " is a label whose value is missing.
		details = slices.DeleteFunc(details, func(d string) bool { return d == "" || strings.HasSuffix(d, " ") })
		if len(details) > 0 {
			value = strings.TrimSpace(value + " (" + strings.Join(details, ", ") + ")")
		}
		if value != "" {
			facts = append(facts, fact{text.Shorten(label+": "+value, 600), cues})
		}
	}
	add("status going doing risk risks track health", "Status of "+cmp.Or(pr.Name, pr.Slug), pr.Status, "risk "+pr.Risk, "verified "+pr.LastVerified)
	add("summary overview scope", "Summary", pr.Summary)
	for _, c := range pr.Commitments {
		if c.isOpen() {
			add("commitment commitments committed due deadline deadlines owe owes open next outstanding promised when", "Open commitment", c.What, "by "+c.Who, "to "+c.To, "due "+c.Due)
		}
	}
	for _, s := range pr.Stakeholders {
		add("who stakeholder stakeholders contact contacts people involved", "Stakeholder", s.Name, s.Role, s.Org)
	}
	timeline := slices.Clone(pr.Timeline)
	slices.SortStableFunc(timeline, func(a, b timelineEntry) int { return dateOf(a.Date).Compare(dateOf(b.Date)) })
	for _, h := range slices.Backward(timeline) {
		add("recent recently latest lately last happened news timeline history", cmp.Or(h.Date, "Earlier"), h.Event)
	}
	return facts
}

// linesFor picks the lines of an answer. Facts that share words with the question come first, then facts of a kind
// that it asks for.
func (pr *project) linesFor(question string) []string {
	named := match.Words(pr.Slug + " " + pr.Name)
	asked := slices.Compact(slices.Sorted(slices.Values(match.Words(text.Shorten(question, 2000)))))
	facts, scores := pr.facts(), map[fact]int{}
	for _, f := range facts {
		said, cued := stems(f.text), 0
		for _, word := range asked {
			if slices.Contains(strings.Fields(f.cues), word) {
				cued = 1
			} else if said[stem(word)] && !match.IsStopWord(word) && !slices.Contains(named, word) {
				scores[f] += 2
			}
		}
		scores[f] += cued
	}
	slices.SortStableFunc(facts, func(a, b fact) int { return scores[b] - scores[a] })
	var lines []string
	for _, f := range facts[:min(maxAnswerLines, len(facts))] {
		lines = append(lines, f.text)
	}
	return lines
}

func stem(word string) string { return strings.TrimSuffix(word, "s") }

func stems(s string) map[string]bool {
	found := map[string]bool{}
	for _, word := range match.Keywords(s) {
		found[stem(word)] = true
	}
	return found
}

// dateOf parses a date. Anything else gives the zero time, which sorts as the oldest.
func dateOf(s string) time.Time {
	if s == "" {
		return time.Time{}
	}
	t, _ := schedule.ParseTime(s, time.UTC)
	return t
}
