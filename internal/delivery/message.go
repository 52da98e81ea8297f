// Package delivery keeps each message, from the moment it is written until its destination has accepted it, and holds
// back those for the owner during the quiet window.
package delivery

import (
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// NoReply is the output that every host delivers to nobody.
const NoReply = "NO_REPLY"

// Kind says what wrote a message.
type Kind string

// The kinds of message.
const (
	KindOutput Kind = "output" // what a job printed
	KindAlert  Kind = "alert"  // that a job is failing, or has recovered
	KindNotice Kind = "notice" // what a runner has found out for the owner
)

// Message is one entry in the queue.
type Message struct {
	ID   int  `json:"-"`
	Kind Kind `json:"kind"`
	// Key makes adding a message repeatable: one whose key the queue already knows is not added again. It may be "".
	Key    string `json:"key,omitempty"`
	Source string `json:"source,omitempty"` // the runner that wrote a notice
	Job    string `json:"job,omitempty"`    // the key of the job that it is from
	// Delivery is where Flush sends it. A notice without one waits until a runner or the reminder takes it along.
	adapters.Delivery
	Text string `json:"text"`
	// Brief is one line that stands for the Text of an alert in a list of many, or "" if the Text will do.
	Brief  string    `json:"brief,omitempty"`
	Queued time.Time `json:"queued"`
	// Due is set if the owner asked for the message at a time of day. See IsOnTime.
	Due time.Time `json:"due,omitzero"`
	// Printed is when Job printed it for its host to deliver. It is then left alone until the host says how that went.
	Printed time.Time `json:"printed,omitzero"`
	// Refusals counts the times that the destination turned down this very message.
	Refusals int    `json:"refusals,omitempty"`
	Error    string `json:"error,omitempty"` // why the last attempt failed
	// Cause is set for a nudge that was written in the quiet window, until it has been looked at again.
	Cause *Cause `json:"cause,omitempty"`
	// Accepted is how many bytes of Text the destination has taken, while a long message goes out in parts.
	Accepted int `json:"accepted,omitempty"`
	// Reached is Accepted for each recipient, by ID, of a destination that has several.
	Reached map[string]int `json:"reached,omitempty"`
	// Delivered is set for a message that has left the queue.
	Delivered time.Time `json:"delivered,omitzero"`

	entry entry // the zero value while it is still in a file of an earlier release
}

// Cause says what a nudge is about. Only Queue.Reword reads it.
type Cause struct {
	Job       string `json:"job,omitempty"`     // the key of the job that checked it
	Condition string `json:"condition"`         // in YAML, as it was when the watch fired
	Wording   string `json:"wording,omitempty"` // the text, with its placeholders not yet filled
}

// Name is how people refer to the message.
func (m Message) Name() string { return fmt.Sprintf("msg-%03d", m.ID) }

// Unsent is the part of the text that has not been delivered.
func (m Message) Unsent() string { return m.Text[min(max(0, m.Accepted), len(m.Text)):] }

func (m Message) isAddressed() bool { return m.Delivery != adapters.Delivery{} }

// isForOwner is false for a message that names a channel of its own, and so goes there and nowhere else.
func (m Message) isForOwner() bool { return m.Owner || !m.isAddressed() }

// FromOutput returns the text to deliver for what a job printed, or "" if the job has nothing to say.
func FromOutput(stdout string) string {
	if message := strings.TrimSpace(text.Printable(stdout)); message != NoReply {
		return message
	}
	return ""
}
