// Package command looks after obligations: add, edit, list, show, snooze, finish and cancel. Each is a function from a
// typed request to a typed result, and none prints.
package command

import (
	"cmp"
	"fmt"
	"reflect"

	"keeptime/internal/obligation"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/schedule"
)

// Fields describe an obligation to Add, or a change to Edit, in the words in which they are typed. A nil field is not
// given. An empty one goes back to its default.
type Fields struct {
	watch.Request
	Text      *string `json:"text,omitempty"`
	Repo      *string `json:"repo,omitempty"`
	GH        *string `json:"gh,omitempty"`
	JQL       *string `json:"jql,omitempty"`
	Predicate *string `json:"predicate,omitempty"`

	At       *string `json:"at,omitempty"`
	After    *string `json:"after,omitempty"`
	RRule    *string `json:"rrule,omitempty"`
	Every    *string `json:"every,omitempty"`
	Timezone *string `json:"timezone,omitempty"`
	Cooldown *string `json:"cooldown,omitempty"`

	MaxFires          *string `json:"max_fires,omitempty"`
	Expires           *string `json:"expires,omitempty"`
	ExpiresIf         *string `json:"expires_if,omitempty"`
	ExpiresAfterFires *string `json:"expires_after_fires,omitempty"`

	Message *string  `json:"message,omitempty"`
	Action  *string  `json:"action,omitempty"`
	Skill   *string  `json:"skill,omitempty"`
	Args    []string `json:"args,omitempty"`
	Gate    *string  `json:"gate,omitempty"`

	Name      *string `json:"name,omitempty"`
	CreatedBy *string `json:"created_by,omitempty"`
	DedupKey  *string `json:"dedup_key,omitempty"`
}

var value = watch.Value

func anyGiven(fields ...*string) bool { return cmp.Or(fields...) != nil }

// IsZero reports whether no field is given.
func (f Fields) IsZero() bool { return reflect.ValueOf(f).IsZero() }

func (f Fields) setsTarget() bool  { return f.Request != watch.Request{} || anyGiven(f.GH, f.JQL) }
func (f Fields) setsStart() bool   { return anyGiven(f.At, f.After) }
func (f Fields) setsPattern() bool { return anyGiven(f.RRule, f.Every) }
func (f Fields) setsExpiry() bool  { return anyGiven(f.Expires, f.ExpiresIf, f.ExpiresAfterFires) }

// inZone returns a checker that keeps time in the fields' zone, if they give one.
func (f Fields) inZone(c obligation.Checker) (obligation.Checker, error) {
	err := parse("--timezone", f.Timezone, &c.Zone, schedule.LoadZone)
	return c, err
}

// parse reads a field into a variable, unless it is not given or empty.
func parse[T any](flag string, field *string, into *T, read func(string) (T, error)) error {
	if value(field) == "" {
		return nil
	}
	parsed, err := read(value(field))
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	*into = parsed
	return nil
}
