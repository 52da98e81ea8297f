package pulse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// pollData holds the fields that a poll adds to the --json output.
type pollData struct {
	Processed int      `json:"processed"`
	Waiting   int      `json:"waiting"`
	Reachable int      `json:"teammates"`
	Lines     []string `json:"lines"`
}

// describe words an outcome, for the report and for the owner's notice.
func (p *poll) describe(o outcome) string {
	m := o.message
	name := p.team.nameOf(m)
	switch o.kind {
	case questionAnswered:
		return fmt.Sprintf("✓ Answered %s%s — %s", name, projectNote(o.project), describeReply(o.reply))
	case replyHeld:
		return fmt.Sprintf("✓ Holding a reply for %s%s — %s", name, projectNote(o.project), describeReply(o.reply))
	case heldReplySent:
		return "✓ Sent a held reply to " + capitalised(o.recipient)
	case questionWaiting:
		return fmt.Sprintf("⏳ %s asks%s; answer with `pulse-poll reply %s --status answered --result TEXT`:\n%s",
			name, projectNote(o.project), shellescape.Quote(safeLine(m.RequestID, 200)), safeQuote(text.Shorten(m.Task, 2000)))
	case answerReceived:
		return fmt.Sprintf("From %s:\n%s", safeLine(m.From, 40), quoteAnswer(m))
	case answerRevised:
		return fmt.Sprintf("From %s, answering again%s:\n%s", safeLine(m.From, 40), projectNote(o.project), quoteAnswer(m))
	case answerOrphaned:
		return fmt.Sprintf("✓ Kept %s's answer in .broadcast-orphans: there is no project %s", name, safeLine(o.project, 100))
	case projectEnriched:
		return fmt.Sprintf("✓ Enriched team_context on %s (from %s: %s — %s)",
			safeLine(o.project, 100), name, o.insight.relevance, safeLine(o.insight.headline, 120))
	case duplicateFiled:
		return "✓ Filed a second copy of a message from " + name
	}
	panic(fmt.Sprintf("no wording for outcome kind %d", o.kind))
}

func describeReply(a answer) string {
	if a.Status != answered {
		return string(a.Status)
	}
	return text.Count(len(a.Sources), "source") + " cited"
}

func quoteAnswer(m message) string { return safeQuote(cmp.Or(m.Result, string(m.Status))) }

// lines describes every outcome, in order.
func (p *poll) lines() []string {
	lines := make([]string, len(p.outcomes))
	for i, o := range p.outcomes {
		lines[i] = p.describe(o)
	}
	return lines
}

func (p *poll) hadActivity() bool { return len(p.outcomes) > 0 || p.waiting > 0 }

func (p *poll) summary() string {
	if !p.hadActivity() {
		return "Inbox quiet. " + p.team.reachable()
	}
	summary := fmt.Sprintf("📥 Inbox: %d processed", p.processed)
	if p.waiting > 0 {
		summary += fmt.Sprintf(", %d waiting", p.waiting)
	}
	if p.DryRun {
		summary += " (dry run: nothing was written)"
	}
	return summary
}

// result renders the poll: the summary, a line for each outcome, teammates' answers in full, and the warnings.
func (p *poll) result(err error) (cli.Result, error) {
	lines := p.lines()
	result := cli.Result{
		Warnings:     slices.Concat(p.warnings, p.team.warnings(false)),
		BareWarnings: true,
		Data:         pollData{Processed: p.processed, Waiting: p.waiting, Reachable: len(p.team.members), Lines: lines},
	}
	if err != nil && !p.hadActivity() {
		return result, err // with no summary, because a failed poll must not say "Inbox quiet"
	}
	result.Summary = p.summary()
	var actions, answers []string
	for i, o := range p.outcomes {
		if o.showsAnswer() {
			answers = append(answers, "", lines[i])
		} else {
			actions = append(actions, "  "+lines[i])
		}
	}
	all := slices.Concat([]string{result.Summary}, actions, answers, p.warnings, p.team.warnings(p.hadActivity()), cli.ErrorLines(err))
	result.Text = strings.Join(all, "\n")
	return result, err
}
