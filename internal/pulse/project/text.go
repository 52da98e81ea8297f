package project

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/shared"
)

const longestValue = 500 // characters

// Text words every line that could be sent about the project. Values stay as they are written.
func (p *Project) Text() shared.Text {
	t := shared.Text{Slug: p.Slug, Name: p.Name, Topics: distinct(p.topics)}
	add := func(line shared.Line, details ...string) {
		line.Text = text.Shorten(line.Text, longestValue)
		line.Details = text.Shorten(strings.Join(slices.DeleteFunc(details, func(s string) bool { return s == "" }), ", "), longestValue)
		if line.Text+line.Details != "" {
			t.Lines = append(t.Lines, line)
		}
	}
	add(shared.Line{Kind: match.Overview, Label: "Status of " + cmp.Or(p.Name, p.Slug), Text: p.Status}, labelled("risk", p.Risk), labelled("verified", p.LastVerified))
	add(shared.Line{Kind: match.Overview, Label: "Summary", Text: p.Summary})
	soonestFirst := func(a, b Commitment) int {
		return cmp.Or(DateOf(a.Due), farFuture).Compare(cmp.Or(DateOf(b.Due), farFuture))
	}
	for _, c := range slices.SortedStableFunc(slices.Values(p.Commitments), soonestFirst) {
		line, due, state := shared.Line{Kind: match.Open, Label: "Open commitment", Text: c.What}, labelled("due", c.Due), c.Status
		switch day := DateOf(c.Due); {
		case !c.isOpen():
			line.Kind, line.Label = match.Done, "Closed commitment"
		case !day.IsZero() && !c.DueInferred:
			line.Due = day.Format(time.DateOnly)
		}
		if c.DueInferred && due != "" && !strings.Contains(due, "inferred") {
			due += " [inferred]"
		}
		if strings.EqualFold(state, "open") {
			state = ""
		}
		add(line, labelled("by", c.Who), labelled("to", c.To), due, state)
		t.People = append(t.People, c.Who, c.To)
	}
	for _, s := range p.Stakeholders {
		add(shared.Line{Kind: match.Person, Label: "Stakeholder", Text: s.Name}, s.Role, s.Org)
		t.People, t.Orgs = append(t.People, s.Name), append(t.Orgs, s.Org)
	}
	oldestFirst := func(a, b Event) int { return DateOf(a.Date).Compare(DateOf(b.Date)) }
	for _, e := range slices.Backward(slices.SortedStableFunc(slices.Values(p.Timeline), oldestFirst)) {
		add(shared.Line{Kind: match.Event, Label: cmp.Or(e.Date, "Earlier"), Text: e.Event})
	}
	t.People, t.Orgs = distinct(t.People), distinct(t.Orgs)
	return t
}

// distinct sorts names, and drops repeats and those that name nobody, such as "me".
func distinct(names []string) (kept []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if len(match.Keywords(name)) > 0 {
			kept = append(kept, name)
		}
	}
	return kept
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}

// farFuture stands in for a date that cannot be read, where that has to sort last.
var farFuture = time.Unix(1<<40, 0)

// DateOf parses a date. Anything else gives the zero time, which sorts as the oldest.
func DateOf(s string) time.Time {
	if s == "" {
		return time.Time{}
	}
	t, _ := english.ParseTime(s, time.UTC)
	return t
}
