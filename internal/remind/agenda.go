package remind

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

const (
	mostListed   = 10  // of overdue requests, and of approvals
	longestEntry = 300 // characters of text in each
)

// agenda is what a reminder can be about, apart from the notices that follow it.
type agenda struct {
	language  language.Language
	now       time.Time       // in the owner's zone
	requests  []owner.Request // most urgent first
	approvals []owner.Approval
	byReply   bool // the owner answers those by a reply, and not by a command
	warnings  []string
}

// render writes the reminder up to the notices, of which it gives only the number. It returns "" if there is nothing to say.
func (a agenda) render(notices int) string {
	l, now := a.language, a.now
	var overdue, approvals []string
	for _, r := range a.requests {
		if !r.Due.IsZero() && r.Due.Before(now) {
			overdue = append(overdue, l.Say(sayOverdueOne, r.ID, schedule.Show(r.Due, now.Location()), brief(r.Prompt)))
		}
	}
	for _, approval := range a.approvals {
		approvals = append(approvals, l.Say(sayApproval, approval.ID, brief(approval.Name), brief(approval.Action), approval.HowToAnswer(l, a.byReply)))
	}
	paragraphs := []string{a.mostUrgent(), section(l, sayOverdue, overdue), section(l, sayApprovals, approvals)}
	paragraphs = append(paragraphs, a.warnings...)
	if notices > 0 {
		paragraphs = append(paragraphs, l.Say(sayNotices, notices))
	}
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	return text.Inert(strings.Join(paragraphs, "\n\n"))
}

func (a agenda) mostUrgent() string {
	if len(a.requests) == 0 {
		return ""
	}
	l, urgent := a.language, a.requests[0]
	lines := []string{l.Say(sayRequests, len(a.requests)), l.Say(sayUrgent, urgent.ID, urgent.Kind, urgent.Prompt)}
	add := func(p language.Phrase, value string) {
		if value != "" {
			lines = append(lines, l.Say(p, value))
		}
	}
	add(sayBlocks, urgent.Blocks)
	add(sayDue, schedule.Show(urgent.Due, a.now.Location()))
	add(sayRecommend, urgent.Recommendation)
	add(sayConsequence, urgent.Consequence)
	return strings.Join(lines, "\n")
}

// section is a heading that counts the entries, and the first of them. With no entries it is "".
func section(l language.Language, heading language.Phrase, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	lines := []string{l.Say(heading, len(entries)), text.Prefix("- ", strings.Join(entries[:min(len(entries), mostListed)], "\n"))}
	if len(entries) > mostListed {
		lines = append(lines, l.Say(sayMore, len(entries)-mostListed))
	}
	return strings.Join(lines, "\n")
}

func brief(s string) string { return text.Shorten(text.OneLine(s), longestEntry) }
