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
	if word == "" {
		return "''"
	}
	var out strings.Builder
	for word != "" {
		end := strings.IndexAny(word+"%", "%!'")
		switch {
		case end == 0:
			out.WriteString(`\` + word[:1])
		case isPlain(word[:end]):
			out.WriteString(word[:end])
		default:
			out.WriteString("'" + word[:end] + "'")
		}
		word = word[max(end, 1):]
	}
	return out.String()
}

func isPlain(s string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/.-_:,+@="
	return strings.Trim(s, plain) == "" && s[0] != '=' // zsh expands a leading =
}
