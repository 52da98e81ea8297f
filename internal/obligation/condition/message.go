package condition

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation/predicate"
)

// The placeholders of a message that are not fields.
const (
	About   = "{about}"   // the title, the repository and the link
	Found   = "{found}"   // what each part that holds says
	Changed = "{changes}" // what has changed

	count       = "{count}"
	resultCount = "{" + predicate.CountField + "}"
)

// about is what identifies a row to a person. Any of it may be unknown.
type about struct{ title, repo, link string }

func aboutRow(row predicate.Row) about {
	return about{title: cmp.Or(row.Text("title"), row.Text("summary")), link: row.Text("url")}
}

var sayInRepo = language.NewPhrase("in %s", "в %s")

func (a about) in(l language.Language) string {
	var parts []string
	if a.title != "" {
		parts = append(parts, "“"+text.Shorten(text.OneLine(a.title), 200)+"”")
	}
	if a.repo != "" {
		parts = append(parts, l.Say(sayInRepo, a.repo))
	}
	return strings.TrimSpace(strings.Join(append(parts, text.OneLine(a.link)), " "))
}

// Fill replaces the placeholders of a message with what was seen of a condition.
func (seen Observation) Fill(message string, c Condition, l language.Language) string {
	if !c.HasQuery() { // a reminder has nothing to fill in, so its braces are the owner's own
		return strings.TrimSpace(message)
	}
	return seen.fill(message, strings.Join(seen.found(c, l), "\n"), l)
}

func (seen Observation) fill(message, found string, l language.Language) string {
	number := "0"
	if len(seen.Results) > 0 {
		number = strconv.Itoa(seen.Results[0].Count)
		if seen.Results[0].Cut {
			number += "+"
		}
	}
	var news []string
	for _, change := range seen.News {
		news = append(news, change.Words.In(l))
	}
	known := map[string]string{Found: found, About: seen.about.in(l), Changed: text.OneLine(l.And(news...)), count: number, resultCount: number}
	return strings.TrimSpace(predicate.Fill(message, known, seen.matches))
}

// found returns what each part that holds says.
func (seen Observation) found(c Condition, l language.Language) (said []string) {
	if !seen.Holds {
		return nil
	}
	if c.Says != "" {
		said = append(said, seen.fill(c.Says, "", l))
	}
	for i, part := range seen.Parts {
		said = append(said, part.found(c.Parts[i], l)...)
	}
	return said
}

// MessageFields returns the fields of a query's result that a message names.
func MessageFields(message string) (fields []string) {
	for _, placeholder := range predicate.Placeholders(message) {
		if !slices.Contains([]string{About, Found, Changed, count, resultCount}, placeholder) {
			fields = append(fields, strings.Trim(placeholder, "{}"))
		}
	}
	return fields
}

// Preview shows a message before anything has been seen, with what each part may say.
func (c Condition) Preview(message string) string {
	if !c.HasQuery() {
		return message
	}
	var said []string
	for _, part := range c.Flatten() {
		if part.Says != "" {
			said = append(said, part.Says)
		}
	}
	message = strings.ReplaceAll(message, Found, strings.Join(said, " / "))
	return strings.NewReplacer(" "+About, "", Changed, "(what has changed)").Replace(message)
}
