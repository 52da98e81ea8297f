package command

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
)

// This file words those fields of a result that are for people.

func stateOf(o *store.Obligation) string {
	if o.IsSent() {
		return "sent"
	}
	return string(o.Status)
}

func conditionInWords(c condition.Condition) string {
	var parts []string
	for _, part := range c.Parts {
		parts = append(parts, "("+conditionInWords(part)+")")
	}
	words := strings.Join(parts, " and ")
	switch {
	case c.Kind == condition.Any:
		words = strings.Join(parts, " or ")
	case c.Changes.IsChange():
		words = c.Query + " → " + string(c.Changes)
	case c.Predicate != nil:
		words = c.Query + " → " + c.Predicate.Source
	}
	if c.Changes == condition.ComesTrue {
		words += ", each time it comes true"
	}
	if c.NeedsRepo() && c.Checkout.Repo != "" {
		words += ", in " + c.Checkout.Repo
	}
	if !c.After.IsZero() {
		words = strings.TrimPrefix(words+", after "+c.After.Format(ShownTime), ", ")
	}
	return text.OneLine(words)
}

// timingInWords says when an obligation fires, such as "every Monday at 09:00, UTC; next on Monday 18 January at
// 09:00; no end".
func timingInWords(o *store.Obligation, now time.Time) string {
	at := o.NextFiring(now)
	next := "next on " + english.InWords(at, now)
	switch {
	case at.IsZero():
		next = "no further fire"
	case !at.After(now):
		next = "at the next check"
	case o.Repeat == nil && o.Condition.HasQuery():
		next = "from " + english.InWords(at, now)
	case o.Repeat == nil:
		next = "on " + english.InWords(at, now) + at.Format(" MST")
	}
	if o.Condition.HasQuery() && !at.IsZero() {
		next += ", if the condition holds"
	}
	if o.Repeat == nil {
		return next
	}
	end := "no end"
	switch last := o.Repeat.End(); {
	case !last.IsZero() && !o.EndsBefore(last):
		end = "until " + english.InWords(last, now)
	case o.Expiry.Kind == store.ByDate:
		end = "until " + english.InWords(o.Expiry.Date.In(o.Repeat.First().Location()), now)
	case o.Expiry.Until != nil:
		end = "until " + o.Expiry.Until.Source
	case o.MaxFires != nil:
		end = text.Count(*o.MaxFires, "time") + " in all"
	}
	return fmt.Sprintf("%s; %s; %s", english.SeriesInWords(o.Repeat), next, end)
}

// nextEvalInWords says briefly when an obligation can next fire.
func nextEvalInWords(o *store.Obligation, now time.Time) string {
	at := o.NextFiring(now).In(now.Location())
	day := at.Format(time.DateOnly)
	switch {
	case o.Err != nil:
		return "never, until it is mended"
	case o.Newer != nil:
		return "never, superseded by " + o.Newer.ID
	case at.IsZero():
		return "none, it is about to expire"
	case !at.After(now):
		return "next check"
	case day == now.Format(time.DateOnly):
		return "today at " + at.Format("15:04")
	case day == now.AddDate(0, 0, 1).Format(time.DateOnly):
		day = "tomorrow"
	}
	if o.Condition.HasQuery() && o.Repeat == nil { // it has no time of its own
		return day
	}
	return day + " at " + at.Format("15:04")
}

// ResultInWords says what the latest check of an obligation found.
func ResultInWords(o *store.Obligation, zone *time.Location) string {
	last := o.Notes.Result
	since := last.Since.In(zone).Format(ShownTime)
	switch {
	case last.Outcome == "" && o.FiredCount > 0:
		return "fired"
	case !o.Condition.HasQuery():
		return "not fired yet"
	case last.Outcome == store.Holds:
		return "the condition has held since " + since
	case last.Outcome == store.DoesNotHold:
		return "the condition has not held since " + since
	case last.Outcome == store.Compared:
		return "each check since " + since + " has looked for changes, and fired if it found one"
	case last.Outcome == store.Failed:
		return fmt.Sprintf("the check has failed since %s: %s", since, last.Error)
	}
	return "none recorded (a check by hand that fails is not recorded)"
}
