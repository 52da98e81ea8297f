package pulse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// Each method here takes what the Pulse method of the same name returns, and gives the command's output.

// Poll renders the summary, a line for each event, the answers that name no project, and the warnings.
func (r Renderer) Poll(report Report, err error) (cli.Result, error) {
	var actions, answers []string
	lines := []string{}
	for _, e := range report.Events {
		line := r.describe(e)
		lines = append(lines, line)
		if e.Kind == AnswerShown {
			answers = append(answers, "", line)
		} else {
			actions = append(actions, "  "+line)
		}
	}
	result := cli.Result{Warnings: slices.Concat(report.Warnings, report.Team.warnings(false)), BareWarnings: true, Data: struct {
		Processed int      `json:"processed"`
		Waiting   int      `json:"waiting"`
		Reachable int      `json:"teammates"`
		Lines     []string `json:"lines"`
	}{report.Processed, report.Waiting, len(report.Team.Members), lines}}
	isActive := len(lines) > 0 || report.Waiting > 0
	switch {
	case isActive:
		result.Summary = fmt.Sprintf("📥 Inbox: %d processed", report.Processed)
		if report.Waiting > 0 {
			result.Summary += fmt.Sprintf(", %d waiting", report.Waiting)
		}
		if r.dryRun {
			result.Summary += " " + dryRunNote
		}
	case err != nil:
		return result, err // a failed poll must not say "Inbox quiet"
	default:
		result.Summary = "Inbox quiet. " + report.Team.reachable()
	}
	result.Text = joinLines([]string{result.Summary}, actions, answers, report.Warnings, report.Team.warnings(isActive), cli.ErrorLines(err))
	return result, err
}

const dryRunNote = "(dry run: nothing was written)"

func joinLines(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "\n") }

// Reply renders the result of Approve too.
func (r Renderer) Reply(report Report, err error) (cli.Result, error) {
	var lines []string
	for _, e := range report.Events {
		lines = append(lines, r.describe(e))
		if e.Reply.Result != "" {
			lines = append(lines, safeQuote(e.Reply.Result))
		}
	}
	if r.dryRun && err == nil {
		lines = append(lines, dryRunNote)
	}
	return cli.Result{Summary: joinLines(lines), Warnings: report.Warnings, BareWarnings: true}, err
}

// Ask renders a line for each teammate who was asked.
func (r Renderer) Ask(asked Asked, err error) (cli.Result, error) {
	if asked.SentTo == nil { // it failed before it could try any inbox
		return cli.Result{Text: joinLines(asked.Warnings, errs.Messages(err))}, err
	}
	verb := "Sent"
	if r.dryRun {
		verb = "Would send"
	}
	var lines []string
	for _, mate := range asked.Teammates {
		lines = append(lines, fmt.Sprintf(`✉ %s → %s: "%s"`, verb, mate.name(), safeLine(asked.Text, 100)))
	}
	return cli.Result{Summary: joinLines(lines), Details: asked.Notes, Warnings: asked.Warnings, BareWarnings: true, Data: asked}, err
}

// Teammates renders a table.
func (Renderer) Teammates(team Team, err error) (cli.Result, error) {
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Summary: team.reachable(), Warnings: team.warnings(false), BareWarnings: true, Data: team}
	var rows [][]string
	for _, mate := range team.Members {
		rows = append(rows, []string{safeLine(mate.Handle, 40), safeLine(mate.DisplayName, 80), safeLine(mate.Inbox, 500)})
	}
	if len(rows) > 0 {
		result.Details = cli.Table(rows)
	}
	return result, nil
}

// Inbox quotes each message and each draft.
func (r Renderer) Inbox(in Inbox, err error) (cli.Result, error) {
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Summary: text.Count(len(in.Messages), "message") + " waiting.", Warnings: in.Warnings, BareWarnings: true, Data: in}
	for _, m := range in.Messages {
		heading := fmt.Sprintf("Question %s from %s%s:", safeLine(m.RequestID, 200), safeLine(m.From, 40), projectNote(m.ProjectID))
		if m.Type == typeResponse {
			heading = fmt.Sprintf("Answer from %s%s, for the next poll:", safeLine(m.From, 40), projectNote(m.ProjectID))
		}
		result.Details = append(result.Details, heading, safeQuote(m.Task+m.Result))
	}
	for _, d := range in.Drafts {
		if !d.isTeamQuestion() {
			result.Details = append(result.Details, fmt.Sprintf("Question %s from %s:", safeLine(d.ID, 200), safeLine(d.From, 40)), safeQuote(d.Question))
		}
		result.Details = append(result.Details, r.offer(d))
	}
	if len(in.Drafts) > 0 {
		result.Summary += " " + text.Count(len(in.Drafts), "draft") + " to approve."
	}
	if in.Incomplete > 0 {
		result.Summary += " " + text.Count(in.Incomplete, "file") + " incomplete."
	}
	return result, nil
}

// Log quotes each question with its reply.
func (Renderer) Log(log Log, err error) (cli.Result, error) {
	if log.Entries == nil {
		return cli.Result{}, err
	}
	result := cli.Result{Summary: text.Count(log.Total, "question") + " answered.", Data: log}
	if log.Unsent > 0 {
		result.Summary += fmt.Sprintf(" Replies not sent yet: %d.", log.Unsent)
	}
	if len(log.Entries) < log.Total {
		result.Summary += fmt.Sprintf(" These are the last %d; `--limit 0` shows all.", len(log.Entries))
	}
	for _, e := range log.Entries {
		verb := "Sent"
		if !e.Sent {
			verb = "Not sent yet"
		}
		result.Details = append(result.Details,
			fmt.Sprintf("%s, request %s: %s asked%s:", safeLine(e.At, 40), safeLine(e.RequestID, 200), safeLine(e.From, 40), projectNote(e.Project)),
			safeQuote(cmp.Or(e.Question, "(see jobs/completed)")),
			fmt.Sprintf("%s (%s):", verb, e.Status), safeQuote(strings.TrimSpace(e.Result)), "")
	}
	return result, err
}

// Preview quotes the answer and the draft.
func (Renderer) Preview(preview Preview, err error) (cli.Result, error) {
	if err != nil {
		return cli.Result{}, err
	}
	lines := []string{fmt.Sprintf("Would send (%s):", preview.Answer.Status), safeQuote(preview.Answer.Result)}
	if len(preview.Answer.Sources) > 0 {
		lines = append(lines, "Sources: "+safeLine(strings.Join(preview.Answer.Sources, ", "), 600))
	}
	if preview.Waits {
		lines = append(lines, "Under `answers: manual`, the question waits for your reply instead.")
	} else if preview.Draft != "" {
		lines = append(lines, fmt.Sprintf("You would get this draft from %s, which is not shared:", safeLine(strings.Join(preview.DraftSlugs, ", "), 300)), safeQuote(preview.Draft))
	}
	return cli.Result{Summary: lines[0], Text: joinLines(lines, preview.Warnings), Data: preview, Warnings: preview.Warnings, BareWarnings: true}, nil
}

type shareJSON struct {
	Shared  []string    `json:"shared"`
	Drafts  []draftJSON `json:"drafts"`
	Command string      `json:"accept_command,omitempty"`
}

type draftJSON struct {
	Slug  string   `json:"slug"`
	Lines []string `json:"lines"`
	Names []string `json:"names"`
}

// Share renders what has been shared, or the drafts.
func (r Renderer) Share(s Shared, err error) (cli.Result, error) {
	data, lines := shareJSON{Shared: []string{}, Drafts: []draftJSON{}}, s.Notes
	switch {
	case len(s.Drafts) > 0:
		return r.shareDrafts(s, err), err
	case len(s.Texts) == 0 && err != nil:
		return cli.Result{}, err
	}
	for _, t := range s.Texts {
		data.Shared = append(data.Shared, t.Slug)
		switch {
		case s.Options.Always:
			lines = append(lines, fmt.Sprintf("%s is open. Today its answers come from:\n%s", safeLine(t.Slug, 100), safeQuote(shared.Join(t.Lines))))
		case s.Options.Lines != "":
			lines = append(lines, r.text(t))
		default:
			lines = append(lines, "✓ "+safeLine(t.Slug, 100))
		}
	}
	if s.Options.Always && len(s.Texts) > 0 {
		lines = append(lines, "Answers are made from the file as it is at the time, and you do not see them first. That covers "+project.Covered+
			". Teammates may also ask by its tags and watch_queries. An entry with `share: false` is left out, and so is every other key.")
	}
	summary := fmt.Sprintf("Shared %s. `%s` takes one back.", text.Count(len(s.Texts), "project"), r.command("unshare", "SLUG"))
	if r.dryRun {
		summary = fmt.Sprintf("Would share %s.", text.Count(len(s.Texts), "project"))
	}
	return cli.Result{Summary: summary, Details: lines, Data: data}, err
}

// shareDrafts ends with the command that accepts the drafts.
func (r Renderer) shareDrafts(s Shared, err error) cli.Result {
	data, lines := shareJSON{Shared: []string{}, Command: r.acceptCommand(cmp.Or(s.Options.Slug, "--all"), s.Drafts...)}, s.Notes
	for _, t := range s.Drafts {
		data.Drafts = append(data.Drafts, draftJSON{t.Slug, strings.Split(shared.Join(t.Dated(r.today)), "\n"), cli.List(t.Names())})
		lines = append(lines, r.text(t))
		if s.Options.Slug == "" {
			lines = append(lines, "To share this one alone: "+r.acceptCommand(t.Slug, t))
		}
		lines = append(lines, "")
	}
	const summary = "Nothing of this is shared yet."
	return cli.Result{Status: "draft", Summary: summary, Data: data, Text: joinLines(lines, cli.ErrorLines(err), []string{summary + " To share exactly this, run:", data.Command})}
}

// Unshare names the projects that were taken back.
func (r Renderer) Unshare(slugs []string, err error) (cli.Result, error) {
	list := safeLine(strings.Join(slugs, ", "), 1000)
	summary := "No longer shared: " + list + "."
	switch {
	case err != nil:
		return cli.Result{}, err
	case len(slugs) == 0:
		summary = "Nothing was shared, so nothing has changed."
	case r.dryRun:
		summary = "Would stop sharing " + list + "."
	}
	return cli.Result{Summary: summary, Data: map[string][]string{"unshared": cli.List(slugs)}}, nil
}
