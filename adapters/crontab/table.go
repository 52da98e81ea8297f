package crontab

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// table is a crontab, parsed once. Foreign lines are carried byte for byte.
type table struct {
	content      string
	lines        []line // without our settings of RANDOM_DELAY
	delayIsStale bool   // those settings are not the ones that the lines need
	// end is the index above which our lines must stay: that of the first SHELL= line that names no known shell, or
	// else the number of lines. envAtEnd has the variables in force there.
	end      int
	envAtEnd map[string]string
}

type line struct {
	text          string
	index, number int               // in table.lines, and as an editor shows it
	env           map[string]string // the variables that the lines above it set
	own           *ownLine          // nil if it is not Keeptime's
	id            string            // of an own line: its key, and which of the lines with that key it is
}

func parseTable(content string) table {
	t := table{content: content, end: -1}
	var written []string
	if content != "" {
		written = strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	}
	texts, numbers := withoutDelaySettings(written)
	t.delayIsStale = !slices.Equal(written, withDelaySettings(texts))

	t.lines = make([]line, 0, len(texts))
	env, copies := map[string]string{}, map[string]int{}
	for index, text := range texts {
		l := line{text: text, index: index, number: numbers[index], env: env, own: parseLine(text)}
		if l.own != nil {
			copies[l.own.job.Key]++
			l.id = lineID(l.own.job.Key, copies[l.own.job.Key])
		}
		t.lines = append(t.lines, l)
		name, value := variable(text)
		if t.end < 0 && name == "SHELL" && !isOneOf(path.Base(value), posixShells+" csh tcsh fish") {
			t.end, t.envAtEnd = index, env
		}
		if name != "" {
			env = maps.Clone(env) // the lines above keep theirs
			env[name] = value
		}
	}
	if t.end < 0 {
		t.end, t.envAtEnd = len(t.lines), env
	}
	return t
}

func lineID(key string, nth int) string { return key + "#" + strconv.Itoa(nth) }

// ownLines returns Keeptime's lines by their id.
func (t table) ownLines() map[string]line {
	byID := map[string]line{}
	for _, l := range t.lines {
		if l.own != nil {
			byID[l.id] = l
		}
	}
	return byID
}

func (t table) isUnterminated() bool { return t.content != "" && !strings.HasSuffix(t.content, "\n") }

// list returns our jobs whose key starts with prefix. flaws is a function because finding them out takes time, and few
// lines depend on them.
func (t table) list(prefix, program string, flaws func() flaws) adapters.Listing {
	listing := adapters.Listing{OnlyArguments: true, HostVariables: hostVariables(t.envAtEnd)}
	listing.Jobs = make([]adapters.Installed, 0, len(t.lines))
	warn := func(warning string) { listing.Warnings = append(listing.Warnings, warning) }
	for _, l := range t.lines {
		switch {
		case l.own != nil && strings.HasPrefix(l.own.job.Key, prefix):
			deviations, warning := t.check(l, program, flaws)
			listing.Jobs = append(listing.Jobs, adapters.Installed{
				Job: l.own.job, ID: l.id, Revision: l.text, Launcher: l.own.program, Deviations: deviations, HostVariables: hostVariables(l.env),
			})
			if warning != "" {
				warn(warning)
			}
		case l.own == nil && strings.Contains(l.text, prefix) && strings.Contains(l.text, " zone=") && !strings.HasPrefix(strings.TrimSpace(l.text), "#"):
			warn(fmt.Sprintf("crontab line %d names one of our keys but is not in the form that Keeptime writes, so it is left alone; "+
				"delete it if it is a damaged copy", l.number))
		}
	}
	if t.isUnterminated() {
		warn("the crontab's last line has no newline, which cron rejects; a change adds one")
	}
	if strings.HasPrefix(t.content, "\uFEFF") {
		warn("the crontab starts with a byte order mark, which cron rejects; save it without one")
	}
	return listing
}

// hostVariables returns those of a crontab's variables that reach a job, as NAME=VALUE.
func hostVariables(env map[string]string) (variables []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if name != "LOGNAME" && !strings.ContainsAny(name, "#@* \t") { // cron sets LOGNAME itself
			variables = append(variables, name+"="+env[name])
		}
	}
	return variables
}

// check compares one of our lines with what Keeptime would write. The warning is of a fault that no apply can mend.
func (t table) check(l line, program string, flaws func() flaws) (found []adapters.Difference, warning string) {
	own := l.own
	differs := func(field, got, want string) {
		found = append(found, adapters.Difference{Field: field, Old: got, New: want})
	}
	if program != "" && safefile.PreferLink(own.program, program) != own.program {
		differs("program", own.program, program)
	}
	wanted, _ := renderLine(own.program, own.job) // a job that has no line counts as edited
	isAsWritten := l.text == wanted
	if !isAsWritten { // earlier releases wrote the short spelling, which stays wherever it works
		short, _ := spellLine(own.program, own.job, quote)
		isAsWritten = l.text == short
	}
	if !isAsWritten {
		found = append(found, describeEdit(l))
	} else if harm := harmTo(l, flaws); harm != "" && l.text != wanted {
		differs("line", harm, "spelled so that it runs")
	} else if harm != "" {
		warning = fmt.Sprintf("the line of %s is %s; move its command into a script, or reconcile to a plainer path", own.job.Key, harm)
	}
	if l.index > t.end {
		differs("position", "below "+t.lines[t.end].text, "above it")
	}
	if t.delayIsStale {
		differs(delayVariable, "not as the lines need it", "0 for Keeptime's lines, and yours for the others")
	}
	return found, warning
}

func describeEdit(l line) adapters.Difference {
	if when, err := wake(l.own.job); err == nil && when != l.own.when {
		return adapters.Difference{Field: "wakes", Old: l.own.when, New: when}
	}
	edit := adapters.Difference{Field: "line", Old: "edited by hand", New: "as Keeptime writes it"}
	if _, added, _ := strings.Cut(l.text, discardStdout); added != "" {
		edit.Old = fmt.Sprintf("with %q added", added)
	}
	return edit
}

// harmTo says how the cron in use misreads one of our lines, or is "".
func harmTo(l line, flaws func() flaws) string {
	switch {
	case l.own.job.Disabled:
	case strings.Contains(l.text, "#") && flaws().cutsAtHash:
		return "cut at # by BusyBox crond"
	case strings.Contains(l.text, "  ") && flaws().joinsSpaces:
		return "changed by systemd-cron, which makes one space of two"
	}
	return ""
}
