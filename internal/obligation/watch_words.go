package obligation

import (
	"errors"
	"slices"
	"strings"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
)

// This file tells the owner's words in an entry from Keeptime's.

var errTextNeedsWatch = errors.New("--text comes before the message that is worded for --pr, --issue or --jira; --message gives a whole message")

// withOwnText puts the owner's words before what Keeptime says of a watch.
func withOwnText(own, statement string) string {
	if own == "" {
		return statement
	}
	return "Reminder: " + own + ". " + statement
}

// splitMessage returns the part of a watch's message that is the owner's, and the part that Keeptime worded. Either may
// be "".
func (o *obligation) splitMessage() (own, statement string) {
	message := o.action.message
	if len(o.watch.Clauses) > 0 {
		if _, _, worded, _ := (intent{Watch: o.watch.Watch}).render(); message == withOwnText(o.watch.text, worded) {
			return o.watch.text, worded
		}
	}
	// An entry with no key `watch` does not say, so Keeptime's part is known by its phrases.
	lead, isOurs := "", false
	if match := statementPattern().FindStringSubmatch(message); match != nil {
		lead = match[1]
		_, isOurs = translateStates(language.English, strings.Split(match[3], " and "), match[5] != "")
	} else if before, found := strings.CutSuffix(message, foundPlaceholder); found {
		lead = before
		isOurs = lead == "" || strings.HasPrefix(lead, "Reminder: ")
	} else {
		_, isOurs = language.English.Translate(strings.TrimSuffix(message, " "+aboutPlaceholder), wholeMessages)
	}
	if !isOurs {
		return message, ""
	}
	return strings.TrimSuffix(strings.TrimPrefix(lead, "Reminder: "), ". "), message[len(lead):]
}

// hasWordedName reports whether Keeptime named the watch after its target.
func (o *obligation) hasWordedName() bool {
	if len(o.watch.Clauses) > 0 {
		return o.name == watchName(o.watch.Watch)
	}
	target, known := o.condition.target()
	startsWith := func(verb string) bool { return strings.HasPrefix(o.name, slug(verb+" "+target.String())+"-") }
	return known && (startsWith("watch") || startsWith("check"))
}

// subjects are what a watch is about, as a notice names them: its targets, or else its name.
func (o *obligation) subjects() []string {
	var names []string
	for _, c := range o.condition.all() {
		target, known := c.target()
		switch {
		case c.query == "":
		case !known:
			return []string{"“" + o.label() + "”"}
		case target.Kind == sentence.Issue: // which may be a pull request
			names = append(names, "#"+target.ID)
		default:
			names = append(names, target.String())
		}
	}
	return slices.Compact(names)
}
