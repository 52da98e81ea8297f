package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/store"
)

// This file turns a sentence into Fields. Only fields are ever stored, so a sentence and its fields cannot mean two things.

// SentenceRequest is a request in English. The Fields override what it says.
type SentenceRequest struct {
	Sentence string `json:"sentence,omitempty" jsonschema:"the request in plain English; any other field overrides what it says"`
	Fields
}

// Interpretation is what a sentence may ask for. With no Doubt it has exactly one reading, and otherwise any number.
type Interpretation struct {
	Readings []Reading `json:"readings"`
	Doubt    string    `json:"doubt,omitempty"`
	// Text is what a reminder would say at a time that is given apart, and Message is the field that says it. Text is
	// "" for a watch.
	Text    string `json:"text,omitempty"`
	Message string `json:"message,omitempty"`
}

// Reading is one thing that a sentence may ask for.
type Reading struct {
	Fields Fields `json:"fields"` // for Add
	Says   string `json:"says"`   // what that would store, in words
}

// Interpret reads a sentence, and stores nothing.
func Interpret(ctx context.Context, c obligation.Checker, r SentenceRequest) (Interpretation, error) {
	c, err := r.inZone(c)
	if err != nil {
		return Interpretation{}, err
	}
	m, err := sentence.Parse(r.Sentence, c.Now())
	if err != nil {
		return Interpretation{}, fmt.Errorf("nothing was added: %w. For other ways to say it, see `obligations-check add --help`", err)
	}
	// A sentence with no time of its own is all text, if the fields give the time.
	if m.Untimed && (r.setsStart() || r.setsPattern()) {
		m = sentence.Meaning{Readings: []sentence.Options{{Message: sentence.ReminderMessage(m.Text)}}}
	}
	for _, key := range m.MaybeKeys {
		if r.Jira == nil && !knowsJiraProject(ctx, c, key) {
			m.Doubt = fmt.Sprintf("%s is in no Jira project that is known here, and only Jira and GitHub can be watched", key)
		}
	}
	return interpret(m, r.Fields, c.Now())
}

// InterpretTime reads the answer to the question when to remind of a text. The request's Sentence is that answer.
func InterpretTime(c obligation.Checker, r SentenceRequest, reminder string) (Interpretation, error) {
	c, err := r.inZone(c)
	if err != nil {
		return Interpretation{}, err
	}
	return interpret(sentence.ParseAnswer(r.Sentence, reminder, c.Now()), r.Fields, c.Now())
}

// interpret leaves out each reading of a sentence in doubt that could not be stored.
func interpret(m sentence.Meaning, given Fields, now time.Time) (Interpretation, error) {
	result := Interpretation{Doubt: m.Doubt, Text: m.Text, Message: cmp.Or(value(given.Message), sentence.ReminderMessage(m.Text))}
	for _, said := range m.Readings {
		f := given.over(said)
		o, err := create(f, now)
		if err == nil && said.EndsWithCause && !f.setsExpiry() && o.Expiry.Kind == store.Never && o.Watch.CauseGone() != "" {
			f.ExpiresIf = new(o.Watch.CauseGone())
			o, err = create(f, now)
		}
		if err == nil {
			result.Readings = append(result.Readings, Reading{f, timingInWords(o, now) + ": " + text.OneLine(o.Preview())})
		} else if m.Doubt == "" {
			return result, err
		}
	}
	return result, nil
}

// over fills in the fields that are not given from what a sentence said. A field also replaces those that it cannot go with.
func (f Fields) over(said sentence.Options) Fields {
	given := f
	fill := func(field **string, said string, rivals ...*string) {
		if said != "" && *field == nil && !anyGiven(rivals...) {
			*field = &said
		}
	}
	states := []*string{given.When, given.Whenever, given.Until, given.Status}
	fill(&f.PR, said.PR, given.Issue)
	fill(&f.Issue, said.Issue, given.PR)
	fill(&f.Jira, said.Jira)
	fill(&f.Repo, said.Repo)
	fill(&f.When, said.When, states...)
	fill(&f.Whenever, said.Whenever, states...)
	fill(&f.Until, said.Until, states...)
	fill(&f.Status, said.Status, states...)
	fill(&f.Reviewer, said.Reviewer)
	fill(&f.Base, said.Base)
	fill(&f.Text, said.Text, given.Message)
	fill(&f.Message, said.Message)
	// At alone fires once, so a field that asks for more makes the time a start.
	if anyGiven(given.MaxFires, given.Cooldown, given.ExpiresAfterFires) && said.At != "" {
		said.At, said.After = "", said.At
	}
	fill(&f.At, said.At, given.After)
	fill(&f.After, said.After, given.At)
	fill(&f.Every, said.Every, given.RRule)
	fill(&f.Expires, said.Expires, given.ExpiresIf, given.ExpiresAfterFires, given.At, given.After, given.Every, given.RRule)
	fill(&f.MaxFires, said.MaxFires, given.ExpiresAfterFires, given.Whenever, given.Every, given.RRule)
	fill(&f.Cooldown, said.Cooldown, given.Whenever, given.At, given.Every, given.RRule)
	return f
}

// knowsJiraProject reports whether a stored obligation names the project of a key, or else Jira has that ticket.
func knowsJiraProject(ctx context.Context, c obligation.Checker, key string) bool {
	project := key[:strings.LastIndex(key, "-")+1]
	namesProject := func(part condition.Condition) bool {
		return slices.ContainsFunc(jira.NamedKeys(part.Query), func(other string) bool { return strings.HasPrefix(other, project) })
	}
	files, _ := c.Read(c.Stores...) // adding to a store that cannot be read reports that
	for _, f := range files {
		if slices.ContainsFunc(f.Active(), func(o *store.Obligation) bool { return o.Condition.Has(namesProject) }) {
			return true
		}
	}
	found, err := c.Observer().SearchJira(ctx, "key = "+key)
	return err == nil && len(found.Rows) > 0
}
