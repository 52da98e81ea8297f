package crontab

import (
	"strings"

	"keeptime/internal/base/text"
)

const toolsWords = `(?:\bmanaged\b|generated (?:tasks|block|by|section|cron)|auto-?generated)`

// Tools that write crontab lines mark them with comments. Such a tool would put back a line that we had switched off.
var (
	blockStart = text.Pattern(`(?i)^#+\s*(?:(?:begin|start)\b.*` + toolsWords + `|lines below here are managed by)`)
	blockEnd   = text.Pattern(`(?i)^#+\s*end\b.*` + toolsWords)
	lineMark   = text.Pattern(`^#\s*(?:Ansible:|Puppet Name:|Chef Name:|SALT_CRON_IDENTIFIER:)`)
	// toolsNote matches what tools that we do not know write above a line, or at its end.
	toolsNote = text.Pattern(`(?i)^#+\s*(?:this \w+ (?:is|was) )?(?:auto(?:matically)?[- ]?)?(?:generated|managed) by\s`)
	toolName  = text.Pattern(`(?i)ansible|whenever|puppet|chef|salt`)
	// damagedLine matches what is left of a line of ours when parseLine no longer accepts it.
	damagedLine = text.Pattern(`reconcile\S*\s+tick\s|\s\S+:\S+:\S+\s+cron=.*\szone=|\szone=.*\sworkspace=`)
)

// managers follows which tool owns the lines of a crontab, as they are read from the top.
type managers struct {
	block string // the tool whose block is open
	next  string // the tool that has marked the next job
}

// see takes note of a comment, and reports whether it is a tool's mark.
func (m *managers) see(comment string) bool {
	tool := "another tool"
	if name := strings.ToLower(toolName().FindString(comment)); name != "" {
		tool = strings.ToUpper(name[:1]) + name[1:]
	}
	switch {
	case blockStart().MatchString(comment):
		m.block = tool
	case m.block != "" && blockEnd().MatchString(comment):
		m.block = ""
	case lineMark().MatchString(comment), toolsNote().MatchString(comment):
		m.next = tool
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
	return m.block
}
