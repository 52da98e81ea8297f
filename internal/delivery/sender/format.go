package sender

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"keeptime/internal/base/text"
)

// format is what a service asks of a text. The zero value takes any text as it is.
type format struct {
	maxLength int                 // in UTF-16 units, as chat services count; 0 for any length
	maxBytes  int                 // 0 for any size
	inJSON    bool                // maxBytes counts the text as a JSON string, where < takes six bytes
	escape    func(string) string // keeps the text from being read as markup; may be nil
}

func (f format) render(text string) string {
	if f.escape == nil {
		return text
	}
	return f.escape(text)
}

// cut returns a start of the message that fits the limits once it is escaped, and the rest. It takes at least one
// character, so that a caller's loop ends under any limit.
func (f format) cut(message string) (part, rest string) {
	limit := tighter(f.maxLength, f.maxBytes)
	for {
		part, rest = Cut(message, limit)
		rendered := f.render(part)
		switch {
		case utf8.RuneCountInString(part) <= 1:
			return part, rest
		case f.maxLength > 0 && length(rendered) > f.maxLength:
			limit = max(1, length(part)*f.maxLength/length(rendered))
		case f.maxBytes > 0 && f.size(rendered) > f.maxBytes:
			limit = max(1, length(part)*f.maxBytes/f.size(rendered))
		default:
			return part, rest
		}
	}
}

func (f format) size(text string) int {
	if !f.inJSON {
		return len(text)
	}
	encoded, _ := json.Marshal(text) // a string always encodes
	return len(encoded)
}

// tighter returns the lower of two limits, where 0 means no limit.
func tighter(a, b int) int {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// length counts UTF-16 units.
func length(text string) int { return len(utf16.Encode([]rune(text))) }

// Cut splits a message after at most limit UTF-16 units, but takes at least one character. A limit of 0 takes all. It
// cuts after a line, if that wastes less than half a part.
func Cut(message string, limit int) (part, rest string) {
	units := 0
	for end, r := range message {
		units += utf16.RuneLen(r)
		if limit == 0 || units <= limit || end == 0 {
			continue
		}
		if line := strings.LastIndexByte(message[:end], '\n'); line > end/2 {
			end = line + 1
		}
		return message[:end], message[end:]
	}
	return message, ""
}

const (
	zeroWidthSpace = "\u200b"
	link           = `https?://[^\s<>\[\]]+`
)

var (
	// atSign matches a link and the @ of a mail address, which mention no one, and then every other @.
	atSign = text.Pattern(link + `|[A-Za-z0-9]@|@`)
	// groupMention calls everyone, on some services even from the middle of a word.
	groupMention = text.Pattern(`(?i)@(everyone|here|room)\b`)
	// tagMention is Slack's <!channel>, Google Chat's <users/all>, and the <at> of Teams and Lark.
	tagMention = text.Pattern(`(?i)<(!|users/|at[ >])`)
	// markup is a link, which must stay as it is, or a character that Markdown would swallow.
	markup = text.Pattern("(?m)" + link + "|[\\\\*_~`|\\[<]|^[ \t]*[-+#>]")

	slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// withoutMentions breaks each mention with a character that has no width, so the text looks the same and calls no one.
func withoutMentions(text string) string {
	text = atSign().ReplaceAllStringFunc(text, func(match string) string {
		if match != "@" {
			return match
		}
		return "@" + zeroWidthSpace
	})
	text = groupMention().ReplaceAllString(text, "@"+zeroWidthSpace+"${1}")
	return tagMention().ReplaceAllString(text, "<"+zeroWidthSpace+"${1}")
}

func escapeSlack(text string) string { return slackEntities.Replace(withoutMentions(text)) }

func escapeMarkdown(text string) string {
	return markup().ReplaceAllStringFunc(withoutMentions(text), func(match string) string {
		if strings.HasPrefix(match, "http") {
			return match
		}
		last := len(match) - 1
		return match[:last] + `\` + match[last:]
	})
}
