package crontab

import (
	"context"
	"fmt"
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
	// Finding out which cron this is takes a child process and a look through /proc. A line that is switched off needs neither.
	m := machine{dialect: unknownCron()}
	if t.hasForeignJob() {
		m = h.machine(ctx)
	}
	lines := t.foreignLines()
	found := make([]adapters.Foreign, 0, len(lines))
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
	for _, l := range t.lines {
		endsFile := t.isUnterminated() && l.index == len(t.lines)-1 && strings.HasSuffix(l.text, "\r")
		if endsFile || slices.ContainsFunc(strings.Split(l.text, "\r")[1:], isLine) {
			return l.number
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

// exactTable returns the crontab with its real bytes, which a listing may not show.
func (h *Host) exactTable(ctx context.Context) (table, error) {
	if !h.isListed {
		if err := h.read(ctx); err != nil {
			return table{}, err
		}
	}
	if h.options.File != "" {
		return h.listed, nil
	}
	content, err := exact(ctx, h.listed.content)
	if content == h.listed.content {
		return h.listed, err
	}
	return parseTable(content), err
}

// Adopt implements adapters.Importer. It makes one write, so cron sees either the originals or their successors.
func (h *Host) Adopt(ctx context.Context, adoptions []adapters.Adoption) error {
	if len(adoptions) == 0 {
		return nil
	}
	return h.rewrite(ctx, func(t table) (string, error) { return t.adopt(adoptions, h.options.Program) })
}
