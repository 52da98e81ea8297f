package page

import (
	"fmt"
	"html"
	"strings"

	"keeptime/internal/base/text"
)

// This file takes the place of html/template, which would add to the start of every tick.

// markup is HTML that is safe to put into a page. A constant is one; anything else has to come from h.
type markup string

// h fills in a format. Each value that is not markup or a number is written as text, which is safe between tags and in
// an attribute in double quotes.
func h(format markup, values ...any) markup {
	for i, value := range values {
		switch value.(type) {
		case markup, int, float64:
		default:
			values[i] = html.EscapeString(text.Printable(fmt.Sprint(value)))
		}
	}
	return markup(fmt.Sprintf(string(format), values...))
}

// each joins the markup of every item.
func each[T any](items []T, render func(T) markup) markup {
	var all strings.Builder
	for _, item := range items {
		all.WriteString(string(render(item)))
	}
	return markup(all.String())
}

// when returns the markup if the condition holds, and else nothing.
func when(condition bool, m markup) markup {
	if condition {
		return m
	}
	return ""
}

// prose is a sentence in which `this` is set as code.
func prose(sentence string) markup {
	sentence = text.Shorten(sentence, 2000)
	before, rest, _ := strings.Cut(sentence, "`")
	code, after, isClosed := strings.Cut(rest, "`")
	if !isClosed {
		return h("%s", sentence)
	}
	return h("%s<code>%s</code>%s", before, code, prose(after))
}
