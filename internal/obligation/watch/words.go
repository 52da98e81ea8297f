package watch

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
)

var say = language.NewPhrase

var (
	sayReminder = say("Reminder: %s", "Напоминание: %s")
	sayHandoff  = say("Open handoff for %s — external motion detected. Resume the session?", "По переданной задаче %s есть движение. Возобновить сессию?")
)

// statement says something of a target.
func statement(target sentence.Target, words string) string {
	if !strings.HasSuffix(words, "?") {
		words += "."
	}
	return target.String() + " " + words + " " + condition.About
}

// statements returns what each of the watch's queries says when it holds.
func (w Watch) statements(l language.Language) (said []string) {
	for _, clause := range w.Clauses {
		for _, p := range w.probes(clause, l) {
			said = append(said, p.says)
		}
	}
	return said
}

// Message renders the message: the owner's own words, and then what has been found.
func (w Watch) Message(l language.Language) string {
	found := condition.Found
	if said := w.statements(l); len(said) == 1 {
		found = said[0]
	}
	if w.Text == "" {
		return found
	}
	return l.Say(sayReminder, w.Text+". "+found)
}

// Wrote reports whether a stored message is the watch's own, and not one that the owner has put in its place.
func (w Watch) Wrote(message string) bool {
	return !w.IsZero() && message == w.Message(language.English)
}

// Reword gives the parts of a stored condition their words in a language, unless the owner has replaced them.
func (w Watch) Reword(c condition.Condition, l language.Language) condition.Condition {
	stored, wanted := w.statements(language.English), w.statements(l)
	return c.Map(func(part *condition.Condition) {
		if i := slices.Index(stored, part.Says); i >= 0 {
			part.Says = wanted[i]
		}
	})
}

// Reminder words a message of the owner's own. Only the label that a sentence puts before its text is translated.
func Reminder(message string, l language.Language) string {
	if own, labelled := strings.CutPrefix(message, language.English.Say(sayReminder, "")); labelled {
		return l.Say(sayReminder, own)
	}
	return message
}

// The watch on a handed-off task has this `created_by`, and its `dedup_key` is this prefix and the task's key.
const (
	HandoffCreator   = "handoff"
	HandoffKeyPrefix = "handoff-"
)

// HandoffMessage is the message of the watch on a handed-off task.
func HandoffMessage(taskKey string, l language.Language) string {
	return l.Say(sayHandoff, taskKey) + " " + condition.About
}

// Name renders a name, such as watch-pr-482-merged.
func (w Watch) Name() string {
	first := w.Clauses[0]
	switch {
	case first.Target.Kind == sentence.Sprint && first.Tests[0] == unstarted:
		return "sprint-unstarted-nudge"
	case first.Target.Kind == sentence.Sprint:
		return Slug("sprint " + cmp.Or(first.Tests[0].Value, "open") + " nudge")
	}
	words := []string{"watch"}
	if first.Tests[0].Not && !w.Event {
		words = []string{"check"}
	}
	for _, clause := range w.Clauses {
		words = append(words, clause.Target.String())
	}
	for _, test := range first.Tests {
		if test.Not && w.Event {
			words = append(words, "not")
		}
		switch {
		case test.State == sentence.InStatus:
			words = append(words, test.Value)
		case test.State == sentence.Reviewed && test.Not:
			words = append(words, "review")
		default:
			words = append(words, string(test.State))
		}
	}
	return Slug(strings.Join(words, " "))
}

// Slug keeps the letters and digits of a text, in lower case, with a dash between words.
func Slug(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// person names a login, or the owner.
func person(login string) language.Text {
	if login == sentence.Me {
		return say("you", "вас").With()
	}
	return language.Verbatim(login)
}
