package crontab

import (
	"context"
	"fmt"
	"maps"
	"runtime"

	"keeptime/adapters"
)

// adoptedPrefix makes a comment of an original line. Without it, the line is again what it was, byte for byte.
const adoptedPrefix = "#keeptime-adopted: "

var _ adapters.Importer = (*Host)(nil)

// Foreign implements adapters.Importer. After a List, it describes the crontab that List read.
func (h *Host) Foreign(ctx context.Context) ([]adapters.Foreign, error) {
	lines, err := h.foreignLines(ctx)
	if err != nil {
		return nil, err
	}
	d := h.dialect(ctx)
	var found []adapters.Foreign
	for _, line := range lines {
		found = append(found, line.describe(d))
	}
	return found, nil
}

// BriefForeign implements adapters.BriefImporter.
func (h *Host) BriefForeign(ctx context.Context) ([]adapters.Foreign, error) {
	lines, err := h.foreignLines(ctx)
	var found []adapters.Foreign
	for _, line := range lines {
		found = append(found, line.brief())
	}
	return found, err
}

func (h *Host) foreignLines(ctx context.Context) ([]foreignLine, error) {
	if runtime.GOOS == "windows" {
		return nil, errWindows
	}
	content, err := h.exactContent(ctx)
	if err != nil {
		return nil, err
	}
	t := parseTable(content)
	maps.Copy(t.parsed, h.listed.parsed)
	return t.foreignLines(), nil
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
