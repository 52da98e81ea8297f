package crontab

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"keeptime/adapters"
)

// adoptedPrefix makes a comment of an original line. Without it, the line is again what it was, byte for byte.
const adoptedPrefix = "#keeptime-adopted: "

var _ adapters.Importer = (*Host)(nil)

// Foreign implements adapters.Importer. After a List, it describes the crontab that List read.
func (h *Host) Foreign(ctx context.Context) ([]adapters.Foreign, error) {
	t, err := h.exactTable(ctx)
	if err != nil {
		return nil, err
	}
	if number := t.loneCarriageReturn(); number > 0 {
		return nil, fmt.Errorf("%s has line ends that are a carriage return (CR) alone, first in line %d, and cron does not take that for the end of a line; "+
			"save it with Unix line ends (LF)", h.source.name(), number)
	}
	lines := t.foreignLines()
	if len(lines) == 0 {
		return nil, nil
	}
	m := h.machine(ctx)
	var found []adapters.Foreign
	for _, line := range lines {
		found = append(found, line.describe(m))
	}
	if h.options.File != "" && looksLikeSystemCrontab(h.options.File, found) {
		return nil, fmt.Errorf("%s looks like %s. If those names are programs, give their full paths", h.options.File, userCrontabsOnly)
	}
	return found, nil
}

// loneCarriageReturn returns the number of the first line in which a carriage return stands for a line end, or 0.
func (t table) loneCarriageReturn() int {
	for index, line := range t.lines {
		parts := strings.Split(line, "\r")
		endsFile := t.unterminated && index == len(t.lines)-1 && strings.HasSuffix(line, "\r")
		if endsFile || slices.ContainsFunc(parts[1:], isLine) {
			return t.numbers[index]
		}
	}
	return 0
}

// isLine reports whether a text reads as a job, a variable or a comment.
func isLine(s string) bool {
	s = strings.TrimLeft(s, " \t")
	_, _, isJob := cutSchedule(s)
	name, _ := variable(s)
	return isJob || name != "" || strings.HasPrefix(s, "#")
}

func (h *Host) exactTable(ctx context.Context) (table, error) {
	if runtime.GOOS == "windows" {
		return table{}, errWindows
	}
	content, err := h.exactContent(ctx)
	if err != nil {
		return table{}, err
	}
	t := parseTable(content)
	maps.Copy(t.parsed, h.listed.parsed)
	return t, nil
}

func (h *Host) exactContent(ctx context.Context) (content string, err error) {
	if h.unchanged != nil {
		content = *h.unchanged
	} else {
		content, err = h.source.read(ctx)
	}
	if err != nil || h.options.File != "" {
		return content, err
	}
	return exact(ctx, content)
}

// Adopt implements adapters.Importer. It makes one write, so cron sees either the originals or their successors.
func (h *Host) Adopt(ctx context.Context, adoptions []adapters.Adoption) error {
	if len(adoptions) == 0 {
		return nil
	}
	return h.rewrite(ctx, func(t table) (string, error) { return t.adopt(adoptions, h.options.Program) })
}

// adopt returns the text with each original commented out. Its successor goes directly below it, where the same MAILTO
// and variables are in force, or above t.end if the original is below that.
func (t table) adopt(adoptions []adapters.Adoption, program string) (string, error) {
	originals := map[string]foreignLine{}
	for _, line := range t.foreignLines() {
		originals[line.id] = line
	}
	installed := map[string]bool{}
	entries, _ := t.entries("")
	for _, e := range entries {
		installed[e.job.Key] = true
	}
	d := t.draft()
	for _, adoption := range adoptions {
		original, exists := originals[adoption.Original.ID]
		if !exists || original.revision() != adoption.Original.Revision {
			return "", adapters.ErrStale
		}
		d.lines[original.index] = adoptedPrefix + original.text
		key := adoption.Successor.Key
		if installed[key] {
			continue
		}
		line, err := renderLine(program, adoption.Successor)
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		d.insert(min(original.index+1, t.end), line)
		installed[key] = true
	}
	return d.text()
}
