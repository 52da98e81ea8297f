package project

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

// Editor changes the team_context and timeline of project files, and leaves the rest of each file as it is.
type Editor struct {
	Now    time.Time
	DryRun bool
}

// Answer is a teammate's answer, as a project records it.
type Answer struct {
	Insight
	From    string
	Source  string // identifies the answer in the timeline
	Written time.Time
	// Previous is when the answer behind the teammate's present entry was written. It is zero if that is not known.
	Previous time.Time
}

// Record sets the teammate's entry in team_context, and adds a [TEAM] event to the timeline. It is safe to repeat. It
// returns false, and changes nothing, if the present entry is better.
func (e Editor) Record(p *Project, a Answer) (recorded bool, err error) {
	err = e.edit(p, func(root yamlfile.Mapping) {
		recorded = slices.ContainsFunc(root.Get("timeline").List(), func(item yamlfile.Value) bool { return field(item, "source") == a.Source })
		if theirs, _ := entriesOf(root.Get("team_context"), a.From); recorded || len(theirs) > 0 && e.outranks(theirs[0], a) {
			return
		}
		recorded = true
		summary := yamlfile.String(a.Summary)
		if strings.Contains(a.Summary, "\n") {
			summary = yamlfile.Lines(a.Summary)
		}
		team := root.Own("team_context", yamlfile.Items())
		e.setEntry(team, a.From, a.Relevance, summary)
		trimTeam(team, a)
		e.addEvent(root.Own("timeline", yamlfile.Items()), a)
	})
	return recorded, err
}

// MarkPending notes in team_context that teammates have been asked. A high entry stays high, so that an empty answer
// cannot replace it.
func (e Editor) MarkPending(p *Project, handles []string) error {
	return e.edit(p, func(root yamlfile.Mapping) {
		for _, handle := range handles {
			team := root.Own("team_context", yamlfile.Items())
			if theirs, _ := entriesOf(team, handle); len(theirs) == 0 || relevanceOf(theirs[0]) != High {
				e.setEntry(team, handle, Pending, nil)
			}
		}
	})
}

func (e Editor) edit(p *Project, change func(root yamlfile.Mapping)) error {
	return safefile.Edit(p.Path, safefile.StoreLimit, func(old []byte) ([]byte, error) {
		file, root, err := parseFile(p.Path, old)
		if err == nil {
			err = checkLists(root)
		}
		if err != nil {
			return nil, err
		}
		change(root)
		if e.DryRun || !file.Edited() {
			return old, nil
		}
		root.Set("updated_at", yamlfile.String(e.Now.Format(time.RFC3339)))
		return file.Bytes()
	})
}

// outranks reports whether an entry is from a newer answer, or is high while the answer has nothing to offer.
func (e Editor) outranks(entry yamlfile.Value, a Answer) bool {
	since := a.Previous
	// If another program wrote the entry, only its day is known. That has no zone, so one day is allowed for.
	if updated := DateOf(field(entry, "last_updated")); since.IsZero() && relevanceOf(entry) != Pending && updated.Before(e.Now.Add(text.Day)) {
		since = updated.Add(-text.Day)
	}
	return a.Written.Before(since) || relevanceOf(entry) == High && a.Relevance == None
}

// setEntry leaves a teammate with exactly one entry. With a nil summary, the entry keeps the one that it has.
func (e Editor) setEntry(team yamlfile.Value, from string, relevance Relevance, summary yamlfile.Node) {
	theirs, _ := entriesOf(team, from)
	if len(theirs) == 0 {
		team.Append(yamlfile.Object(yamlfile.Key("from", yamlfile.String(from))))
		theirs, summary = team.List()[team.Len()-1:], cmp.Or(summary, yamlfile.String("Asked; no answer yet"))
	}
	team.Remove(theirs[1:]...)
	entry := theirs[0].Mapping()
	entry.Set("relevance", yamlfile.Word(string(relevance)))
	if summary != nil {
		entry.Set("summary", summary)
	}
	entry.Set("last_updated", yamlfile.String(e.Now.Format(time.DateOnly)))
}

// trimTeam drops the oldest entries beyond the limit, and high ones last. The answer's own entry stays, unless it is
// none and would push out a high one.
func trimTeam(team yamlfile.Value, a Answer) {
	theirs, others := entriesOf(team, a.From)
	var high, expendable []yamlfile.Value
	for _, item := range oldestFirst(others, "last_updated") {
		if relevanceOf(item) == High {
			high = append(high, item)
		} else {
			expendable = append(expendable, item)
		}
	}
	if a.Relevance == None {
		expendable = append(expendable, theirs...)
	} else {
		expendable = append(expendable, high...)
	}
	team.Remove(expendable[:min(len(expendable), max(0, team.Len()-maxTeamEntries))]...)
}

// addEvent adds a [TEAM] event. Only older [TEAM] events make room for it, so a timeline that is full of the project's
// own events gets none.
func (e Editor) addEvent(timeline yamlfile.Value, a Answer) {
	fromTeam := slices.DeleteFunc(timeline.List(), func(item yamlfile.Value) bool {
		return !strings.Contains(strings.ToUpper(plainText(item)+field(item, "event")+field(item, "source")), teamMark)
	})
	excess := max(0, timeline.Len()+1-maxTimelineEntries)
	if excess > len(fromTeam) {
		return
	}
	timeline.Remove(oldestFirst(fromTeam, "date")[:excess]...)
	timeline.Append(yamlfile.Object(
		yamlfile.Key("date", yamlfile.String(e.Now.Format(time.DateOnly))),
		yamlfile.Key("event", yamlfile.String(fmt.Sprintf("%s %s enriched team_context: %s", teamMark, a.From, a.Headline))),
		yamlfile.Key("source", yamlfile.String(a.Source)),
	))
}

// entriesOf splits team_context into the entries of one teammate, and the others.
func entriesOf(team yamlfile.Value, from string) (theirs, others []yamlfile.Value) {
	for _, item := range team.List() {
		if match.Equal(field(item, "from"), from) {
			theirs = append(theirs, item)
		} else {
			others = append(others, item)
		}
	}
	return theirs, others
}

func field(item yamlfile.Value, key string) string { return plainText(item.Apart().Mapping().Get(key)) }

func relevanceOf(entry yamlfile.Value) Relevance { return Relevance(field(entry, "relevance")) }

// oldestFirst sorts items by date, and within one date puts the pending ones first. An item with no readable date
// comes last, because it may be the newest.
func oldestFirst(items []yamlfile.Value, dateKey string) []yamlfile.Value {
	date := func(item yamlfile.Value) time.Time {
		day := cmp.Or(DateOf(field(item, dateKey)), farFuture)
		if relevanceOf(item) == Pending {
			return day.Add(-time.Second)
		}
		return day
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b yamlfile.Value) int { return date(a).Compare(date(b)) })
}
