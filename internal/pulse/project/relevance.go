package project

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

// Relevance is how much a teammate's answer has to do with a project.
type Relevance string

// The relevances, as team_context spells them.
const (
	High    Relevance = "high"
	Low     Relevance = "low"
	None    Relevance = "none"    // the teammate had no answer
	Pending Relevance = "pending" // the teammate has been asked
)

// Insight is what a teammate's answer adds to a project.
type Insight struct {
	Relevance Relevance
	Summary   string // up to three lines
	Headline  string // the best of them
}

// NoInsight stands for an answer that has nothing to offer, and says why.
func NoInsight(why string) Insight { return Insight{None, why, text.Shorten(why, 120)} }

// Summarize rates an answer, and picks the three lines that have most to do with the question, or else with the
// project. The handles of the two who correspond do not count, since any answer may have them.
func (p *Project) Summarize(answer, question string, handles ...string) Insight {
	var lines []string
	scores := map[string]int{}
	for line := range strings.Lines(text.Printable(text.Shorten(answer, 20_000))) {
		line = text.Shorten(strings.TrimLeft(text.OneLine(line), "-*• "), 200)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
			scores[line] = p.overlap(line)
		}
	}
	if len(lines) == 0 {
		lines = []string{"(no text)"}
	}
	best := slices.SortedStableFunc(slices.Values(lines), func(a, b string) int { return scores[b] - scores[a] })
	best = match.SortByQuestion(best, question, p.Slug+" "+p.Name)[:min(3, len(best))]
	lines = slices.DeleteFunc(lines, func(line string) bool { return !slices.Contains(best, line) })
	found := Insight{Low, strings.Join(lines, "\n"), text.Shorten(best[0], 120)}
	if p.overlap(answer, handles...) >= 2 {
		found.Relevance = High
	}
	return found
}

// overlap scores a text against the project: 1 for each word of its name, people and organisations, 2 for each
// commitment of which it has two words, and 2 for its whole name.
func (p *Project) overlap(s string, ignored ...string) (score int) {
	said := match.Stems(s)
	for stem := range match.Stems(strings.Join(ignored, " ")) {
		delete(said, stem)
	}
	inCommon := func(s string) (n int) {
		for stem := range match.Stems(s) {
			if said[stem] && len(stem) > 2 {
				n++
			}
		}
		return n
	}
	spaced := func(s string) string { return " " + strings.Join(match.Words(s), " ") + " " }
	if words := spaced(s); strings.Contains(words, spaced(p.Slug)) || p.Name != "" && strings.Contains(words, spaced(p.Name)) {
		score += 2
	}
	names := []string{p.Slug, p.Name}
	for _, c := range p.Commitments {
		names = append(names, c.Who, c.To)
		if inCommon(c.What) >= 2 {
			score += 2
		}
	}
	for _, person := range p.Stakeholders {
		names = append(names, person.Name, person.Org)
	}
	return score + inCommon(strings.Join(names, " "))
}
