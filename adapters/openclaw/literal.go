package openclaw

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"keeptime/internal/base/text"
)

// The gateway first obeys directives in a message, then strips tags, and then renders the rest as Markdown. Markdown's
// own escapes get a character past all three, and leave nothing in the text that arrives.

// rewrite replaces each match of a pattern.
type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// rewrites are applied in order, so that none of them escapes what an earlier one wrote.
var rewrites = sync.OnceValue(func() []rewrite {
	rule := func(pattern, with string) rewrite { return rewrite{regexp.MustCompile(pattern), with} }
	return []rewrite{
		// Entities, code, emphasis, strike-through and spoilers.
		rule("&#?\\w+;|[`*]", `\$0`),
		rule(`~~`, `\~\~`),
		rule(`\|{2,}`, "`$0`"), // an escape does not stop a spoiler, but being code does
		// Directives, images, links and the definitions of links.
		rule(`\[\[`, `\[\[`),
		rule(`\[\[`, `[\[`), // the last of an odd number
		rule(`!\[`, `!\[`),
		rule(`\]([(:])`, `]\$1`),
		rule(`(?im)^([^\pL\pN\n]*MEDIA):`, `$1\:`),
		// Tags. The gateway turns those that Telegram knows back into markup even after they were escaped.
		rule(`(?i)<(/?(?:[abisu]|blockquote|br|code|del|em|ins|pre|span|strike|strong|tg-[a-z]+)(?:[\s/][^<>]*)?>)`, "`<`$1"),
		rule("\\|``<", "|<"), // two pieces of code that touch must be one
		rule("<(\\s*[^\\s\\d=<`])", `&lt;$1`),
		// Escapes are not read inside a URL, so one that has any must not be taken for a URL.
		rule(`(?i)(https?)(://\S*(?:\\|&lt;))`, `$1\$2`),
		// Headings, quotations, rules, and the line under a heading or a table's head.
		rule(`(?m)^([ \t]*(?:(?:[-+]|\d+[.)])[ \t]+)*)(>|#+(?:[ \t]|$))`, `$1\$2`),
		rule(`(?m)^([ \t|:]*)([-=][-=|: \t]*)$`, `$1\$2`),
		// Lists, which would get other bullets and numbers, and indentation, which would be dropped or made code.
		rule(`(?m)^([ \t]*)([-+][ \t])`, `$1\$2`),
		rule(`(?m)^([ \t]*\d+)([.)](?:[ \t]|$))`, `$1\$2`),
		rule(`(?m)^ ([ \t]*\S)`, `&#32;$1`),
		rule(`(?m)^\t([ \t]*\S)`, `&#9;$1`),
	}
})

// Literal implements adapters.Gateway. Text in which the gateway would change nothing stays as it is. A channel that
// renders no Markdown may show the escapes. None stops the gateway from redacting a line that looks like a login prompt.
func (h *Host) Literal(message string) string {
	message = escapeByContext(text.Printable(message))
	for _, r := range rewrites() {
		message = r.pattern.ReplaceAllString(message, r.with)
	}
	return message
}

// escapeByContext escapes the characters that are often harmless: a backslash before a letter, and an underscore
// inside a word or a URL.
func escapeByContext(message string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	var before rune
	inURL := false
	for i, r := range message {
		after, _ := utf8.DecodeRuneInString(message[i+1:])
		if unicode.IsSpace(r) {
			inURL = false
		} else if strings.HasPrefix(message[i:], "http://") || strings.HasPrefix(message[i:], "https://") {
			inURL = true
		}
		if r == '\\' && !inWord(after) || r == '_' && !inURL && (!inWord(before) || !inWord(after)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		before = r
	}
	return out.String()
}
