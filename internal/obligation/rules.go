package obligation

import (
	"cmp"
	"errors"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/schedule"
)

// This file has the rules that every obligation keeps, whether it was read from a file or built by `add`.

// reporter records a problem with one key. It ignores a nil error.
type reporter func(key string, err error)

var errMissing = errors.New("is missing")

func parseActionType(s string) (actionType, error) {
	return text.Choose(s, notify, invokeSkill, approveThenInvoke)
}

func parseGate(s string) (gate, error) {
	return text.Choose(s, gateNotify, gateApprove, gateAutonomous)
}

// parseQuery parses the condition's predicate and its gh command. With no predicate, any result satisfies it.
func (c *condition) parseQuery(predicateSource string, report reporter) {
	var err error
	c.predicate, err = predicate.Parse(cmp.Or(predicateSource, predicate.CountField+" > 0"))
	report("predicate", err)
	if c.kind == ghQuery && c.query != "" {
		command, err := gh.Parse(c.query)
		report("query", err)
		if err == nil {
			c.command = command
		}
	}
}

// validate requires a skill and a type that runs one to come together.
func (a action) validate(typeGiven bool, report reporter) {
	switch {
	case a.kind != notify && a.skill == "":
		report("skill", errMissing)
	case a.skill != "" && !typeGiven:
		report("type", errors.New("is missing; to run the skill, write invoke_skill or approve_then_invoke"))
	}
}

// conditionExpiry ends an obligation when a predicate holds for the result of its query.
func conditionExpiry(source string, c condition) (expiry, error) {
	until, err := predicate.Parse(source)
	if err == nil && !c.hasQuery() {
		err = errors.New("a condition needs a query to look at; use a date or a count")
	}
	return expiry{kind: byCondition, until: until}, err
}

// defaultExpiry counts the default lifetime from start. If that would leave the condition less than a day in which
// to hold, it counts from when the condition begins.
func defaultExpiry(start time.Time, c condition, zone *time.Location) expiry {
	if begins := c.begins(); begins.Add(defaultCooldown).After(start.Add(defaultLifetime)) {
		start = begins
	}
	return expiry{kind: byDate, date: schedule.Add(start.In(zone), defaultLifetime), relative: true}
}

// applyExpiryCount makes an expiry by count the limit on fires, unless max_fires was given and is lower.
func (o *obligation) applyExpiryCount(maxFiresGiven bool) {
	if o.expiry.kind != byCount || o.expiry.count == 0 {
		return
	}
	if o.maxFires == nil || !maxFiresGiven || o.expiry.count < *o.maxFires {
		o.maxFires = &o.expiry.count
	}
}
