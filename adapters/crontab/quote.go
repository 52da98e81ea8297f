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
	end := strings.IndexAny(word, "%!'")
	if end < 0 {
		return quotePiece(word)
	}
	var out strings.Builder
	for ; end >= 0; end = strings.IndexAny(word, "%!'") {
		out.WriteString(quotePiece(word[:end]) + `\` + word[end:end+1])
		word = word[end+1:]
	}
	return out.String() + quotePiece(word)
}

// quotePiece quotes text that has none of % ! and ', if it needs that.
func quotePiece(s string) string {
	if strings.ContainsFunc(s, needsQuotes) || strings.HasPrefix(s, "=") { // zsh expands a leading =
		return "'" + s + "'"
	}
	return s
}

func needsQuotes(r rune) bool {
	isPlain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("/.-_:,+@=", r)
	return !isPlain
}
