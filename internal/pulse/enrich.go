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
	"keeptime/internal/pulse/project"
)

const (
	maxTeamEntries     = 5
	maxTimelineEntries = 10
)

// latestPath is the file that holds the created_at of the answer behind a teammate's entry in team_context. The entry
// itself has only the day on which it was written.
func (p *Pulse) latestPath(pr *project.Project, m message) string {
	return p.private("latest", keyOf(lower(pr.Slug), match.Fold(m.From)))
}

// answerTime is when a response was written. A date far ahead counts as now, or it would shut out every later answer.
func (p *Pulse) answerTime(m message) time.Time {
	written := project.DateOf(m.CreatedAt)
	if written.IsZero() || written.After(p.now().Add(text.Day)) {
		return p.now()
	}
	return written
}

// standing is what a response has to beat to replace a teammate's entry in team_context.
type standing struct {
	isHigh bool
	since  time.Time // when the answer behind the entry was written
}

// outranks reports whether the entry stays as it is: because it is from a newer answer, or because it is `high` and
// the response has nothing to offer.
func (s standing) outranks(written time.Time, found insight) bool {
	return s.isHigh && found.relevance == "none" || written.Before(s.since)
}

// standingOf reads the standing of the sender's entry. With no entry, every response beats it.
func (p *Pulse) standingOf(root yamlfile.Mapping, pr *project.Project, m message) standing {
	theirs, _ := entriesOf(root.Get("team_context"), m.From)
	if len(theirs) == 0 {
		return standing{}
	}
	relevance := field(theirs[0], "relevance")
	s := standing{isHigh: relevance == "high"}
	if recorded, err := safefile.Read(p.latestPath(pr, m), 100); err == nil {
		s.since = project.DateOf(string(recorded))
		return s
	}
	// Another program wrote the entry. Its date has no zone, so a day is allowed for.
	if updated := project.DateOf(field(theirs[0], "last_updated")); relevance != "pending" && updated.Before(p.now().Add(text.Day)) {
		s.since = updated.Add(-text.Day)
	}
	return s
}

// planEnrich reports whether enrich will change the teammate's entry. It allows for the responses that this poll has
// planned and not yet saved.
func (p *poll) planEnrich(pr *project.Project, m message, found insight) (bool, error) {
	key := p.latestPath(pr, m)
	current, isKnown := p.standings[key]
	if !isKnown {
		data, err := safefile.Read(pr.Path, safefile.StoreLimit)
		if err != nil {
			return false, err
		}
		_, root, err := project.Parse(pr.Path, data)
		if err != nil {
			return false, err
		}
		current = p.standingOf(root, pr, m)
	}
	if current.outranks(p.answerTime(m), found) {
		return false, nil
	}
	p.standings[key] = standing{isHigh: found.relevance == "high", since: p.answerTime(m)}
	return true, nil
}

// enrich adds a response to the project's team_context and timeline. It is safe to repeat after a crash, because the
// timeline entry's source shows that the response is already there.
func (p *Pulse) enrich(pr *project.Project, m message, found insight) error {
	source, from := "pulse:"+m.key()[:12], text.OneLine(m.From)
	outranked := false
	err := p.editProject(pr, func(root yamlfile.Mapping) {
		if slices.ContainsFunc(root.Get("timeline").List(), func(item yamlfile.Value) bool { return field(item, "source") == source }) {
			return
		}
		outranked = p.standingOf(root, pr, m).outranks(p.answerTime(m), found)
		if outranked {
			return
		}
		summary := yamlfile.String(found.summary)
		if strings.Contains(found.summary, "\n") {
			summary = yamlfile.Lines(found.summary)
		}
		team := root.Own("team_context", yamlfile.Items())
		p.setTeamEntry(team, from, found.relevance, summary)
		p.trimTeam(team, from, found.relevance)
		p.addTeamEvent(root, fmt.Sprintf("%s %s enriched team_context: %s", project.TeamMark, from, found.headline), source)
	})
	if err != nil || outranked {
		return err
	}
	written := []byte(p.answerTime(m).Format(time.RFC3339))
	return safefile.Edit(p.latestPath(pr, m), safefile.StoreLimit, func([]byte) ([]byte, error) { return written, nil })
}

// trimTeam drops the oldest entries of team_context beyond the limit, and `high` ones last. The entry that was just
// set stays, unless it is `none` and would cost a `high` one.
func (p *Pulse) trimTeam(team yamlfile.Value, from, relevance string) {
	theirs, others := entriesOf(team, from)
	var high, rest []yamlfile.Value
	for _, item := range p.oldestFirst(others, "last_updated") {
		if field(item, "relevance") == "high" {
			high = append(high, item)
		} else {
			rest = append(rest, item)
		}
	}
	expendable := slices.Concat(rest, high)
	if relevance == "none" {
		expendable = slices.Concat(rest, theirs)
	}
	team.Remove(expendable[:min(len(expendable), max(0, team.Len()-maxTeamEntries))]...)
}

// addTeamEvent adds a [TEAM] entry to the timeline. Only older [TEAM] entries make room for it, so a timeline that is
// full of the project's own events gets none.
func (p *Pulse) addTeamEvent(root yamlfile.Mapping, event, source string) {
	timeline := root.Own("timeline", yamlfile.Items())
	fromTeam := slices.DeleteFunc(timeline.List(), func(item yamlfile.Value) bool {
		return !strings.Contains(strings.ToUpper(project.PlainText(item)+field(item, "event")+field(item, "source")), project.TeamMark)
	})
	excess := max(0, timeline.Len()+1-maxTimelineEntries)
	if excess > len(fromTeam) {
		return
	}
	timeline.Remove(p.oldestFirst(fromTeam, "date")[:excess]...)
	timeline.Append(yamlfile.Object(
		yamlfile.Key("date", yamlfile.String(p.today())),
		yamlfile.Key("event", yamlfile.String(event)),
		yamlfile.Key("source", yamlfile.String(source)),
	))
}

// markPending notes in team_context that teammates have been asked. A `high` entry stays `high`, so that an empty
// answer cannot replace it.
func (p *Pulse) markPending(pr *project.Project, handles []string) error {
	return p.editProject(pr, func(root yamlfile.Mapping) {
		for _, handle := range handles {
			team := root.Own("team_context", yamlfile.Items())
			if theirs, _ := entriesOf(team, handle); len(theirs) == 0 || field(theirs[0], "relevance") != "high" {
				p.setTeamEntry(team, handle, "pending", nil)
			}
		}
	})
}

// entriesOf splits team_context into the entries of one teammate, and the others.
func entriesOf(team yamlfile.Value, from string) (theirs, others []yamlfile.Value) {
	for _, item := range team.List() {
		if match.Fold(field(item, "from")) == match.Fold(text.OneLine(from)) {
			theirs = append(theirs, item)
		} else {
			others = append(others, item)
		}
	}
	return theirs, others
}

// setTeamEntry leaves a teammate with exactly one entry. With no summary, the entry keeps the one it has.
func (p *Pulse) setTeamEntry(team yamlfile.Value, from, relevance string, summary yamlfile.Node) {
	theirs, _ := entriesOf(team, from)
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
}

func field(item yamlfile.Value, key string) string {
	return project.PlainText(item.Apart().Mapping().Get(key))
}

// oldestFirst sorts items by date. Within one date, "pending" entries come first, and then file order decides. An
// item with an unreadable date comes last, because it may be the newest. One that Pulse dated in the future comes first,
// or it would outlast every newer one.
func (p *Pulse) oldestFirst(items []yamlfile.Value, dateKey string) []yamlfile.Value {
	type ranked struct {
		yamlfile.Value
		date  time.Time
		worth int
	}
	all := make([]ranked, len(items))
	for i, item := range items {
		farFuture := time.Unix(1<<40, 0)
		all[i] = ranked{Value: item, date: cmp.Or(project.DateOf(field(item, dateKey)), farFuture), worth: 1}
		datedByPulse := dateKey == "last_updated" || strings.HasPrefix(field(item, "source"), "pulse:")
		if datedByPulse && project.DateOf(field(item, dateKey)).After(p.now().Add(text.Day)) { // a day, as a date has no zone
			all[i].date = time.Time{}
		}
		if field(item, "relevance") == "pending" {
			all[i].worth = 0
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.date.Compare(b.date), a.worth-b.worth) })
	for i := range all {
		items[i] = all[i].Value
	}
	return items
}
