package predicate

import (
	"strconv"
	"strings"

	"keeptime/internal/base/text"
)

var placeholder = text.Pattern(`\{([A-Za-z_][\w.]*)\}`)

// Placeholders are the fields that a message names.
func Placeholders(message string) []string {
	var names []string
	for _, match := range placeholder().FindAllStringSubmatch(message, -1) {
		if match[1] != "count" && match[1] != CountField {
			names = append(names, match[1])
		}
	}
	return names
}

// Fill replaces {count} and {field} in a message, from the first row that has the field. It leaves any other as it is.
func Fill(message string, count int, rows []Row) string {
	return placeholder().ReplaceAllStringFunc(message, func(match string) string {
		name := strings.Trim(match, "{}")
		if name == "count" || name == CountField {
			return strconv.Itoa(count)
		}
		for _, row := range rows {
			if value, found := row.lookup(name); found {
				return text.Shorten(text.OneLine(show(value)), 300)
			}
		}
		return match
	})
}

// Elide puts an ellipsis in the place of each placeholder, for a message that is quoted without a result.
func Elide(message string) string { return placeholder().ReplaceAllString(message, "…") }
