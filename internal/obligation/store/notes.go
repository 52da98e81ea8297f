package store

import (
	"fmt"
	"hash/crc32"
	"time"
)

// state is what has no field in obligations.yaml, and is kept in a file beside it. Losing it loses no obligation.
type state struct {
	LastID string           `json:"last_id,omitempty"`
	Notes  map[string]Notes `json:"obligations,omitempty"`
}

// Notes are what is remembered about one obligation.
type Notes struct {
	// Evaluated means that its queries have been answered at least once.
	Evaluated bool       `json:"evaluated,omitempty"`
	Result    LastResult `json:"last_result,omitzero"`
	Outage    Outage     `json:"outage,omitzero"`
	// Pending is the Proposal that the owner has been asked to approve.
	Pending string `json:"pending_approval,omitempty"`
	// Replaced means that Pending took the place of another action. A late answer to the first question must not
	// approve it, so it needs its Code.
	Replaced bool `json:"replaced,omitempty"`
	// Running is the number of the fire whose action has been started, and has not been seen to end.
	Running  int       `json:"running,omitempty"`
	FailedAt time.Time `json:"failed_at,omitzero"`
	// WarnedAt starts the day within which all failures of the action are one warning.
	WarnedAt time.Time `json:"worded_at,omitzero"`
	// Arrived is set if a restore has brought it.
	Arrived Arrival `json:"arrived,omitzero"`
	// Unwritten is only read; see recoverFire.
	Unwritten unwrittenFire `json:"unwritten_fire,omitzero"`
}

// Outcome is what a check learnt of a condition.
type Outcome string

// The outcomes. Compared is for a watch on changes, whose condition holds only for the one check that finds each.
const (
	Holds       Outcome = "held"
	DoesNotHold Outcome = "not-held"
	Failed      Outcome = "failed"
	Compared    Outcome = "compared"
)

// LastResult is the outcome of the latest check. Since is the first check in a row that had it, so that a check which
// learns nothing new writes nothing.
type LastResult struct {
	Outcome Outcome   `json:"outcome"`
	Error   string    `json:"error,omitempty"`
	Since   time.Time `json:"since"`
}

// Outage is what the owner has last been told about a watch that could not be checked.
type Outage struct {
	Cause string `json:"cause,omitempty"` // "" once it works again
	Told  int    `json:"told"`            // counts the notices, so that each has its own id
}

// Proposal describes exactly what an approval is for, so that an edited action needs a new one.
func (o *Obligation) Proposal() string {
	return fmt.Sprintf("fire %d: %q %q in %q", o.FiredCount+1, o.Action.Skill, o.Action.Args, o.Condition.Checkout.Dir)
}

// Code is a short checksum of the proposal, for `approve --code`.
func (o *Obligation) Code() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(o.Proposal())))
}

// AwaitsApproval reports whether the owner has been asked about the action as it is now.
func (o *Obligation) AwaitsApproval() bool {
	return o.Status == Active && o.Notes.Pending == o.Proposal()
}
