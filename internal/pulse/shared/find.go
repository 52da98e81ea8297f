package shared

import (
	"slices"

	"keeptime/internal/pulse/match"
)

// Finder finds the texts that a question is about.
type Finder struct {
	texts   []Text
	matcher *match.Matcher
}

// NewFinder returns a Finder that looks among these texts.
func NewFinder(texts []Text) Finder {
	projects := make([]match.Project, len(texts))
	for i, t := range texts {
		projects[i] = t.searchable()
	}
	return Finder{texts, match.New(projects)}
}

// Found is a text that a question is about.
type Found struct {
	Text
	match match.Match
}

// Find returns the texts that a question is about, and those that come closest. id is the asker's slug, or "".
func (f Finder) Find(id, question string) (about []Found, candidates []Text) {
	if match.IsThanks(question) {
		return nil, nil
	}
	if i := slices.IndexFunc(f.texts, func(t Text) bool { return id != "" && match.Equal(t.Slug, id) }); i >= 0 {
		return []Found{{f.texts[i], match.About(f.texts[i].searchable(), question)}}, nil
	}
	result := f.matcher.Find(id, question)
	for _, m := range result.Matches {
		about = append(about, Found{f.texts[m.Index], m})
	}
	for _, i := range result.Candidates {
		candidates = append(candidates, f.texts[i])
	}
	return about, candidates
}

// Pick returns the lines that bear on the question, and then the status and the summary. The question is about this
// many projects, which share one answer.
func (f Found) Pick(projects int) (picked []Line) {
	searched := make([]match.Line, len(f.Lines))
	var overview []Line
	for i, line := range f.Lines {
		searched[i] = match.Line{Kind: line.Kind, Text: line.facts()}
		if line.Kind == match.Overview {
			overview = append(overview, line)
		}
	}
	selected := f.match.Select(searched)
	room := max(MostLines/projects, MostLines/2) - len(overview)
	for _, i := range selected[:min(len(selected), room)] {
		picked = append(picked, f.Lines[i])
	}
	return append(picked, overview...)
}
