package pulse

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// withoutMarked takes out of a waiting reply the lines that the owner has marked private since it was written.
func (p *poll) withoutMarked(key string, r reply) (reply, error) {
	marked := p.markedEntries(r.Project)
	if r.Broadcast || len(marked) == 0 {
		return r, nil
	}
	response, err := parseMessage(r.FileName, []byte(r.Content))
	if err != nil {
		return r, err
	}
	lines := strings.Split(strings.TrimSpace(response.Result), "\n")
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(marked, func(entry string) bool { return strings.Contains(line, ": "+entry) })
	})
	if len(kept) == len(lines) {
		return r, nil
	}
	response.Result = strings.Join(kept, "\n")
	if len(kept) == 0 {
		response.answer = noFact()
	}
	content, err := response.encode()
	if err != nil {
		return r, err
	}
	r.Content = string(content)
	p.warnOnce("⚠ A reply to " + safeLine(r.To, 40) + " lost " + text.Count(len(lines)-len(kept), "line") + " that you marked private while it waited.")
	if err := p.outbox(key, held).Save(r); err != nil {
		return r, err
	}
	return r, keepCopy(p.completed(), r.FileName, content)
}

// markedEntries returns how each marked entry of the projects would start in an answer. It takes what draft.slugs
// returned.
func (p *poll) markedEntries(slugs string) (starts []string) {
	for slug := range strings.SplitSeq(slugs, slugSeparator) {
		pr := p.projects.byID(slug)
		if pr == nil {
			continue
		}
		for _, file := range p.projects.versions(p.projects.originalOf(pr)) {
			for _, h := range file.heldBack {
				if start := withOwner(h.markedEntry, capitalised(p.handle)); start != "" {
					starts = append(starts, start[:min(len(start), 200)]) // an answer shortens a long line
				}
			}
		}
	}
	return starts
}
