package pulse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const (
	mostTeamEntries = 5
	mostHappenings  = 10
)

// insight is what a response adds to a project's team_context.
type insight struct{ relevance, summary, headline string }

// overlap scores a text against a project: 1 for each word of its name, of an organisation or of a person's name
// (so 2 for a full name), and 2 for each commitment of which it has two words.
func (pr *project) overlap(s string, ignoring ...string) int {
	said, names := stems(s), pr.Slug+" "+pr.Name
	for _, word := range ignoring {
		delete(said, stem(fold(word)))
	}
	shared := func(s string) (n int) {
		for word := range stems(s) {
			if said[word] && len(word) > 2 {
				n++
			}
		}
		return n
	}
	score := 0
	for _, c := range pr.Commitments {
		if names += " " + c.Who + " " + c.To; shared(c.What) >= 2 {
			score += 2
		}
	}
	for _, person := range pr.Stakeholders {
		names += " " + person.Name + " " + person.Org
	}
	return score + shared(names)
}

func (p *Pulse) distil(pr *project, m message) insight {
	switch m.Status {
	case noContext:
		return insight{"none", "No active work on this", "No active work on this"}
	case declined:
		return insight{"none", "Declined to share", "Declined to share"}
	}
	var lines []string
	scores := map[string]int{}
	for line := range strings.Lines(text.Printable(text.Shorten(m.Result, 20_000))) {
		if line = text.Shorten(strings.TrimLeft(text.OneLine(line), "-*• "), 200); line != "" && !slices.Contains(lines, line) {
			lines, scores[line] = append(lines, line), pr.overlap(line)
		}
	}
	best := slices.SortedStableFunc(slices.Values(lines), func(a, b string) int { return scores[b] - scores[a] })
	best = append(best[:min(3, len(best))], "(no text)")
	lines = slices.DeleteFunc(lines, func(line string) bool { return !slices.Contains(best, line) })
	found := insight{"low", cmp.Or(strings.Join(lines, "\n"), best[0]), text.Shorten(best[0], 120)}
	if pr.overlap(m.Result, p.handle, m.From) >= 2 {
		found.relevance = "high"
	}
	return found
}

// editProject changes a project file, and leaves the rest of it as it is.
func (p *Pulse) editProject(pr *project, change func(root yamlfile.Mapping)) error {
	return safefile.Edit(pr.path, safefile.StoreLimit, func(old []byte) ([]byte, error) {
		file, root, err := parseProjectFile(pr.path, old)
		if err == nil {
			err = checkLists(root)
		}
		if err != nil {
			return nil, err
		}
		if change(root); !file.Edited() {
			return old, nil
		}
		root.Set("updated_at", yamlfile.String(p.now().Format(time.RFC3339)))
		return file.Bytes()
	})
}

// checkLists keeps an edit from replacing something that it does not understand.
func checkLists(root yamlfile.Mapping) error {
	for _, key := range []string{"team_context", "timeline"} {
		if v := root.Get(key); !v.IsList() && (v.Len() > 0 || !v.IsMapping() && v.Text() != "") {
			v.Failf("must be a list")
		}
	}
	return root.Err()
}

// enrich records a response. The timeline entry's source tells whether a run that then died has already done so.
func (p *Pulse) enrich(pr *project, m message, found insight) error {
	source, from := "pulse:"+m.key()[:12], text.OneLine(m.From)
	return p.editProject(pr, func(root yamlfile.Mapping) {
		if slices.ContainsFunc(root.Get("timeline").List(), func(item yamlfile.Value) bool { return field(item, "source") == source }) {
			return
		}
		summary := yamlfile.String(found.summary)
		if strings.Contains(found.summary, "\n") {
			summary = yamlfile.Lines(found.summary)
		}
		team := root.Own("team_context", yamlfile.Items())
		others := p.setTeamEntry(team, from, found.relevance, summary)
		team.Remove(oldest(others, len(others)+1-mostTeamEntries, "last_updated")...)

		timeline := root.Own("timeline", yamlfile.Items())
		timeline.Remove(oldest(timeline.List(), timeline.Len()+1-mostHappenings, "date")...)
		timeline.Append(yamlfile.Object(
			yamlfile.Key("date", yamlfile.String(p.today())),
			yamlfile.Key("event", yamlfile.String(fmt.Sprintf("%s %s enriched team_context: %s", teamMark, from, found.headline))),
			yamlfile.Key("source", yamlfile.String(source)),
		))
	})
}

// setTeamEntry leaves a teammate with exactly one entry, and returns the entries of the others. With no summary,
// the entry keeps the one it has.
func (p *Pulse) setTeamEntry(team yamlfile.Value, from, relevance string, summary yamlfile.Node) (others []yamlfile.Value) {
	var theirs []yamlfile.Value
	for _, item := range team.List() {
		if fold(field(item, "from")) == fold(from) {
			theirs = append(theirs, item)
		} else {
			others = append(others, item)
		}
	}
	if len(theirs) == 0 {
		team.Append(yamlfile.Object(yamlfile.Key("from", yamlfile.String(from)), yamlfile.Key("relevance", yamlfile.Word(relevance)),
			yamlfile.Key("summary", cmp.Or(summary, yamlfile.String("Asked; no answer yet")))))
		theirs = team.List()[team.Len()-1:]
	}
	team.Remove(theirs[1:]...)
	entry := theirs[0].Mapping()
	if entry.Set("relevance", yamlfile.Word(relevance)); summary != nil {
		entry.Set("summary", summary)
	}
	entry.Set("last_updated", yamlfile.String(p.today()))
	return others
}

func field(item yamlfile.Value, key string) string { return prose(item.Apart().Mapping().Get(key)) }

// oldest returns n items by their date. Of one date, a mere "pending" goes first, then the earlier in the file.
// An item whose date cannot be read goes last: it may be the newest.
func oldest(items []yamlfile.Value, n int, dateKey string) []yamlfile.Value {
	if n <= 0 {
		return nil
	}
	type ranked struct {
		yamlfile.Value
		date  time.Time
		worth int
	}
	all := make([]ranked, len(items))
	for i, item := range items {
		if all[i] = (ranked{item, cmp.Or(dateOf(field(item, dateKey)), time.Unix(1<<40, 0)), 1}); field(item, "relevance") == "pending" {
			all[i].worth = 0
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.date.Compare(b.date), a.worth-b.worth) })
	for i := range n {
		items[i] = all[i].Value
	}
	return items[:n]
}
