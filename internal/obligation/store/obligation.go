package store

import (
	"cmp"
	"errors"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/schedule"
)

// The defaults of an obligation.
const (
	DefaultCooldown = 24 * time.Hour
	DefaultMaxFires = 3
	DefaultLifetime = 3 * text.Day
)

// The enumerated fields.
type (
	// Status says whether an obligation is active, or how it ended.
	Status string
	// ActionKind says whether an action has a skill to run.
	ActionKind string
	// Gate says whether a skill may run.
	Gate string
	// ExpiryKind says what ends an obligation.
	ExpiryKind string
)

// The values of the enumerated fields.
const (
	Active    Status = "active"
	Expired   Status = "expired"
	Resolved  Status = "resolved"
	Cancelled Status = "cancelled"

	Notify            ActionKind = "notify"
	InvokeSkill       ActionKind = "invoke_skill"
	ApproveThenInvoke ActionKind = "approve_then_invoke"

	GateNotify     Gate = "notify"
	GateApprove    Gate = "approve"
	GateAutonomous Gate = "autonomous"

	ByDate      ExpiryKind = "date"
	ByCondition ExpiryKind = "condition"
	ByCount     ExpiryKind = "count"
	Never       ExpiryKind = "never"
)

// Obligation is one entry of a store, with its defaults filled in. Setting a field does not change the file: use a
// method, or File.Replace.
type Obligation struct {
	ID, Name   string
	Created    time.Time // zero if neither the entry nor its id says
	CreatedBy  string
	Workspace  Workspace
	Condition  condition.Condition
	Watch      watch.Watch // what the condition means, if it was made from targets and states
	Action     Action
	Gate       Gate
	Expiry     Expiry
	Cooldown   time.Duration
	MaxFires   *int // nil is unlimited
	FiredCount int
	LastFired  time.Time
	Status     Status
	DedupKey   string

	Repeat       *schedule.Series // nil unless it fires by slots, which take the place of the cooldown
	TimeStated   *bool            // whether the owner chose its time of day; nil if the entry does not say
	SnoozedUntil time.Time
	LastSlot     time.Time // the latest slot that passed without a fire

	Notes Notes       // saved beside the store, if they are changed during an edit
	Newer *Obligation // the entry with the same DedupKey that fires in its place, or nil
	Err   error       // what is wrong with the entry; such an entry is never evaluated

	moved        movedAway        // zero unless an export has taken it to another machine
	source       yamlfile.Mapping // the entry in the file
	createdAhead bool             // the file says that it was created in the future, so Created is an estimate
}

// Action is what an obligation does when it fires.
type Action struct {
	Kind           ActionKind
	Message, Skill string
	Args           []string
}

// Command is the skill and its arguments.
func (a Action) Command() string {
	return text.OneLine(shellescape.QuoteCommand(append([]string{a.Skill}, a.Args...)))
}

// Expiry says when an obligation ends. Its Kind says which of the other fields is set.
type Expiry struct {
	Kind  ExpiryKind
	Date  time.Time
	Until *predicate.Predicate
	Count int

	relative bool // the date is missing or relative in the file, so a check writes it down
}

// ParseActionKind reads `action.type`.
func ParseActionKind(s string) (ActionKind, error) {
	return text.Choose(s, Notify, InvokeSkill, ApproveThenInvoke)
}

// ParseGate reads `gate`.
func ParseGate(s string) (Gate, error) {
	return text.Choose(s, GateNotify, GateApprove, GateAutonomous)
}

// ExpiryOn ends an obligation when a predicate holds for the result of its query.
func ExpiryOn(source string, c condition.Condition) (Expiry, error) {
	until, err := predicate.Parse(source)
	if err == nil && !c.HasQuery() {
		err = errors.New("a condition needs a query to look at; use a date or a count")
	}
	return Expiry{Kind: ByCondition, Until: until}, err
}

// DefaultExpiry counts the default lifetime from start, in its zone. If that would leave the condition less than a day
// in which to hold, it counts from when the condition begins.
func DefaultExpiry(start time.Time, c condition.Condition) Expiry {
	if begins := c.Begins(); begins.Add(DefaultCooldown).After(start.Add(DefaultLifetime)) {
		start = begins.In(start.Location())
	}
	return Expiry{Kind: ByDate, Date: schedule.Add(start, DefaultLifetime), relative: true}
}

// LimitToExpiryCount makes an expiry by count the limit on fires, unless a limit was given and is lower.
func (o *Obligation) LimitToExpiryCount(limitGiven bool) {
	if o.Expiry.Count > 0 && (o.MaxFires == nil || !limitGiven || o.Expiry.Count < *o.MaxFires) {
		o.MaxFires = new(o.Expiry.Count)
	}
}

// Label names an entry in messages, even one that has neither name nor id.
func (o *Obligation) Label() string { return cmp.Or(o.Name, "(unnamed)") }

// Preview is the message as it is shown before the obligation fires.
func (o *Obligation) Preview() string { return o.Condition.Preview(o.Action.Message) }

// OneLine is the message on one line, or else the name.
func (o *Obligation) OneLine() string {
	return cmp.Or(text.Shorten(text.OneLine(o.Preview()), 200), o.Label())
}

// OnlyTells reports whether a fire sends the message, and runs nothing.
func (o *Obligation) OnlyTells() bool {
	return o.Action.Kind == Notify || o.Action.Kind == InvokeSkill && o.Gate == GateNotify
}

// RunsUnasked reports whether its skill may run without the owner's approval.
func (o *Obligation) RunsUnasked() bool {
	return o.Action.Kind == InvokeSkill && o.Gate == GateAutonomous
}

// IsReminder reports whether the obligation only shows a message at a time: it asks nothing and runs nothing.
func (o *Obligation) IsReminder() bool { return !o.Condition.HasQuery() && o.OnlyTells() }

// IsSent reports whether it is a reminder that has ended by firing. It stays active until the next check.
func (o *Obligation) IsSent() bool {
	isOver := o.Status == Expired || o.Status == Active && o.Err == nil && o.Exhausted()
	return isOver && o.FiredCount > 0 && o.IsReminder()
}

// IsListed reports whether it has a number in the list of active obligations.
func (o *Obligation) IsListed() bool { return o.Status == Active && !o.IsSent() }

// Is reports whether other is the same entry in another reading of the store. The name counts, as it may have no id yet.
func (o *Obligation) Is(other *Obligation) bool { return o.ID == other.ID && o.Name == other.Name }
