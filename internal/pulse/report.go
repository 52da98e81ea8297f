package pulse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/shared"
)

// pollData holds the fields that a poll adds to the --json output.
type pollData struct {
	Processed int      `json:"processed"`
	Waiting   int      `json:"waiting"`
	Reachable int      `json:"teammates"`
	Lines     []string `json:"lines"`
}

// headline words an outcome, for the report and for the owner's notice.
func (p *poll) headline(o outcome) string {
	m := o.message
	name := p.team.nameOf(m)
	switch o.kind {
	case questionAnswered:
		return fmt.Sprintf("✓ Answered %s%s — %s", name, projectNote(o.project), describeReply(o.reply))
	case replyHeld:
		return fmt.Sprintf("✓ Holding a reply for %s%s — %s", name, projectNote(o.project), describeReply(o.reply))
	case heldReplySent:
		return "✓ Sent a held reply to " + name
	case questionWaiting:
		return fmt.Sprintf("⏳ %s asks%s; answer with `%s`:\n%s",
			name, projectNote(o.project), p.command("reply", safeLine(m.RequestID, 200), "--status", "answered", "--result", "TEXT"), safeQuote(text.Shorten(m.Task, 2000)))
	case answerReceived:
		return fmt.Sprintf("From %s:\n%s", safeLine(m.From, 40), quoteAnswer(o))
	case answerOrphaned:
		return fmt.Sprintf("✓ Kept %s's answer in .broadcast-orphans: there is no project %s\n%s", name, safeLine(o.project, 100), quoteAnswer(o))
	case projectEnriched:
		return fmt.Sprintf("✓ Enriched team_context on %s (from %s: %s — %s)\n%s",
			safeLine(o.project, 100), name, o.insight.relevance, safeLine(o.insight.headline, 120), quoteAnswer(o))
	case answerOutranked:
		return fmt.Sprintf("✓ Filed %s's answer%s; team_context keeps their newer or more relevant one\n%s", name, projectNote(o.project), quoteAnswer(o))
	case teamAsked:
		return fmt.Sprintf(`✉ Asked %s about a new project: "%s"`, text.Count(len(p.team.members), "teammate"), safeLine(o.question, 300))
	case duplicateFiled:
		return "✓ Filed a second copy of a message from " + name
	case oldRequestsFiled:
		return fmt.Sprintf("✓ Filed %s older than %d days in jobs/completed, with no reply", text.Count(o.count, "question"), longestWait/text.Day)
	case draftOffered:
		return p.offerDraft(o.draft)
	case textOutdated:
		return fmt.Sprintf("✎ %s has changed since you approved its text, which teammates still get. This is the new draft.\n%s\nTo share exactly this: %s",
			safeLine(o.project, 100), p.Show(o.offer), p.acceptCommand(o.project, o.offer))
	case shareEnded:
		return fmt.Sprintf("✎ %s answers no more: %s.", safeLine(o.project, 100), safeLine(o.reason, 300))
	case approvalsBegan:
		return "✎ Pulse sends teammates only words that you have approved, and you have approved none yet. To choose what they get: " + p.command("share", "--all")
	}
	panic(fmt.Sprintf("no wording for outcome kind %d", o.kind))
}

// describe adds what the owner may want to send next.
func (p *poll) describe(o outcome, details ...string) string {
	lines := append([]string{p.headline(o)}, details...)
	if o.withheld != "" {
		lines = append(lines, "It was to say this, which is not shared; `pulse-poll reply` can still send it:", safeQuote(o.withheld))
	}
	if o.draft.Text != "" && o.kind != draftOffered {
		lines = append(lines, p.offerDraft(o.draft))
	}
	return strings.Join(lines, "\n")
}

func (p *Pulse) offerDraft(d draft) string {
	heading := fmt.Sprintf("✎ Draft for %s from %s, which is not shared:", safeLine(d.From, 40), safeLine(strings.Join(d.Slugs, ", "), 300))
	if d.isQuestion() {
		heading = fmt.Sprintf("✎ %s is a new project. Draft of a question to every teammate, which names that slug too:", safeLine(d.Slugs[0], 100))
	}
	return fmt.Sprintf("%s\n%s\nTo send exactly this: %s", heading, safeQuote(d.Text), p.command("approve", safeLine(d.ID, 200), "--accept", d.code()))
}

// command is a line that runs pulse-poll on this installation.
func (p *Pulse) command(words ...string) string {
	return shellescape.QuoteCommand(slices.Concat([]string{"pulse-poll"}, words, p.Flags))
}

func describeReply(a shared.Answer) string {
	if a.Status != shared.Answered {
		return string(a.Status)
	}
	return text.Count(len(a.Sources), "source") + " cited"
}

// quoteAnswer shows a teammate's answer, and under it the question if that is known.
func quoteAnswer(o outcome) string {
	quoted := safeQuote(cmp.Or(o.message.Result, string(o.message.Status)))
	if o.question == "" {
		return quoted
	}
	return fmt.Sprintf("%s\nYou asked: \"%s\"", strings.TrimRight(quoted, "\n"), safeLine(o.question, 300))
}

// notice words an outcome for an owner who is not at the terminal, and so also says what a teammate asked and got.
func (p *poll) notice(o outcome) string {
	if o.reply.Status == "" {
		return p.describe(o)
	}
	return p.describe(o, "They asked:", safeQuote(text.Shorten(o.message.Task, longestQuestion)), "The reply:", safeQuote(strings.TrimSpace(o.reply.Result)))
}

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
