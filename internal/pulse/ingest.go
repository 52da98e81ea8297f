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
	"keeptime/internal/pulse/match"
)

const (
	maxTeamEntries     = 5
	maxTimelineEntries = 10
)

// insight is what a response adds to a project's team_context.
type insight struct{ relevance, summary, headline string }

// overlap scores a text against a project: 1 for each word of its name, of an organisation or of a person's name
// (so 2 for a full name), and 2 for each commitment of which it has two words.
func (pr *project) overlap(s string, ignoring ...string) int {
	said := stems(s)
	names := pr.Slug + " " + pr.Name
	for _, word := range ignoring {
		delete(said, stem(match.Fold(word)))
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
		names += " " + c.Who + " " + c.To
		if shared(c.What) >= 2 {
			score += 2
		}
	}
	for _, person := range pr.Stakeholders {
		names += " " + person.Name + " " + person.Org
	}
	return score + shared(names)
}

// summarize picks the three lines of a response that have most to do with the project, and rates its relevance.
func (p *Pulse) summarize(pr *project, m message) insight {
	switch m.Status {
	case noContext:
		return insight{"none", "No active work on this", "No active work on this"}
	case declined:
		return insight{"none", "Declined to share", "Declined to share"}
	}
	var lines []string
	scores := map[string]int{}
	for line := range strings.Lines(text.Printable(text.Shorten(m.Result, 20_000))) {
		line = text.Shorten(strings.TrimLeft(text.OneLine(line), "-*• "), 200)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
			scores[line] = pr.overlap(line)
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
		change(root)
		if !file.Edited() {
			return old, nil
		}
		root.Set("updated_at", yamlfile.String(p.now().Format(time.RFC3339)))
		return file.Bytes()
	})
}

// checkLists returns an error if team_context or timeline is not a list, so that an edit never overwrites data that
// it does not understand.
func checkLists(root yamlfile.Mapping) error {
	for _, key := range []string{"team_context", "timeline"} {
		if v := root.Get(key); !v.IsList() && (v.Len() > 0 || !v.IsMapping() && v.Text() != "") {
			v.Failf("must be a list")
		}
	}
	return root.Err()
}

// enrich adds a response to the project's team_context and timeline. It is safe to repeat after a crash, because the
// timeline entry's source shows that the response is already there.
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
		team.Remove(p.oldest(others, len(others)+1-maxTeamEntries, "last_updated")...)

		timeline := root.Own("timeline", yamlfile.Items())
		timeline.Remove(p.oldest(timeline.List(), timeline.Len()+1-maxTimelineEntries, "date")...)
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
		if match.Fold(field(item, "from")) == match.Fold(from) {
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
	entry.Set("relevance", yamlfile.Word(relevance))
	if summary != nil {
		entry.Set("summary", summary)
	}
	entry.Set("last_updated", yamlfile.String(p.today()))
	return others
}

func field(item yamlfile.Value, key string) string { return plainText(item.Apart().Mapping().Get(key)) }

// oldest returns the n oldest items. Within one date, "pending" entries come first, and then file order decides. An
// item with an unreadable date comes last, because it may be the newest. One that Pulse dated in the future comes first,
// or it would outlast every newer one.
func (p *Pulse) oldest(items []yamlfile.Value, n int, dateKey string) []yamlfile.Value {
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
		farFuture := time.Unix(1<<40, 0)
		all[i] = ranked{Value: item, date: cmp.Or(dateOf(field(item, dateKey)), farFuture), worth: 1}
		datedByPulse := dateKey == "last_updated" || strings.HasPrefix(field(item, "source"), "pulse:")
		if datedByPulse && dateOf(field(item, dateKey)).After(p.now().Add(text.Day)) { // a day, as a date has no zone
			all[i].date = time.Time{}
		}
		if field(item, "relevance") == "pending" {
			all[i].worth = 0
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.date.Compare(b.date), a.worth-b.worth) })
	for i := range n {
		items[i] = all[i].Value
	}
	return items[:n]
}
