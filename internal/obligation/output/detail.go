package output

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/english"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/store"
)

// Added says back what was stored.
func (s Style) Added(d command.Detail, err error) cli.Result {
	if err != nil {
		return cli.Result{Warnings: d.Warnings}
	}
	lines := terms(d)
	if delay := d.Delay; !delay.Due.IsZero() {
		lines = append(lines, fmt.Sprintf("Sent: on %s, with the first scheduled check after %s", english.InWords(delay.Sent, d.Now), delay.Due.In(d.Now.Location()).Format("15:04")))
	}
	return detail(s.heading("Created", "Would create", d)+".", lines, d)
}

// Shown renders one obligation, with its last result and its next check.
func (Style) Shown(d command.Detail, err error) cli.Result {
	if err != nil {
		return cli.Result{}
	}
	heading := fmt.Sprintf("Obligation %s (%s) is %s.", d.ID, d.Obligation.Name, d.Obligation.State)
	if d.Entry.Err != nil {
		return detail(heading, nil, d)
	}
	return detail(heading, termsAndHistory(d), d)
}

// Edited renders an obligation as it has become.
func (s Style) Edited(d command.Detail, err error) cli.Result {
	if err != nil {
		return cli.Result{}
	}
	return detail(s.heading("Changed", "Would change", d)+".", termsAndHistory(d), d)
}

// Snoozed renders an obligation that has been put off.
func (s Style) Snoozed(r command.Snoozed, err error) cli.Result {
	if err != nil {
		return cli.Result{}
	}
	heading := s.heading("Snoozed", "Would snooze", r.Detail) + " until " + r.Entry.SnoozedUntil.Format(command.ShownTime) + "."
	if !r.NotDueUntil.IsZero() {
		heading = fmt.Sprintf("Nothing was changed: %s is not due until %s. To bring it forward, use `edit --after`.", r.ID, r.NotDueUntil.Format(command.ShownTime))
	}
	return detail(heading, termsAndHistory(r.Detail), r.Detail)
}

func (s Style) heading(done, dryRun string, d command.Detail) string {
	return fmt.Sprintf("%s obligation %s (%s)", s.verb(done, dryRun), d.ID, d.Obligation.Name)
}

// detail lays out a result whose summary comes first. Obstacles do not fail --strict, since the entry itself is sound.
func detail(heading string, lines []string, d command.Detail) cli.Result {
	page := strings.Join(append([]string{heading}, lines...), "\n  ")
	warnings := slices.Concat(d.Warnings, d.Obstacles)
	for _, warning := range warnings {
		page += "\nwarning: " + warning
	}
	return cli.Result{Summary: heading, Text: text.Inert(page), Warnings: warnings, Excused: d.Obstacles, Data: d}
}

// terms are the lines that say what an obligation watches, what it does, and when.
func terms(d command.Detail) []string {
	o := d.Entry
	lines := []string{"Condition: " + d.Obligation.Condition, "Message: " + text.OneLine(o.Preview())}
	if o.Action.Kind != store.Notify {
		lines = append(lines, fmt.Sprintf("Action: %s, the skill %s (gate: %s)", o.Action.Kind, o.Action.Command(), o.Gate))
	}
	lines = slices.Concat(lines, []string{"When: " + d.When}, nextFirings(d))
	switch o.Expiry.Kind {
	case store.ByDate:
		lines = append(lines, "Expires: "+shown(o.Expiry.Date, d))
	case store.ByCondition:
		lines = append(lines, "Expires: when "+o.Expiry.Until.Source)
	case store.ByCount:
		lines = append(lines, "Expires: after its last fire")
	case store.Never:
		lines = append(lines, "Expires: never")
	}
	limit := "with no limit on fires"
	if o.MaxFires != nil {
		limit = "at most " + text.Count(*o.MaxFires, "fire")
	}
	if o.Repeat == nil {
		return append(lines, fmt.Sprintf("Cooldown: %s, %s", text.Duration(o.Cooldown), limit))
	} else if o.MaxFires != nil {
		return append(lines, "Limit: "+limit)
	}
	return lines
}

// nextFirings lists the coming firings in the owner's zone, unless the line "When" has said all of that.
func nextFirings(d command.Detail) []string {
	var times []string
	for _, at := range d.NextFirings {
		times = append(times, english.InWords(at.In(d.OwnerZone), d.Now.In(d.OwnerZone)))
	}
	isSaid := d.Entry.Condition.HasQuery() || len(times) == 1 && d.OwnerZone.String() == d.Now.Location().String()
	if len(times) == 0 || d.Entry.Repeat == nil && isSaid {
		return nil
	}
	return []string{fmt.Sprintf("Next: %s (%s)", strings.Join(times, "; "), english.ZoneInWords(d.OwnerZone))}
}

func termsAndHistory(d command.Detail) []string {
	lines, fired, next := terms(d), "never", "none"
	if !d.SnoozedUntil.IsZero() {
		lines = append(lines, "Snoozed: until "+shown(d.SnoozedUntil, d))
	}
	if !d.LastFired.IsZero() {
		fired = shown(d.LastFired, d)
	}
	lines = append(lines, "Last fired: "+fired+" "+fires(d.Obligation), "Last result: "+command.ResultInWords(d.Entry, d.Now.Location()))
	if d.Obligation.Pending {
		lines = append(lines, "Waiting for: "+d.Approve)
	}
	switch {
	case d.Entry.Newer != nil:
		next = "none, superseded by " + d.Entry.Newer.ID
	case !d.NextCheck.IsZero():
		next = shown(d.NextCheck, d)
	case len(d.NextFirings) > 0:
		next = "none is scheduled"
	}
	return append(lines, "Next check: "+next)
}

func shown(t time.Time, d command.Detail) string {
	return t.In(d.Now.Location()).Format(command.ShownTime)
}
