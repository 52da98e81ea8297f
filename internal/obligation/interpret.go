package obligation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/jira"
)

// This file turns a sentence into flags. Only flags are ever stored, so a sentence and its flags cannot mean two things.

// Interpretation is what a sentence may ask for. With no Doubt it has exactly one reading, and otherwise any number.
type Interpretation struct {
	Readings []Reading
	Doubt    string
	// Text is what a reminder would say at a time that is given apart. It is "" for a watch.
	Text    string
	Message Flag // the --message that says Text
}

// Reading is one thing that a sentence may ask for.
type Reading struct {
	Flags Flags
	Says  string // what the flags would store, in words
}

// Interpret reads a sentence. The flags that came with it override what it says.
func (w Watcher) Interpret(ctx context.Context, typed string, given Flags) (Interpretation, error) {
	now, err := given.inZone(w.now())
	if err != nil {
		return Interpretation{}, err
	}
	w.ownerZone = now.Location()
	m, err := sentence.Parse(typed, now)
	if err != nil {
		return Interpretation{}, fmt.Errorf("nothing was added: %w. Use flags instead; see `obligations-check add --help`", err)
	}
	// A sentence with no time of its own is all text, if the flags give the time.
	if m.Untimed && anySet(given.At, given.After, given.Every, given.RRule) {
		m = sentence.Meaning{Readings: []sentence.Options{{Message: sentence.ReminderMessage(m.Text)}}}
	}
	for _, key := range m.MaybeKeys {
		if !given.Jira.Set && !w.knowsJiraProject(ctx, key) {
			m.Doubt = fmt.Sprintf("%s is in no Jira project that is known here, and only Jira and GitHub can be watched", key)
		}
	}
	return w.interpretation(m, given)
}

// InterpretTime reads the answer to the question when to remind of a text.
func (w Watcher) InterpretTime(answer, reminder string, given Flags) (Interpretation, error) {
	now, err := given.inZone(w.now())
	if err != nil {
		return Interpretation{}, err
	}
	w.ownerZone = now.Location()
	return w.interpretation(sentence.ParseAnswer(answer, reminder, now), given)
}

// interpretation leaves out each reading of a sentence in doubt that could not be stored.
func (w Watcher) interpretation(m sentence.Meaning, given Flags) (Interpretation, error) {
	result := Interpretation{Doubt: m.Doubt, Text: m.Text, Message: given.over(sentence.Options{Message: sentence.ReminderMessage(m.Text)}).Message}
	for _, options := range m.Readings {
		reading, err := w.reading(options, given)
		if err == nil {
			result.Readings = append(result.Readings, reading)
		} else if m.Doubt == "" {
			return result, err
		}
	}
	return result, nil
}

func (w Watcher) reading(said sentence.Options, given Flags) (Reading, error) {
	flags := given.over(said)
	if said.EndsWithCause && !anySet(flags.Expires, flags.ExpiresIf, flags.ExpiresAfterFires) {
		var d draft
		if err := flags.apply(&d, w.now()); err != nil {
			return Reading{}, err
		}
		if gone := causeGone(d.watch); gone != "" && d.expires.IsZero() {
			flags.ExpiresIf = Flag{Value: gone, Set: true}
		}
	}
	o, err := build(draft{}, flags, w.now())
	if err != nil {
		return Reading{}, err
	}
	if o.err != nil {
		return Reading{}, o.err
	}
	o.created = w.now()
	return Reading{Flags: flags, Says: o.timingInWords(w.now()) + ": " + text.OneLine(o.preview())}, o.checkNew(w.now())
}

// over fills in the flags that are not given from what a sentence said. A flag also replaces those that it cannot go with.
func (f Flags) over(said sentence.Options) Flags {
	given := f
	fill := func(flag *Flag, value string, rivals ...Flag) {
		if value != "" && !flag.Set && !anySet(rivals...) {
			*flag = Flag{Value: value, Set: true}
		}
	}
	states := []Flag{given.When, given.Whenever, given.Until, given.Status}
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
	// --at alone fires once, so a flag that asks for more makes the time a start.
	if anySet(given.MaxFires, given.Cooldown, given.ExpiresAfterFires) && said.At != "" {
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
func (w Watcher) knowsJiraProject(ctx context.Context, key string) bool {
	project := key[:strings.LastIndex(key, "-")+1]
	inProject := func(other string) bool { return strings.HasPrefix(other, project) }
	for _, store := range w.Stores {
		l, err := store.load(w.now())
		if err != nil {
			continue // adding to it reports that
		}
		for _, o := range l.open() {
			if slices.ContainsFunc(o.condition.all(), func(c condition) bool { return slices.ContainsFunc(jira.NamedKeys(c.query), inProject) }) {
				return true
			}
		}
	}
	found, err := w.newObserver(nil).jira.Search(ctx, "key = "+key, jiraFields(nil))
	return err == nil && len(found.Rows) > 0
}
