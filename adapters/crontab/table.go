package crontab

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// table is the text of a crontab. Foreign lines are carried byte for byte.
type table struct {
	lines        []string // without our settings of RANDOM_DELAY
	numbers      []int    // of the lines, as an editor shows them
	delayIsStale bool     // those settings are not the ones that the lines need
	unterminated bool
	// end is the index above which our lines must stay: that of the first SHELL= line that names no known shell, or
	// else the number of lines.
	end int
	// flaws is a function because finding them out takes time, and few lines depend on them.
	flaws func() flaws
	// parsed has each line that ownLine has been asked about, and nil for one that is not ours.
	parsed map[string]*ownLine
}

// ownLine is parseLine, done once for each line. A plan goes through the table several times.
func (t table) ownLine(line string) *ownLine {
	own, known := t.parsed[line]
	if !known {
		own = parseLine(line)
		t.parsed[line] = own
	}
	return own
}

func parseTable(content string) table {
	t := table{unterminated: content != "" && !strings.HasSuffix(content, "\n"), parsed: map[string]*ownLine{}}
	t.flaws = func() flaws { return flaws{} }
	if content != "" {
		written := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
		t.lines, t.numbers = withoutDelaySettings(written)
		t.delayIsStale = !slices.Equal(written, withDelaySettings(t.lines))
	}
	t.end = slices.IndexFunc(t.lines, setsStrangeShell)
	if t.end < 0 {
		t.end = len(t.lines)
	}
	return t
}

func setsStrangeShell(line string) bool {
	name, value := variable(line)
	if name != "SHELL" {
		return false
	}
	shells := []string{"sh", "ash", "dash", "bash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish"}
	return !slices.Contains(shells, path.Base(value))
}

type entry struct {
	*ownLine
	id    string
	index int
}

// entries returns our lines whose key starts with prefix. nearMisses are the numbers of lines that look like damaged
// copies of ours.
func (t table) entries(prefix string) (entries []entry, nearMisses []int) {
	seen := make(map[string]int, len(t.lines))
	entries = make([]entry, 0, len(t.lines))
	for index, line := range t.lines {
		if !strings.Contains(line, prefix) {
			continue
		}
		own := t.ownLine(line)
		if own != nil && strings.HasPrefix(own.job.Key, prefix) {
			key := own.job.Key
			seen[key]++
			entries = append(entries, entry{ownLine: own, id: key + "#" + strconv.Itoa(seen[key]), index: index})
		} else if own == nil && strings.Contains(line, " zone=") && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			nearMisses = append(nearMisses, t.numbers[index])
		}
	}
	return entries, nearMisses
}

func (t table) list(prefix, program string) adapters.Listing {
	variables := t.variablesAbove()
	listing := adapters.Listing{OnlyArguments: true, HostVariables: variables[t.end]}
	entries, nearMisses := t.entries(prefix)
	listing.Jobs = make([]adapters.Installed, 0, len(entries))
	for _, e := range entries {
		listing.Jobs = append(listing.Jobs, adapters.Installed{
			Job: e.job, ID: e.id, Revision: t.lines[e.index], Launcher: e.program,
			Deviations: t.deviations(e, program), HostVariables: variables[e.index],
		})
	}
	listing.Warnings = t.hindrances(entries)
	for _, number := range nearMisses {
		listing.Warnings = append(listing.Warnings, fmt.Sprintf(
			"crontab line %d names one of our keys but is not in the form that Keeptime writes, so it is left alone; delete it if it is a damaged copy", number))
	}
	if t.unterminated {
		listing.Warnings = append(listing.Warnings, "the crontab's last line has no newline, which cron rejects; a change adds one")
	}
	if len(t.lines) > 0 && strings.HasPrefix(t.lines[0], "\uFEFF") {
		listing.Warnings = append(listing.Warnings, "the crontab starts with a byte order mark, which cron rejects; save it without one")
	}
	return listing
}

func (t table) deviations(e entry, program string) []adapters.Difference {
	found := t.edits(e, program)
	if e.index > t.end {
		found = append(found, adapters.Difference{Field: "position", Old: "below " + t.lines[t.end], New: "above it"})
	}
	if t.delayIsStale {
		found = append(found, adapters.Difference{Field: delayVariable, Old: "not as the lines need it", New: "0 for Keeptime's lines, and yours for the others"})
	}
	return found
}

func (t table) edits(e entry, program string) []adapters.Difference {
	var found []adapters.Difference
	if program != "" && safefile.PreferLink(e.program, program) != e.program {
		found = append(found, adapters.Difference{Field: "program", Old: e.program, New: program})
	}
	line, err := renderLine(e.program, e.job)
	if err == nil && line == t.lines[e.index] {
		return found
	}
	// Earlier releases wrote the short spelling. It stays wherever it works.
	if short, err := spellLine(e.program, e.job, quote); err != nil || short != t.lines[e.index] {
		edit := adapters.Difference{Field: "line", Old: "edited by hand", New: "as Keeptime writes it"}
		if _, added, _ := strings.Cut(t.lines[e.index], discardStdout); added != "" {
			edit.Old = fmt.Sprintf("with %q added", added)
		}
		if when, err := wake(e.job); err == nil && when != e.when {
			edit = adapters.Difference{Field: "wakes", Old: e.when, New: when}
		}
		found = append(found, edit)
	} else if harm := t.harm(e); harm != "" {
		found = append(found, adapters.Difference{Field: "line", Old: harm, New: "spelled so that it runs"})
	}
	return found
}
