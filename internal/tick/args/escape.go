package args

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Schedulers and shells disagree about backslashes and control characters. So these travel as escapes in braces,
// which none of them touches, and which Parse undoes.
const (
	backslashEscape = "{backslash}"
	newlineEscape   = "{newline}"
)

// Escape replaces backslashes, control characters, invalid UTF-8, and text that would be mistaken for an escape.
func Escape(word string) string {
	if !strings.ContainsFunc(word, mayNeedEscape) {
		return word
	}
	var out strings.Builder
	out.Grow(len(word))
	for i := 0; i < len(word); {
		r, size := utf8.DecodeRuneInString(word[i:])
		_, lookalike := leadingEscape(word[i:])
		switch {
		case r == '\\':
			out.WriteString(backslashEscape)
		case r == '\n':
			out.WriteString(newlineEscape)
		case lookalike > 0, r == utf8.RuneError, !unicode.IsPrint(r):
			for _, b := range []byte(word[i : i+size]) {
				fmt.Fprintf(&out, "{0x%02x}", b)
			}
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == '{' }

// Unescape undoes Escape.
func Unescape(word string) string {
	if !strings.Contains(word, "{") {
		return word
	}
	var out strings.Builder
	out.Grow(len(word))
	for i := 0; i < len(word); {
		b, length := leadingEscape(word[i:])
		if length == 0 {
			b, length = word[i], 1
		}
		out.WriteByte(b)
		i += length
	}
	return out.String()
}

// leadingEscape returns the byte and the length of the escape that s starts with. The length is 0 if there is none.
func leadingEscape(s string) (byte, int) {
	const hexLength = len("{0x00}")
	switch {
	case strings.HasPrefix(s, backslashEscape):
		return '\\', len(backslashEscape)
	case strings.HasPrefix(s, newlineEscape):
		return '\n', len(newlineEscape)
	case len(s) >= hexLength && strings.HasPrefix(s, "{0x") && s[hexLength-1] == '}':
		if b, err := strconv.ParseUint(s[3:5], 16, 8); err == nil {
			return byte(b), hexLength
		}
	}
	return 0, 0
}
