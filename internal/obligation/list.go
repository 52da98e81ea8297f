package obligation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

const noneActive = "No active obligations."

// listed is an obligation in JSON.
type listed struct {
	Index      int    `json:"index,omitempty"`
	ID         string `json:"id"`
	Name       string `json:"name"`
	Project    string `json:"project,omitempty"`
	Status     status `json:"status"`
	Condition  string `json:"condition,omitempty"`
	NextEval   string `json:"next_eval,omitempty"`
	FiredCount int    `json:"fired_count"`
	MaxFires   *int   `json:"max_fires"`
	Pending    bool   `json:"pending_approval,omitempty"`
}

func describe(l *ledger, o *obligation) listed {
	return listed{ID: o.id, Name: o.label(), Project: l.Project, Status: o.status, Condition: o.condition.String(), FiredCount: o.firedCount, MaxFires: o.maxFires}
}

func (e listed) fires() string {
	if e.MaxFires == nil {
		return fmt.Sprintf("(%d/∞ fired)", e.FiredCount)
	}
	return fmt.Sprintf("(%d/%d fired)", e.FiredCount, *e.MaxFires)
}

// List shows the active obligations, and with all the closed and archived ones too.
func (w Watcher) List(ctx context.Context, all bool) (cli.Result, error) {
	ledgers, err := w.load()
	var r report
	var open, closed []listed
	for _, l := range ledgers {
		if l.collectGarbage() > 0 && !w.DryRun {
			if err := l.edit(ctx, l.now, false, func(l *ledger) error { l.collectGarbage(); return nil }); err != nil {
				r.warn("Could not archive old obligations: %v", err)
			}
		}
		newest := l.newest()
		for _, o := range l.entries {
			e := describe(l, o)
			if o.status != active {
				closed = append(closed, e)
				continue
			}
			if e.NextEval = nextEval(o, newest, l.now); o.err != nil {
				e.Condition, e.NextEval = "(cannot be read)", "never, until it is mended"
				r.cannotEvaluate(o, o.err)
			}
			e.Index, e.Pending = len(open)+1, l.memory.Notes[o.id].Pending == o.proposal()
			open = append(open, e)
		}
		for _, a := range l.archived {
			closed = append(closed, listed{ID: a.ID, Name: a.Name, Project: l.Project, Status: "archived"})
		}
	}
	if !all {
		closed = nil
	}
	result := cli.Result{Summary: text.Count(len(open), "active obligation") + ".", Warnings: r.warnings, BareWarnings: true, Data: struct {
		Obligations []listed `json:"obligations"`
	}{cli.List(slices.Concat(open, closed))}}
	if len(open) == 0 && err != nil {
		return cli.Result{}, err
	}
	lines := slices.Concat(w.layout(open, closed), r.warnings, cli.ErrorLines(err))
	result.Text = text.Inert(strings.Join(lines, "\n"))
	return result, err
}

func (w Watcher) layout(open, closed []listed) []string {
	title := func(e listed) string {
		if len(w.Stores) > 1 {
			e.Name += " (" + e.Project + ")"
		}
		return text.OneLine(fmt.Sprintf("[%s] %s", e.ID, e.Name))
	}
	lines := []string{noneActive}
	if len(open) > 0 {
		lines = []string{fmt.Sprintf("Active obligations (%d):", len(open))}
		for _, e := range open {
			lines = append(lines, fmt.Sprintf("%d. %s — next eval: %s %s", e.Index, title(e), e.NextEval, e.fires()), "   Condition: "+e.Condition)
			if e.Pending {
				lines = append(lines, "   Waiting for: approve "+e.ID)
			}
		}
		lines = append(lines, "-> cancel 1 = Remove obligation 1", "-> cancel all = Remove all obligations", "-> check = Evaluate all obligations now")
	}
	if len(closed) > 0 {
		lines = append(lines, "", fmt.Sprintf("Closed obligations (%d):", len(closed)))
	}
	for _, e := range closed {
		lines = append(lines, fmt.Sprintf("- %s — %s", title(e), e.Status))
	}
	return lines
}

func nextEval(o *obligation, newest map[string]*obligation, now time.Time) string {
	at := o.condition.begins()
	if cooled := o.lastFired.Add(o.cooldown); !o.lastFired.IsZero() && cooled.After(at) {
		at = cooled
	}
	switch rival, at := newest[o.dedupKey], at.In(now.Location()); {
	case rival != nil && rival != o:
		return "never, superseded by " + rival.id
	case lapsed(o, now):
		return "none, it is about to expire"
	case !at.After(now):
		return "next check"
	case at.Format(time.DateOnly) == now.Format(time.DateOnly):
		return "today at " + at.Format("15:04")
	case at.Format(time.DateOnly) == now.AddDate(0, 0, 1).Format(time.DateOnly):
		return "tomorrow"
	default:
		return at.Format(time.DateOnly)
	}
}

// Cancel closes the obligations that target names: by their number in the list, id or part of the name, or "all".
func (w Watcher) Cancel(ctx context.Context, target string) (cli.Result, error) {
	ledgers, err := w.load()
	if err != nil { // the numbers would not be those of a whole list
		return cli.Result{}, err
	}
	chosen, err := choose(ledgers, strings.TrimSpace(target))
	if err != nil {
		return cli.Result{}, err
	}
	var lines []string
	ids := []string{}
	for _, first := range ledgers {
		var done []*obligation
		if len(chosen[first]) == 0 {
			continue
		}
		err = first.edit(ctx, first.now, w.DryRun, func(l *ledger) error {
			done = slices.DeleteFunc(l.open(), func(o *obligation) bool { return !chosen[first][o.id+" "+o.name] || !o.source.IsMapping() })
			for _, o := range done {
				o.setStatus(cancelled)
			}
			return nil
		})
		if err != nil {
			break
		}
		for _, o := range done {
			verb := map[bool]string{false: "Cancelled", true: "Would cancel"}[w.DryRun]
			ids, lines = append(ids, o.id), append(lines, text.Inert(fmt.Sprintf("%s obligation %s (%s).", verb, o.id, o.name)))
		}
	}
	if len(lines) == 0 && err == nil {
		lines = []string{noneActive}
	}
	return cli.Result{Summary: strings.Join(lines, "\n"), Data: struct {
		Cancelled []string `json:"cancelled"`
	}{ids}}, err
}

func choose(ledgers []*ledger, target string) (map[*ledger]map[string]bool, error) {
	// A short number is a place in the list, and must not be taken for part of a name if the list is shorter.
	index, _ := strconv.Atoi(target)
	byID, byIndex := func(o *obligation, _ int) bool { return strings.EqualFold(o.id, target) }, func(_ *obligation, at int) bool { return at == index }
	byName := func(o *obligation, _ int) bool {
		return slug(target) != "" && (index == 0 || index > 99) && strings.Contains(slug(o.name), slug(target))
	}
	everything := strings.EqualFold(target, "all")
	for _, matches := range []func(*obligation, int) bool{byID, byIndex, byName} {
		chosen, at := map[*ledger]map[string]bool{}, 0
		var names []string
		for _, l := range ledgers {
			chosen[l] = map[string]bool{}
			for _, o := range l.open() {
				if at++; everything || matches(o, at) {
					chosen[l][o.id+" "+o.name] = true
					names = append(names, fmt.Sprintf("  %d. [%s] %s", at, o.id, o.name))
				}
			}
		}
		if everything || len(names) == 1 {
			return chosen, nil
		}
		if len(names) > 1 {
			return nil, errors.New(text.Inert(fmt.Sprintf("%q matches %d obligations, so nothing was cancelled:\n%s", target, len(names), strings.Join(names, "\n"))))
		}
	}
	return nil, fmt.Errorf("no active obligation matches %q; see `obligations-check list`", target)
}

func slug(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}
