package obligation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

const noneActive = "No active obligations."

// listed is an obligation in JSON.
type listed struct {
	Index   int    `json:"index,omitempty"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project,omitempty"`
	Status  status `json:"status"`
	// State is the Status in a word for people.
	State      string `json:"state"`
	Message    string `json:"message,omitempty"`
	Condition  string `json:"condition,omitempty"`
	NextEval   string `json:"next_eval,omitempty"`
	FiredCount int    `json:"fired_count"`
	MaxFires   *int   `json:"max_fires"`
	Pending    bool   `json:"pending_approval,omitempty"`
	Failure    string `json:"failure,omitempty"` // why its latest scheduled check failed

	// When is the pattern, the next firing and the end in words, for an entry that repeats on the calendar.
	When       string    `json:"when,omitempty"`
	NextFiring time.Time `json:"next_firing,omitzero"`
}

func describe(l *ledger, o *obligation) listed {
	return listed{ID: o.id, Name: o.label(), Project: l.Project, Status: o.status, State: l.state(o), Message: l.inFull(o).ownWords(), Condition: o.condition.String(), FiredCount: o.firedCount, MaxFires: o.maxFires}
}

// isSent reports whether an entry is a reminder that has ended by firing. It stays active until the next check.
func (l *ledger) isSent(o *obligation) bool {
	isOver := o.status == expired || o.status == active && o.err == nil && o.exhausted()
	return isOver && o.firedCount > 0 && l.inFull(o).isReminder()
}

// state is an entry's status in a word for people.
func (l *ledger) state(o *obligation) string {
	if l.isSent(o) {
		return "sent"
	}
	return string(o.status)
}

func (e listed) fires() string {
	if e.MaxFires == nil {
		return fmt.Sprintf("(%d/∞ fired)", e.FiredCount)
	}
	return fmt.Sprintf("(%d/%d fired)", e.FiredCount, *e.MaxFires)
}

// List shows the active obligations, and with all the closed and archived ones too. It ends with the replies that
// a chat takes or, at a terminal, with the commands to type.
func (w Watcher) List(ctx context.Context, all, atTerminal bool) (cli.Result, error) {
	ledgers, err := w.load()
	var r report
	var open, closed []listed
	var unscheduled string // why no job checks some of them
	for _, l := range ledgers {
		if l.archiveOld() > 0 && !w.DryRun {
			if err := l.edit(ctx, l.now, false, func(l *ledger) error { l.archiveOld(); return nil }); err != nil {
				r.warn("Could not archive old obligations: %v", err)
			}
		}
		if len(l.open()) > 0 {
			_, problem := w.nextCheck(l.Store, l.now)
			unscheduled = cmp.Or(problem, unscheduled)
		}
		newest := l.newest()
		for _, o := range l.entries {
			e := describe(l, o)
			if o.status != active || l.isSent(o) {
				closed = append(closed, e)
				continue
			}
			e.NextEval = nextEval(o, newest, l.now)
			if newer := newest[o.dedupKey]; newer == nil || newer == o {
				e.NextFiring = o.nextFiring(l.now)
			}
			if o.repeat != nil && o.repeat.Repeat().Interval() == 0 {
				e.When = o.timingInWords(l.now)
			}
			if o.err != nil {
				e.Condition = "(cannot be read)"
				e.NextEval = "never, until it is mended"
				r.cannotEvaluate(o, o.err)
			}
			if last := l.memory.Notes[o.id].Result; last.Outcome == failed && o.condition.hasQuery() {
				e.Failure = last.inWords(l.now.Location())
			}
			r.warnings = append(r.warnings, o.strayKeys()...)
			e.Index = len(open) + 1
			e.Pending = l.awaitsApproval(o)
			open = append(open, e)
		}
		for _, a := range l.archived {
			closed = append(closed, listed{ID: a.ID, Name: a.Name, Project: l.Project, Status: "archived", State: "archived"})
		}
	}
	w.trackAll(ctx, ledgers, &r)
	if !all {
		closed = nil
	}
	others, othersLine := w.otherProjects()
	result := cli.Result{Summary: text.Count(len(open), "active obligation") + ".", Warnings: r.warnings, BareWarnings: true, Data: struct {
		Obligations []listed       `json:"obligations"`
		Others      []otherProject `json:"other_projects,omitempty"`
		Unscheduled string         `json:"unscheduled,omitempty"`
	}{cli.List(slices.Concat(open, closed)), others, unscheduled}}
	if len(open) == 0 && r.lost {
		result.Summary = someLost
	} else if len(open) == 0 && err != nil {
		return cli.Result{}, err
	}
	lines := w.listLines(open, closed, r.lost, atTerminal)
	if unscheduled != "" && atTerminal { // chats and scripts rely on the list's exact text, so they get this only in JSON
		lines = append(lines, "Nothing is scheduled to check them: "+unscheduled+".")
	}
	lines = append(lines, elsewhere(ledgers, !atTerminal && len(open) > 0)...)
	if len(others) > 0 {
		lines = append(lines, othersLine)
	}
	lines = slices.Concat(lines, r.warnings, cli.ErrorLines(err))
	result.Text = text.Inert(strings.Join(lines, "\n"))
	return result, err
}

func (w Watcher) listLines(open, closed []listed, lost, atTerminal bool) []string {
	title := func(e listed) string {
		if len(w.Stores) > 1 {
			e.Name += " (" + e.Project + ")"
		}
		return text.OneLine(fmt.Sprintf("[%s] %s", e.ID, e.Name))
	}
	lines := []string{noneActive}
	if lost {
		lines = []string{someLost}
	}
	if len(open) > 0 {
		lines = []string{fmt.Sprintf("Active obligations (%d):", len(open))}
		for _, e := range open {
			lines = append(lines, fmt.Sprintf("%d. %s — next eval: %s %s", e.Index, title(e), e.NextEval, e.fires()), "   Condition: "+e.Condition)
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
		if atTerminal {
			lines = append(lines, "To look after one: obligations-check show|done|snooze|edit|cancel NUMBER")
		} else {
			lines = append(lines, "-> cancel 1 = Remove obligation 1", "-> cancel all = Remove all obligations", "-> check = Evaluate all obligations now")
		}
	}
	if len(closed) > 0 {
		lines = append(lines, "", fmt.Sprintf("Closed obligations (%d):", len(closed)))
	}
	for _, e := range closed {
		lines = append(lines, fmt.Sprintf("- %s — %s", title(e), e.State))
	}
	return lines
}

// nextEval says, for people, when an obligation can next fire.
func nextEval(o *obligation, newest map[string]*obligation, now time.Time) string {
	at := o.nextFiring(now).In(now.Location())
	newer := newest[o.dedupKey]
	switch {
	case newer != nil && newer != o:
		return "never, superseded by " + newer.id
	case at.IsZero():
		return "none, it is about to expire"
	case !at.After(now):
		return "next check"
	case at.Format(time.DateOnly) == now.Format(time.DateOnly):
		return "today at " + at.Format("15:04")
	}
	day := at.Format(time.DateOnly)
	if day == now.AddDate(0, 0, 1).Format(time.DateOnly) {
		day = "tomorrow"
	}
	if o.condition.hasQuery() && o.repeat == nil { // it has no time of its own
		return day
	}
	return day + " at " + at.Format("15:04")
}

// slug keeps the letters and digits of a text, in lower case, with a dash between words.
func slug(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}
