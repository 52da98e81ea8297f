package crontab

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"keeptime/internal/base/text"
)

// Tools that write crontab lines mark them with comments. Such a tool would put back a line that we had switched off.

const toolsWords = `(?:\bmanaged\b|generated (?:tasks|block|by|section|cron)|auto-?generated)`

var (
	blockStart = text.Pattern(`(?i)^#+\s*(?:(?:begin|start)\b.*` + toolsWords + `|lines below here are managed by)`)
	blockEnd   = text.Pattern(`(?i)^#+\s*end\b.*` + toolsWords)
	lineMark   = text.Pattern(`^#\s*(?:Ansible:|Puppet Name:|Chef Name:|SALT_CRON_IDENTIFIER:)`)
	// toolsNote matches what tools that we do not know write above a line, or at its end.
	toolsNote = text.Pattern(`(?i)^#\W*(?:this \w+ (?:is|was) )?(?:auto(?:matically)?[- ]?)?(?:generated|managed) by\s`)
	// anyEnd matches a comment that starts or finishes with the word "end".
	anyEnd   = text.Pattern(`(?i)^#\W*end\b|\bends?\W*$`)
	toolName = text.Pattern(`(?i)ansible|whenever|puppet|chef|salt`)
)

const unknownTool = "another tool"

// managers returns for each line the tool whose comments enclose or precede it, or "". That includes those comments.
func (t table) managers() []string {
	ends := sync.OnceValue(func() []line {
		return slices.DeleteFunc(slices.Clone(t.lines), func(l line) bool { return !anyEnd().MatchString(commentIn(l.text)) })
	})
	// endBelow returns the index of the first comment below a line that closes its block, or else the fallback.
	endBelow := func(start line, fallback int, closes func(comment string) bool) int {
		for _, end := range ends() {
			if end.index > start.index && closes(commentIn(end.text)) {
				return end.index
			}
		}
		return fallback
	}
	tools := make([]string, len(t.lines))
	for _, l := range t.lines {
		var last int
		switch mark := commentIn(l.text); {
		case mark == "":
			continue
		case blockStart().MatchString(mark):
			last = endBelow(l, len(tools)-1, blockEnd().MatchString)
		case lineMark().MatchString(mark):
			last = t.markedBy(l)
		case toolsNote().MatchString(mark):
			last = endBelow(l, t.markedBy(l), func(comment string) bool { return closesNote(comment, mark) })
		default:
			continue
		}
		tool := unknownTool
		if name := strings.ToLower(toolName().FindString(l.text)); name != "" {
			tool = strings.ToUpper(name[:1]) + name[1:]
		}
		copy(tools[l.index:], slices.Repeat([]string{tool}, last+1-l.index))
	}
	return tools
}

// markedBy returns the index of the line that a comment is about: the next one that sets no variable.
func (t table) markedBy(mark line) int {
	for _, l := range t.lines[mark.index+1:] {
		if name, _ := variable(l.text); name == "" {
			return l.index
		}
	}
	return mark.index
}

// closesNote reports whether a comment with the word "end" shares a word with a note, or names no block at all.
func closesNote(comment, note string) bool {
	words := func(s string) []string {
		all := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return slices.DeleteFunc(all, func(word string) bool { return isOneOf(word, "end ends of the by for block section") })
	}
	named := words(comment)
	return len(named) == 0 || slices.ContainsFunc(words(note), func(word string) bool { return slices.Contains(named, word) })
}

// managerAtEnd returns the tool that has marked a job at the end of its line, or "".
func managerAtEnd(job string) string {
	_, command, _ := cutSchedule(job)
	switch {
	case !strings.Contains(command, "#"):
	case strings.Contains(command, "# django-cronjobs for "):
		return "django-crontab"
	case toolsNote().MatchString(parseScript(command).comment()):
		return unknownTool
	}
	return ""
}
