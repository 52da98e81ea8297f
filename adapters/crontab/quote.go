package crontab

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word passes through three readers before it reaches the job.
//
// Cron ignores quotes, ends the command at %, and halves backslashes; BusyBox and supercronic do neither. Then
// comes the shell that the last SHELL= line names, and shells disagree about backslashes and !. So quote uses only
// what all of them read alike: single quotes, and \% \! \' outside them. What has no such spelling travels as an
// escape in braces, which the third reader, `reconcile tick`, undoes.

const (
	backslashEscape = "{backslash}"
	newlineEscape   = "{newline}"
)

// escape leaves no backslash, control character or invalid UTF-8.
func escape(word string) string {
	if isPlain(word) {
		return word
	}
	var out strings.Builder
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

func unescape(word string) string {
	if !strings.Contains(word, "{") {
		return word
	}
	var out strings.Builder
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

// quote spells an escaped word for cron and the shell.
func quote(word string) string {
	switch {
	case word == "":
		return "''"
	case isPlain(word):
		return word
	}
	var out strings.Builder
	for word != "" {
		end := strings.IndexAny(word, "%!'")
		switch {
		case end == 0:
			out.WriteString(`\` + word[:1])
			word = word[1:]
			continue
		case end < 0:
			end = len(word)
		}
		if isPlain(word[:end]) {
			out.WriteString(word[:end])
		} else {
			out.WriteString("'" + word[:end] + "'")
		}
		word = word[end:]
	}
	return out.String()
}

func isPlain(s string) bool {
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
		case c == '/', c == '.', c == '-', c == '_', c == ':', c == ',', c == '+', c == '@':
		case c == '=' && i > 0: // zsh expands a leading =
		default:
			return false
		}
	}
	return true
}
