package pulse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
	"keeptime/internal/schedule"
)

// fact is one line that an answer may have.
type fact struct {
	match.Line
	sentence string // as the reader gets it
}

// facts words every line that could be sent about the project, for a reader who is not its owner.
func (p *Pulse) facts(pr *project) (facts []fact) {
	owner := capitalised(p.handle)
	add := func(kind match.Kind, isDelicate bool, label, value string, details ...string) {
		if present := joinPresent(", ", details...); present != "" {
			value = strings.TrimSpace(value + " (" + present + ")")
		}
		if value != "" {
			facts = append(facts, fact{match.Line{Kind: kind, Text: value, IsDelicate: isDelicate}, text.Shorten(label+": "+value, 600)})
		}
	}
	person := func(name string) string {
		if isSelf(name) {
			return owner
		}
		return withOwner(name, owner)
	}
	name := cmp.Or(pr.Name, pr.Slug)
	add(match.Overview, false, "Status of "+name, pr.Status, labelled("risk", pr.Risk), labelled("verified", pr.LastVerified))
	add(match.Overview, false, "Summary", withOwner(pr.plainSummary, owner))
	add(match.Event, true, "Also", withOwner(pr.delicateSummary, owner))
	for _, c := range soonestFirst(pr.Commitments) {
		kind, label, state := match.Open, "Open commitment", ""
		switch due := dateOf(c.Due); {
		case !c.isOpen():
			kind, label, state = match.Done, "Closed commitment", c.Status
		case !due.IsZero() && due.Format(time.DateOnly) < p.today():
			state = "overdue"
		case match.Fold(c.Status) != "open":
			state = c.Status
		}
		due := labelled("due", c.Due)
		if c.DueInferred && due != "" {
			due += " [inferred]"
		}
		add(kind, c.isDelicate, label, withOwner(c.What, owner), labelled("by", person(c.Who)), labelled("to", person(c.To)), due, state)
	}
	for _, s := range pr.Stakeholders {
		add(match.Person, s.isDelicate, "Stakeholder", person(s.Name), withOwner(s.Role, owner), s.Org)
	}
	timeline := slices.Clone(pr.Timeline)
	slices.SortStableFunc(timeline, func(a, b timelineEntry) int { return dateOf(a.Date).Compare(dateOf(b.Date)) })
	for _, entry := range slices.Backward(timeline) {
		add(match.Event, entry.isDelicate, cmp.Or(entry.Date, "Earlier"), withOwner(entry.Event, owner))
	}
	return facts
}

// linesFor returns the lines that bear on the question and then the status and summary, at most limit in all.
func (p *Pulse) linesFor(f found, limit int) (lines []string, selection match.Selection) {
	facts := p.facts(f.project)
	var overview []string
	searched := make([]match.Line, len(facts))
	for i, fact := range facts {
		searched[i] = fact.Line
		if fact.Kind == match.Overview {
			overview = append(overview, fact.sentence)
		}
	}
	selection = f.match.Select(searched)
	if !selection.Known {
		return nil, selection
	}
	for _, i := range selection.Lines[:min(len(selection.Lines), limit-len(overview))] {
		lines = append(lines, facts[i].sentence)
	}
	return append(lines, overview...), selection
}

func soonestFirst(commitments []commitment) []commitment {
	due := func(c commitment) time.Time { return cmp.Or(dateOf(c.Due), time.Unix(1<<40, 0)) }
	return slices.SortedStableFunc(slices.Values(commitments), func(a, b commitment) int { return due(a).Compare(due(b)) })
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}

// isSelf reports whether a name in a project file means its owner.
func isSelf(name string) bool {
	return slices.Contains([]string{"you", "me", "i", "myself", "self", "ich", "mir", "du"}, match.Fold(name))
}

// withOwner puts the owner's name in place of "you". A project file speaks to its owner, and the reader of an answer
// would take it for themselves.
func withOwner(s, owner string) string {
	verbs := map[string]string{"are": "is", "were": "was", "have": "has", "do": "does", "owe": "owes", "need": "needs", "own": "owns", "lead": "leads", "run": "runs"}
	forms := map[string]string{"you": owner, "your": owner + "'s", "you're": owner + " is", "you've": owner + " has", "you'll": owner + " will"}
	words := strings.Split(s, " ")
	for i, word := range words {
		bare := strings.TrimFunc(word, func(r rune) bool { return !match.IsWordPart(r) })
		form, isYou := forms[match.Fold(bare)]
		if !isYou || i > 0 && match.Fold(words[i-1]) == "thank" {
			continue
		}
		words[i] = strings.Replace(word, bare, form, 1)
		if words[i] == owner && i+1 < len(words) {
			words[i+1] = cmp.Or(verbs[words[i+1]], words[i+1])
		}
	}
	return strings.Join(words, " ")
}

// dateOf parses a date. Anything else gives the zero time, which sorts as the oldest.
func dateOf(s string) time.Time {
	if s == "" {
		return time.Time{}
	}
	t, _ := schedule.ParseTime(s, time.UTC)
	return t
}
