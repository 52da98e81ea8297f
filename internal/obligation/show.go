package obligation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// outcome is what a check learnt of a condition.
type outcome string

const (
	held    outcome = "held"
	notHeld outcome = "not-held"
	failed  outcome = "failed"
	// compared is for a watch on changes, whose condition holds only for the one check that finds each.
	compared outcome = "compared"
)

// lastResult is the outcome of the latest check. Since is the first check in a row that had it, so that a check which
// learns nothing new writes nothing.
type lastResult struct {
	Outcome outcome   `json:"outcome"`
	Error   string    `json:"error,omitempty"`
	Since   time.Time `json:"since"`
}

// noteResult remembers an observation for `show`. A check by hand that fails has just said so, and writes nothing.
func (p *pass) noteResult(l *ledger, o *obligation, seen observation) {
	if !o.condition.hasQuery() || seen.err != nil && !p.Announcer.Active {
		return
	}
	result := lastResult{Outcome: notHeld, Since: l.now}
	switch {
	case seen.err != nil:
		result.Outcome = failed
		result.Error = text.Shorten(text.Steady(text.OneLine(seen.err.Error())), 500)
	case slices.ContainsFunc(o.condition.all(), func(c condition) bool { return c.changes != "" }):
		result.Outcome = compared
	case seen.holds:
		result.Outcome = held
	}
	l.note(o.id, func(n *notes) {
		if n.Result.Outcome != result.Outcome || n.Result.Error != result.Error {
			n.Result = result
		}
	})
}

func (r lastResult) inWords(zone *time.Location) string {
	since := r.Since.In(zone).Format(shownTime)
	switch r.Outcome {
	case held:
		return "the condition has held since " + since
	case notHeld:
		return "the condition has not held since " + since
	case compared:
		return "each check since " + since + " has looked for changes, and fired if it found one"
	case failed:
		return fmt.Sprintf("the check has failed since %s: %s", since, r.Error)
	}
	return "none recorded (a check by hand that fails is not recorded)"
}

// detailed is one obligation in JSON.
type detailed struct {
	ID           string     `json:"id"`
	File         string     `json:"file"`
	Obligation   listed     `json:"obligation"`
	Message      string     `json:"message"`
	LastFired    time.Time  `json:"last_fired,omitzero"`
	LastResult   lastResult `json:"last_result,omitzero"`
	SnoozedUntil time.Time  `json:"snoozed_until,omitzero"`
	NextCheck    time.Time  `json:"next_check,omitzero"`
}

// Show describes one obligation, with its last result and its next check.
func (w Watcher) Show(id string) (cli.Result, error) {
	l, o, err := w.locate(id)
	if err != nil {
		return cli.Result{}, err
	}
	o = l.inFull(o)
	heading := fmt.Sprintf("Obligation %s (%s) is %s.", o.id, o.name, l.state(o))
	switch {
	case o.err != nil && o.status == active:
		return cli.Result{}, o.err
	case o.err != nil:
		return cli.Result{Summary: text.Inert(heading)}, nil
	}
	return withHeading(heading, w.detail(l, o)), nil
}

// detail describes an obligation. The result lacks its heading.
func (w Watcher) detail(l *ledger, o *obligation) cli.Result {
	zone := l.now.Location()
	data := detailed{ID: o.id, File: l.Path, Obligation: describe(l, o), Message: o.action.message, LastFired: o.lastFired, LastResult: l.memory.Notes[o.id].Result}
	data.Obligation.When = o.timingInWords(l.now)
	data.Obligation.NextFiring = o.nextFiring(l.now)
	data.Obligation.Pending = o.status == active && l.awaitsApproval(o)

	lines := w.terms(o)
	if o.isSnoozed() {
		data.SnoozedUntil = o.snoozedUntil
		lines = append(lines, "  Snoozed: until "+o.snoozedUntil.In(zone).Format(shownTime))
	}
	fired, result := "never", data.LastResult.inWords(zone)
	if !o.lastFired.IsZero() {
		fired = o.lastFired.In(zone).Format(shownTime)
	}
	if !o.condition.hasQuery() {
		result = "not fired yet"
	}
	if data.LastResult.Outcome == "" && o.firedCount > 0 {
		result = "fired"
	}
	lines = append(lines, "  Last fired: "+fired+" "+data.Obligation.fires(), "  Last result: "+result)
	if data.Obligation.Pending {
		lines = append(lines, "  Waiting for: "+l.approval(o).Approve)
	}
	next := "none"
	if newer := l.newest()[o.dedupKey]; newer != nil && newer.id != o.id {
		next = "none, superseded by " + newer.id
	} else if at := data.Obligation.NextFiring; !at.IsZero() {
		data.NextCheck, _ = w.nextCheck(l.Store, at)
		next = "none is scheduled"
	}
	if !data.NextCheck.IsZero() {
		next = data.NextCheck.Format(shownTime)
	}
	silences := w.silences(l.Store, o)
	return cli.Result{Details: append(lines, "  Next check: "+next), Warnings: append(o.strayKeys(), silences...), Excused: silences, Data: data}
}

// withHeading lays out a result whose summary comes first.
func withHeading(heading string, result cli.Result) cli.Result {
	if result.Data == nil {
		return cli.Result{}
	}
	lines := append([]string{heading}, result.Details...)
	for _, warning := range result.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	result.Summary, result.Details, result.Text = heading, nil, text.Inert(strings.Join(lines, "\n"))
	return result
}
