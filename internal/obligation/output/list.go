package output

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/obligation/command"
)

// Listed renders a list. It ends with the replies that a chat takes or, at a terminal, with the commands to type.
func (s Style) Listed(l command.Listing, err error) cli.Result {
	count := slices.IndexFunc(l.Obligations, func(e command.Listed) bool { return e.Index == 0 })
	if count < 0 {
		count = len(l.Obligations)
	}
	active, closed := l.Obligations[:count], l.Obligations[count:]
	result := cli.Result{Summary: text.Count(count, "active obligation") + ".", Warnings: l.Warnings, BareWarnings: true, Data: l}
	lines := []string{noneActive}
	switch {
	case count > 0:
		lines = s.activeLines(active)
	case l.Lost:
		result.Summary, lines = someLost, []string{someLost}
	case err != nil:
		return cli.Result{}
	}
	if len(closed) > 0 {
		lines = append(lines, "", fmt.Sprintf("Closed obligations (%d):", len(closed)))
	}
	for _, e := range closed {
		lines = append(lines, fmt.Sprintf("- %s — %s", s.title(e), e.State))
	}
	// Chats and scripts rely on the list's exact text, so only a terminal gets all of these notes.
	if l.Unscheduled != "" && s.AtTerminal {
		lines = append(lines, "Nothing is scheduled to check them: "+l.Unscheduled+".")
	}
	for _, other := range l.Elsewhere {
		if s.AtTerminal || count == 0 || other.Workspace.IsGone() {
			lines = append(lines, other.String())
		}
	}
	result.Text = text.Inert(strings.Join(slices.Concat(lines, otherProjects(l.Others), l.Warnings, cli.ErrorLines(err)), "\n"))
	return result
}

func (s Style) activeLines(active []command.Listed) []string {
	lines := []string{fmt.Sprintf("Active obligations (%d):", len(active))}
	for _, e := range active {
		lines = append(lines, fmt.Sprintf("%d. %s — next eval: %s %s", e.Index, s.title(e), e.NextEval, fires(e)), "   Condition: "+e.Condition)
		if e.Message != e.Name {
			lines = append(lines, "   Message: "+e.Message)
		}
		if e.When != "" {
			lines = append(lines, "   When: "+e.When)
		}
		if e.Failure != "" {
			lines = append(lines, "   Last result: "+e.Failure)
		}
		if e.Pending {
			lines = append(lines, "   Waiting for: approve "+e.ID)
		}
	}
	if s.AtTerminal {
		return append(lines, "To look after one: obligations-check show|done|snooze|edit|cancel NUMBER")
	}
	return append(lines, "-> cancel 1 = Remove obligation 1", "-> cancel all = Remove all obligations", "-> check = Evaluate all obligations now")
}

func (s Style) title(e command.Listed) string {
	if s.ManyProjects {
		e.Name += " (" + e.Project + ")"
	}
	return text.OneLine(fmt.Sprintf("[%s] %s", e.ID, e.Name))
}

func fires(e command.Listed) string {
	if e.MaxFires == nil {
		return fmt.Sprintf("(%d/∞ fired)", e.FiredCount)
	}
	return fmt.Sprintf("(%d/%d fired)", e.FiredCount, *e.MaxFires)
}

// otherProjects gives one line, or none if there are no others.
func otherProjects(others []command.OtherProject) []string {
	if len(others) == 0 {
		return nil
	}
	var names []string
	for _, other := range others {
		names = append(names, fmt.Sprintf("%s (%d)", other.Project, other.Active))
	}
	return []string{"Other projects have active obligations: " + strings.Join(names, ", ") + ". See `obligations-check list --all-projects`."}
}
