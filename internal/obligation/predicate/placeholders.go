package predicate

import (
	"strings"

	"keeptime/internal/base/text"
)

var placeholder = text.Pattern(`\{[A-Za-z_][\w.]*\}`)

// Placeholders returns each {name} in a message, with its braces.
func Placeholders(message string) []string { return placeholder().FindAllString(message, -1) }

// Fill replaces each {name} in a message: with its text in known, or else with that field of the first row that has
// it. It leaves any other as it is. It makes one pass, so what other people wrote is never read as a placeholder.
func Fill(message string, known map[string]string, rows []Row) string {
	return placeholder().ReplaceAllStringFunc(message, func(match string) string {
		if value, found := known[match]; found {
			return value
		}
		for _, row := range rows {
			if value, found := row.lookup(strings.Trim(match, "{}")); found {
				return text.Shorten(text.OneLine(show(value)), 300)
			}
		}
		return match
	})
}

// Elide puts an ellipsis in the place of each placeholder, for a message that is quoted without a result.
func Elide(message string) string { return placeholder().ReplaceAllString(message, "…") }
