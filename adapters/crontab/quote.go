package crontab

import (
	"strings"
)

// A word is read by cron and then by a shell before it reaches `reconcile tick`.
//
// Debian's cron ignores quotes, ends the command at %, and halves backslashes; BusyBox and supercronic do neither. The
// shell is whichever the last SHELL= line names, and shells disagree about backslashes and !. So quote uses only what
// all of them read alike: single quotes, and \% \! \' outside them. Package args has already replaced the characters
// that have no such spelling.

// quotePortably is quote for two more crons. BusyBox cuts a line at #, and systemd-cron makes one space of two, both even
// inside quotes. Tick undoes these escapes with those of package args.
func quotePortably(word string) string {
	return quote(strings.ReplaceAll(strings.ReplaceAll(word, "#", "{0x23}"), "  ", " {0x20}"))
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
