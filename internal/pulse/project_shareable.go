package pulse

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/privacy"
)

// readShareable fills a project with what may be sent, and puts the rest in heldBack.
func (pr *project) readShareable(root yamlfile.Mapping) {
	tags := plainText(root.Get("tags"))
	about := pr.Slug + " " + pr.Name + " " + tags
	if !pr.mark.Shared {
		pr.markByWording(privacy.NewNet(about), plainText(root.Get("status")))
	}
	stakeholders := entries(root.Get("stakeholders"), "name", "role", "org")
	commitments := entries(root.Get("commitments"), "what", "who", "to", "due", "status")
	net := privacy.NewNet(about, peopleIn(stakeholders, commitments)...)
	isDelicate := func(e entry, s string) bool { return !e.mark.Shared && net.IsDelicate(s) }
	shareable := func(value yamlfile.Value) string {
		kept, held, reason := net.Split(plainText(value))
		if held != "" {
			pr.hold(held, "it "+reason)
		}
		return kept
	}
	if summary := plainText(root.Get("summary")); summary != "" {
		pr.texts = append(pr.texts, summary)
	}
	pr.Involvement = shareable(root.Get("involvement"))
	pr.Summary = shareable(root.Get("summary"))
	pr.plainSummary, pr.delicateSummary = net.SplitDelicate(pr.Summary)
	// Every answer has the status and the risk, so a delicate remark on them waits for a question about it.
	withoutRemark := func(value yamlfile.Value) string {
		s := shareable(value)
		remark := remarkIn(s)
		if !net.IsDelicate(remark) {
			return s
		}
		pr.delicateSummary = joinPresent(" ", pr.delicateSummary, strings.TrimLeft(remark, ".,;-–— "))
		return strings.TrimSpace(strings.TrimSuffix(s, remark))
	}
	pr.Status = withoutRemark(root.Get("status"))
	pr.Risk = withoutRemark(root.Get("risk_level"))
	pr.LastVerified = shareable(root.Get("last_verified"))
	for _, topic := range slices.Concat(root.Get("tags").List(), root.Get("watch_queries").List()) {
		if s := plainText(topic); net.Reason(s) == "" {
			pr.topics = append(pr.topics, s)
		}
	}
	for _, e := range stakeholders {
		// In "Tester, off with a bad back", what follows the job's title is about the person.
		e.onPerson = remarkIn(e.fields[1])
		if f := e.fields; pr.mayShare(net, e) {
			pr.Stakeholders = append(pr.Stakeholders, stakeholder{Name: f[0], Role: f[1], Org: f[2], isDelicate: isDelicate(e, e.onPerson)})
		}
	}
	for _, e := range commitments {
		pr.texts = append(pr.texts, e.fields[0])
		if e.isDone {
			e.fields[4] = "done"
		}
		if f := e.fields; pr.mayShare(net, e) {
			pr.Commitments = append(pr.Commitments, commitment{
				What: f[0], Who: f[1], To: f[2], Due: f[3], Status: f[4], DueInferred: e.isInferred, isDelicate: !e.mark.Shared && net.IsDelicateTask(f[0]),
			})
		}
	}
	for _, e := range entries(root.Get("timeline"), "event", "date") {
		isTeams := strings.Contains(strings.ToUpper(e.fields[0]+strings.Join(e.remarks, " ")), teamMark)
		if isTeams {
			continue
		}
		pr.texts = append(pr.texts, e.fields[0])
		if pr.mayShare(net, e) {
			pr.Timeline = append(pr.Timeline, timelineEntry{Event: e.fields[0], Date: e.fields[1], isDelicate: isDelicate(e, e.fields[0])})
		}
	}
}

// remarkIn returns what follows the first clause of a short text, with the punctuation before it.
func remarkIn(s string) string {
	start := len(s)
	for _, separator := range []string{",", ";", "(", "–", "—", " - ", ". "} {
		if at := strings.Index(s, separator); at >= 0 {
			start = min(start, at)
		}
	}
	return s[start:]
}

// peopleIn returns the names of the stakeholders, and of those who owe a commitment.
func peopleIn(stakeholders, commitments []entry) (names []string) {
	var orgs []string
	for _, e := range stakeholders {
		names = append(names, e.fields[0])
		orgs = append(orgs, e.fields[2])
	}
	for _, e := range commitments {
		names = append(names, e.fields[1])
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(orgs, func(org string) bool { return strings.HasPrefix(org, name) })
	})
}

// markByWording makes a whole project private without a marker. Every answer gives away the slug and the name, so
// neither can be held back alone.
func (pr *project) markByWording(net privacy.Net, status string) {
	wording := ""
	switch {
	case net.Reason(pr.Name) != "":
		wording = "project: " + pr.Name
		pr.hasPrivateName = !net.CallsItselfPrivate(pr.Name)
	case net.Reason(pr.Slug) != "":
		wording = pr.Slug
		pr.hasPrivateName = !net.CallsItselfPrivate(pr.Slug)
	case len(match.Words(status)) <= 2 && net.CallsItselfPrivate(status):
		wording = "status: " + status
	}
	pr.mark.Private = cmp.Or(pr.mark.Private, wording)
}

// entry is one commitment, stakeholder or event as it is written.
type entry struct {
	fields     []string // those that may be sent
	remarks    []string // the other values, such as a source or a note
	onPerson   string   // the part of a stakeholder's role after the title
	mark       privacy.Mark
	isInferred bool
	isDone     bool
}

// entries reads the named fields of each item. An item that is plain text is its first field. A marker that is
// an item of its own, as in "- share: false", could mean any of the others, so it counts for them all.
func entries(list yamlfile.Value, keys ...string) (all []entry) {
	strayMarker := ""
	for _, item := range list.List() {
		e := entry{fields: make([]string, len(keys))}
		e.fields[0] = plainText(item)
		if item.IsMapping() {
			e.mark = privacy.ReadMark(item.Mapping())
			for key, value := range item.Mapping().All {
				if i := slices.Index(keys, key); i >= 0 {
					e.fields[i] = plainText(value)
				} else {
					e.remarks = append(e.remarks, plainText(value))
					e.isInferred = e.isInferred || saysInferred(key, plainText(value))
					e.isDone = e.isDone || saysDone(key, plainText(value))
				}
			}
		}
		if e.fields[0] != "" {
			all = append(all, e)
		} else if item.Len() == 1 {
			strayMarker = cmp.Or(strayMarker, e.mark.Private)
		}
	}
	for i := range all {
		all[i].mark.Private = cmp.Or(all[i].mark.Private, strayMarker)
	}
	return all
}

// saysInferred understands `due_confidence: inferred`, `due_inferred: true` and their like.
func saysInferred(key, value string) bool {
	isGuess := func(s string) bool {
		return slices.ContainsFunc(match.Words(s), func(word string) bool { return word == "inferred" || word == "estimated" || word == "assumed" })
	}
	yes, _ := text.ParseBool(value)
	return isGuess(key) && yes || isGuess(value) && len(match.Words(value)) == 1
}

// saysDone understands `done: true` and its like.
func saysDone(key, value string) bool {
	yes, _ := text.ParseBool(value)
	return yes && slices.Contains(closedWords, match.Fold(key))
}

// mayShare reports whether an entry may be sent, and records it as held back if not.
func (pr *project) mayShare(net privacy.Net, e entry) bool {
	whole := joinPresent(", ", e.fields...)
	switch {
	case e.mark.Private != "":
		pr.heldBack = append(pr.heldBack, heldText{Project: pr.Slug, Text: whole, Reason: "it says `" + e.mark.Private + "`", markedEntry: e.fields[0]})
		return false
	case e.mark.Shared:
		return true
	}
	reason := ""
	for _, field := range e.fields {
		reason = cmp.Or(reason, net.Reason(field))
	}
	reason = cmp.Or(reason, net.AboutPerson().Reason(e.onPerson))
	if slices.ContainsFunc(e.remarks, net.CallsItselfPrivate) {
		reason = "has a remark that calls it private"
	}
	if reason != "" {
		pr.hold(whole, "it "+reason)
	}
	return reason == ""
}

func (pr *project) hold(s, reason string) {
	pr.heldBack = append(pr.heldBack, heldText{Project: pr.Slug, Text: s, Reason: reason})
}

// holdMarkedIn holds back the entries that have a marker in a conflict copy.
func (pr *project) holdMarkedIn(other *project) {
	isMarked := func(first string) bool {
		marked := slices.ContainsFunc(other.heldBack, func(h heldText) bool { return match.Fold(h.markedEntry) == match.Fold(first) })
		if marked {
			pr.hold(first, "it is marked in the conflict copy "+other.Slug)
		}
		return marked
	}
	pr.Stakeholders = slices.DeleteFunc(pr.Stakeholders, func(s stakeholder) bool { return isMarked(s.Name) })
	pr.Commitments = slices.DeleteFunc(pr.Commitments, func(c commitment) bool { return isMarked(c.What) })
	pr.Timeline = slices.DeleteFunc(pr.Timeline, func(e timelineEntry) bool { return isMarked(e.Event) })
}

// joinPresent joins the parts that are not empty.
func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
