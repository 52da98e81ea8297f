package pulse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/shared"
)

// Renderer words the results of a Pulse. The Pulse format fixes several of these wordings.
type Renderer struct {
	flags  []string
	dryRun bool
	today  string
	// byReply words a notice for an owner whose agent acts on their reply.
	byReply bool
}

// Renderer returns one whose commands work on this installation.
func (p *Pulse) Renderer() Renderer {
	return Renderer{flags: p.Flags, dryRun: p.DryRun, today: p.today()}
}

// how says how the owner does something: by a reply, or else by a command.
func (r Renderer) how(reply, command string) string {
	if r.byReply {
		return "reply “" + reply + "”"
	}
	return command
}

// command is a line that runs pulse-poll on this installation.
func (r Renderer) command(words ...string) string {
	return shellescape.QuoteCommand(slices.Concat([]string{"pulse-poll"}, words, r.flags))
}

func (r Renderer) headline(e Event) string {
	m, slug := e.Message, safeLine(e.Project, 100)
	switch e.Kind {
	case Answered:
		return fmt.Sprintf("✓ Answered %s%s — %s", e.Teammate, projectNote(slug), describeReply(e.Reply))
	case ReplyHeld:
		return fmt.Sprintf("✓ Holding a reply for %s%s — %s", e.Teammate, projectNote(slug), describeReply(e.Reply))
	case HeldReplySent:
		return "✓ Sent a held reply to " + e.Teammate
	case QuestionWaits:
		id := safeLine(m.RequestID, 200)
		reply := r.how("answer "+id+": YOUR WORDS", "answer with `"+r.command("reply", id, "--status", "answered", "--result", "TEXT")+"`")
		return fmt.Sprintf("⏳ %s asks%s; %s:\n%s", e.Teammate, projectNote(slug), reply, safeQuote(text.Shorten(m.Task, longestQuestion)))
	case AnswerShown:
		return fmt.Sprintf("From %s:\n%s", safeLine(m.From, 40), quoteAnswer(e))
	case AnswerOrphaned:
		return fmt.Sprintf("✓ Kept %s's answer in .broadcast-orphans: there is no project %s\n%s", e.Teammate, slug, quoteAnswer(e))
	case AnswerRecorded:
		return fmt.Sprintf("✓ Enriched team_context on %s (from %s: %s — %s)\n%s", slug, e.Teammate, e.Insight.Relevance, safeLine(e.Insight.Headline, 120), quoteAnswer(e))
	case AnswerOutranked:
		return fmt.Sprintf("✓ Filed %s's answer%s; team_context keeps their newer or more relevant one\n%s", e.Teammate, projectNote(slug), quoteAnswer(e))
	case CopyFiled:
		return "✓ Filed a second copy of a message from " + e.Teammate
	case OldFiled:
		return fmt.Sprintf("✓ Filed %s older than %d days in jobs/completed, with no reply", text.Count(e.Count, "question"), longestWait/text.Day)
	case DraftOffered:
		return r.offer(e.Draft)
	case TeamAsked:
		return fmt.Sprintf(`✉ Asked %s about a new project: "%s"`, text.Count(e.Count, "teammate"), safeLine(e.Question, 300))
	case TextOutdated:
		return fmt.Sprintf("✎ %s has changed since you approved its text, which teammates still get. This is the new draft.\n%s\nTo share exactly this: %s",
			slug, r.text(e.Offer), r.how("share "+slug+" code "+shared.Digest(e.Offer), r.acceptCommand(e.Project, e.Offer)))
	case ShareEnded:
		return fmt.Sprintf("✎ %s answers no more: %s.", slug, safeLine(e.Reason, 300))
	case NothingApproved:
		return "✎ Pulse sends teammates only words that you have approved, and you have approved none yet. To choose what they get: " +
			r.how("show me what Pulse would share", r.command("share", "--all"))
	}
	return string(e.Kind)
}

// describe words an event, and then what the owner may want to send next.
func (r Renderer) describe(e Event, details ...string) string {
	lines := append([]string{r.headline(e)}, details...)
	if e.Withheld != "" {
		send := r.how("answer "+safeLine(e.Message.RequestID, 200)+" with that", "`pulse-poll reply` can still send it")
		lines = append(lines, "It was to say this, which is not shared; "+send+":", safeQuote(e.Withheld))
	}
	if e.Draft.Text != "" && e.Kind != DraftOffered {
		lines = append(lines, r.offer(e.Draft))
	}
	return strings.Join(lines, "\n")
}

// notice words an event for an owner who is not at the terminal, and so also says what a teammate asked and got.
func (r Renderer) notice(e Event) string {
	if e.Reply.Status == "" {
		return r.describe(e)
	}
	return r.describe(e, "They asked:", safeQuote(text.Shorten(e.Message.Task, longestQuestion)), "The reply:", safeQuote(strings.TrimSpace(e.Reply.Result)))
}

func (r Renderer) offer(d Draft) string {
	slugs := safeLine(strings.Join(d.Slugs, ", "), 300)
	heading := fmt.Sprintf("✎ Draft for %s from %s, which is not shared:", safeLine(d.From, 40), slugs)
	if d.isTeamQuestion() {
		heading = fmt.Sprintf("✎ %s is a new project. Draft of a question to every teammate, which names that slug too:", slugs)
	}
	id := safeLine(d.ID, 200)
	return fmt.Sprintf("%s\n%s\nTo send exactly this: %s", heading, safeQuote(d.Text), r.how("send "+id+" code "+d.Code(), r.command("approve", id, "--accept", d.Code())))
}

// text shows all that the owner agrees to by sharing a text.
func (r Renderer) text(t shared.Text) string {
	names := text.Prefix("  ", text.Inert(strings.Join(append([]string{"Slug: " + t.Slug}, t.Names()...), "\n")))
	return fmt.Sprintf("Of %s, teammates get:\n%s\nSource: %s\nThey may ask by these names:\n%s",
		safeLine(t.Slug, 100), safeQuote(shared.Join(t.Dated(r.today))), safeLine(t.Source(), 200), names)
}

// acceptCommand shares exactly these drafts, and nothing if a file changes first. target is a slug, or --all.
func (r Renderer) acceptCommand(target string, drafts ...shared.Text) string {
	return r.command("share", target, "--accept", shared.Digest(drafts...))
}

func projectNote(slug string) string {
	if slug == "" {
		return ""
	}
	return " (project: " + safeLine(slug, 100) + ")"
}

func describeReply(a shared.Answer) string {
	if a.Status != shared.Answered {
		return string(a.Status)
	}
	return text.Count(len(a.Sources), "source") + " cited"
}

// quoteAnswer shows a teammate's answer, and under it the question if that is known.
func quoteAnswer(e Event) string {
	quoted := safeQuote(cmp.Or(e.Message.Result, string(e.Message.Status)))
	if e.Question == "" {
		return quoted
	}
	return fmt.Sprintf("%s\nYou asked: \"%s\"", strings.TrimRight(quoted, "\n"), safeLine(e.Question, 300))
}
