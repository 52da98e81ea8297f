package pulse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// insight is what a response adds to a project's team_context.
type insight struct{ relevance, summary, headline string }

func stems(s string) map[string]bool {
	found := map[string]bool{}
	for _, word := range match.Keywords(s) {
		found[stem(word)] = true
	}
	return found
}

func stem(word string) string { return strings.TrimSuffix(word, "s") }

// overlap scores a text against a project: 1 for each word of its name, of an organisation or of a person's name
// (so 2 for a full name), 2 for each commitment of which it has two words, and 2 more for the project's whole name.
func overlap(pr *project.Project, s string, ignoring ...string) int {
	said := stems(s)
	names := pr.Slug + " " + pr.Name
	for _, word := range ignoring {
		delete(said, stem(match.Fold(word)))
	}
	inCommon := func(s string) (n int) {
		for word := range stems(s) {
			if said[word] && len(word) > 2 {
				n++
			}
		}
		return n
	}
	score, words := 0, " "+strings.Join(match.Words(s), " ")+" "
	isNamed := func(name string) bool {
		return name != "" && strings.Contains(words, " "+strings.Join(match.Words(name), " ")+" ")
	}
	if isNamed(pr.Name) || isNamed(pr.Slug) {
		score += 2
	}
	for _, c := range pr.Commitments {
		names += " " + c.Who + " " + c.To
		if inCommon(c.What) >= 2 {
			score += 2
		}
	}
	for _, person := range pr.Stakeholders {
		names += " " + person.Name + " " + person.Org
	}
	return score + inCommon(names)
}

// summarize picks the three lines of a response that have most to do with the question, or failing that with the
// project, and rates its relevance.
func (p *Pulse) summarize(pr *project.Project, m message, question string) insight {
	switch m.Status {
	case shared.NoContext:
		summary := "No active work on this"
		if m.knowsProject {
			summary = "Knows the project, but not what was asked"
		}
		return insight{"none", summary, summary}
	case shared.Declined:
		refusal := strings.TrimSuffix("Declined to share: "+text.Shorten(text.OneLine(text.Printable(m.Result)), 200), ": ")
		return insight{"none", refusal, text.Shorten(refusal, 120)}
	}
	var lines []string
	scores := map[string]int{}
	for line := range strings.Lines(text.Printable(text.Shorten(m.Result, 20_000))) {
		line = text.Shorten(strings.TrimLeft(text.OneLine(line), "-*• "), 200)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
			scores[line] = overlap(pr, line)
		}
	}
	best := slices.SortedStableFunc(slices.Values(lines), func(a, b string) int { return scores[b] - scores[a] })
	bearing := match.RankLines(question, pr.Slug+" "+pr.Name, best)
	best = slices.Concat(bearing, slices.DeleteFunc(best, func(line string) bool { return slices.Contains(bearing, line) }))
	best = append(best[:min(3, len(best))], "(no text)")
	lines = slices.DeleteFunc(lines, func(line string) bool { return !slices.Contains(best, line) })
	found := insight{"low", cmp.Or(strings.Join(lines, "\n"), best[0]), text.Shorten(best[0], 120)}
	if overlap(pr, m.Result, p.handle, m.From) >= 2 {
		found.relevance = "high"
	}
	return found
}

// editProject changes a project file, and leaves the rest of it as it is.
func (p *Pulse) editProject(pr *project.Project, change func(root yamlfile.Mapping)) error {
	return safefile.Edit(pr.Path, safefile.StoreLimit, func(old []byte) ([]byte, error) {
		file, root, err := project.Parse(pr.Path, old)
		if err == nil {
			err = project.CheckLists(root)
		}
		if err != nil {
			return nil, err
		}
		change(root)
		if !file.Edited() {
			return old, nil
		}
		root.Set("updated_at", yamlfile.String(p.now().Format(time.RFC3339)))
		return file.Bytes()
	})
}
