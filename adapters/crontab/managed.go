package crontab

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"keeptime/internal/base/text"
)

const toolsWords = `(?:\bmanaged\b|generated (?:tasks|block|by|section|cron)|auto-?generated)`

// Tools that write crontab lines mark them with comments. Such a tool would put back a line that we had switched off.
var (
	blockStart = text.Pattern(`(?i)^#+\s*(?:(?:begin|start)\b.*` + toolsWords + `|lines below here are managed by)`)
	blockEnd   = text.Pattern(`(?i)^#+\s*end\b.*` + toolsWords)
	lineMark   = text.Pattern(`^#\s*(?:Ansible:|Puppet Name:|Chef Name:|SALT_CRON_IDENTIFIER:)`)
	// toolsNote matches what tools that we do not know write above a line, or at its end.
	toolsNote = text.Pattern(`(?i)^#\W*(?:this \w+ (?:is|was) )?(?:auto(?:matically)?[- ]?)?(?:generated|managed) by\s`)
	// anyEnd matches a comment that starts or finishes with the word "end".
	anyEnd   = text.Pattern(`(?i)^#\W*end\b|\bends?\W*$`)
	toolName = text.Pattern(`(?i)ansible|whenever|puppet|chef|salt`)
	// damagedLine matches what is left of a line of ours when parseLine no longer accepts it.
	damagedLine = text.Pattern(`reconcile\S*\s+tick\s|\s\S+:\S+:\S+\s+cron=.*\szone=|\szone=.*\sworkspace=`)
)

// managers follows which tool owns the lines of a crontab, as they are read from the top.
type managers struct {
	block string // the tool whose block is open
	next  string // the tool that has marked the next job
	// A tool's note opens a block too, if a later comment ends it.
	noted   string // the tool of such a block
	noteEnd int    // the index of that comment
	ends    []endComment
}

type endComment struct {
	index int
	words []string
}

func newManagers(lines []string) *managers {
	m := &managers{}
	for index, line := range lines {
		if line = strings.Trim(line, space); strings.HasPrefix(line, "#") && !strings.HasPrefix(line, adoptedPrefix) && anyEnd().MatchString(line) {
			m.ends = append(m.ends, endComment{index, tellingWords(line)})
		}
	}
	return m
}

// tellingWords returns the words of a comment that can say which block is meant.
func tellingWords(comment string) []string {
	words := strings.FieldsFunc(strings.ToLower(comment), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return isOneOf(word, "end ends of the by for block section") })
}

// endOf returns the index of the first comment below a note that ends it, by a word of the note or by no name at all.
// It is 0 if there is none.
func (m *managers) endOf(index int, note string) int {
	words := tellingWords(note)
	inNote := func(word string) bool { return slices.Contains(words, word) }
	for _, end := range m.ends {
		if end.index > index && (len(end.words) == 0 || slices.ContainsFunc(end.words, inNote)) {
			return end.index
		}
	}
	return 0
}

// see takes note of a comment, and reports whether it is a tool's mark.
func (m *managers) see(index int, comment string) bool {
	tool := "another tool"
	if name := strings.ToLower(toolName().FindString(comment)); name != "" {
		tool = strings.ToUpper(name[:1]) + name[1:]
	}
	endsNote := m.noted != "" && index == m.noteEnd
	if endsNote {
		m.noted = ""
	}
	switch {
	case blockStart().MatchString(comment):
		m.block = tool
	case m.block != "" && blockEnd().MatchString(comment):
		m.block = ""
	case endsNote:
		m.next = ""
	case lineMark().MatchString(comment):
		m.next = tool
	case toolsNote().MatchString(comment):
		m.next = tool
		if end := m.endOf(index, comment); end > m.noteEnd {
			m.noted, m.noteEnd = tool, end
		}
	default:
		m.next = "" // the marked job has been commented out
		return false
	}
	return true
}

// take returns the tool that owns the job that comes next, or "".
func (m *managers) take(line string) string {
	marked := m.next
	m.next = ""
	switch {
	case marked != "":
		return marked
	case strings.Contains(line, "# django-cronjobs for "):
		return "django-crontab"
	}
	if strings.Contains(line, "#") && m.block == "" {
		if _, comment := splitComment(line); toolsNote().MatchString(comment) {
			return "another tool"
		}
	}
	return cmp.Or(m.block, m.noted)
}
