// Package obligation keeps standing watches on pull requests, Jira tickets and times, in a file that an agent also
// edits by hand.
package obligation

import (
	"cmp"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/language"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/schedule"
)

// The defaults of an obligation.
const (
	defaultCooldown = 24 * time.Hour
	defaultMaxFires = 3
	defaultLifetime = 3 * text.Day
)

// The enumerated fields.
type (
	status        string
	conditionType string
	actionType    string
	gate          string
	expiryType    string
)

const (
	active    status = "active"
	expired   status = "expired"
	resolved  status = "resolved"
	cancelled status = "cancelled"

	ghQuery  conditionType = "gh_query"
	jqlQuery conditionType = "jql"
	compound conditionType = "compound"
	anyPart  conditionType = "any"
	onTime   conditionType = "time"

	notify            actionType = "notify"
	invokeSkill       actionType = "invoke_skill"
	approveThenInvoke actionType = "approve_then_invoke"

	gateNotify     gate = "notify"
	gateApprove    gate = "approve"
	gateAutonomous gate = "autonomous"

	byDate      expiryType = "date"
	byCondition expiryType = "condition"
	byCount     expiryType = "count"
	noExpiry    expiryType = "never"
)

// obligation is one entry, with its defaults filled in.
type obligation struct {
	id, name   string
	created    time.Time // zero if neither the entry nor its id says
	createdBy  string
	belongs    belonging
	condition  condition
	watch      intent // what the condition means, if it was made from targets and states
	action     action
	gate       gate
	expiry     expiry
	cooldown   time.Duration
	maxFires   *int // nil is unlimited
	firedCount int
	lastFired  time.Time
	status     status
	dedupKey   string

	repeat       *schedule.Series // nil unless it fires by slots, which take the place of the cooldown
	timeStated   *bool            // whether the owner chose its time of day; nil if the entry does not say
	snoozedUntil time.Time
	lastSlot     time.Time // the latest slot that passed without a fire

	source        yamlfile.Mapping  // the entry in the file, for editing
	createdAhead  bool              // the file says that it was created in the future, so created is an estimate
	language      language.Language // of what is told about it
	checkoutFound bool              // its checkout was just found, and is not in the file yet
	err           error             // what is wrong with the entry; such an entry is never evaluated
}

type action struct {
	kind           actionType
	message, skill string
	args           []string
}

type expiry struct {
	kind     expiryType
	date     time.Time
	relative bool // the date is missing or relative in the file, so a check writes it down
	until    *predicate.Predicate
	count    int
}

// label names an entry in messages, even one that has neither name nor id.
func (o *obligation) label() string { return cmp.Or(o.name, "(unnamed)") }

func (o *obligation) exhausted() bool { return o.maxFires != nil && o.firedCount >= *o.maxFires }

// cooldownEnd is when the obligation may fire again. It is up to a minute early, because otherwise a daily check that
// came a second too soon would skip a day.
func (o *obligation) cooldownEnd() time.Time {
	if o.isSnoozed() {
		return o.snoozedUntil
	}
	if o.lastFired.IsZero() || o.repeat != nil {
		return time.Time{}
	}
	return o.lastFired.Add(o.cooldown - min(time.Minute, o.cooldown/2))
}

func (o *obligation) setStatus(s status) {
	o.status = s
	o.source.Set("status", yamlfile.String(string(s)))
}

func (o *obligation) setFired(count int, at time.Time) {
	o.firedCount = count
	o.lastFired = at
	o.source.Set("fired_count", yamlfile.Int(count))
	o.source.Set("last_fired", yamlfile.Optional(stamp(at)))
}

// stamp formats a time for the file. The zero time gives "".
func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

const shownTime = "2006-01-02 15:04 MST"
