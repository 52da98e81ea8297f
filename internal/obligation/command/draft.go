package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
	"keeptime/internal/schedule"
)

// A watch that tells of each change does so at once, and lasts this long.
const (
	eachCooldown = time.Minute
	eachLifetime = 30 * text.Day
)

// ShownTime is how commands write an exact time.
const ShownTime = "2006-01-02 15:04 MST"

// draft is an obligation while fields are being laid over it. Adding is editing a blank one.
type draft struct {
	store.Obligation
	fields Fields
	now    time.Time
	isNew  bool

	repeatedBefore bool
	times          times
}

// create makes a valid obligation of the fields.
func create(f Fields, now time.Time) (*store.Obligation, error) {
	blank := store.Obligation{
		Created: now, Condition: condition.Condition{Kind: condition.Time}, Action: store.Action{Kind: store.Notify},
		Gate: store.GateNotify, Cooldown: store.DefaultCooldown, Status: store.Active,
	}
	return (&draft{Obligation: blank, fields: f, now: now, isNew: true}).complete()
}

// revise returns a valid copy of an obligation, with the fields laid over it.
func revise(o *store.Obligation, f Fields, now time.Time) (*store.Obligation, error) {
	return (&draft{Obligation: *o, fields: f, now: now, repeatedBefore: o.Repeat != nil}).complete()
}

func (d *draft) complete() (*store.Obligation, error) {
	for _, step := range []func() error{d.setCondition, d.setTimes, d.setEnd, d.setAction} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.Name = cmp.Or(text.OneLine(value(d.fields.Name)), d.Name)
	if d.fields.CreatedBy != nil {
		d.CreatedBy = value(d.fields.CreatedBy)
	}
	if d.fields.DedupKey != nil {
		d.DedupKey = value(d.fields.DedupKey)
	}
	return &d.Obligation, validate(&d.Obligation, d.now)
}

// setAction makes a new skill wait for approval, unless the fields say otherwise.
func (d *draft) setAction() error {
	f, action := d.fields, &d.Action
	action.Message = cmp.Or(value(f.Message), action.Message)
	switch skill := value(f.Skill); {
	case f.Skill == nil:
	case skill == "":
		*action, d.Gate = store.Action{Kind: store.Notify, Message: action.Message}, store.GateNotify
	case action.Skill == "":
		action.Skill, action.Kind, d.Gate = skill, store.InvokeSkill, store.GateApprove
	default:
		action.Skill = skill
	}
	if slices.Equal(f.Args, []string{""}) {
		action.Args = nil
	} else if len(f.Args) > 0 {
		action.Args = f.Args
	}
	return errors.Join(parse("--action", f.Action, &action.Kind, store.ParseActionKind), parse("--gate", f.Gate, &d.Gate, store.ParseGate))
}

// setEnd sets the expiry and the limit on fires.
func (d *draft) setEnd() error {
	d.fitEnd()
	f := d.fields
	if f.MaxFires != nil {
		d.MaxFires = d.defaultLimit()
	}
	if f.setsExpiry() {
		d.Expiry = d.defaultExpiry()
	}
	if expiries := value(f.Expires) + value(f.ExpiresIf) + value(f.ExpiresAfterFires); expiries != cmp.Or(value(f.Expires), value(f.ExpiresIf), value(f.ExpiresAfterFires)) {
		return errors.New("give only one of --expires, --expires-if and --expires-after-fires")
	}
	err := errors.Join(
		parse("--max-fires", f.MaxFires, &d.MaxFires, parseLimit),
		parse("--expires", f.Expires, &d.Expiry, d.parseExpiryDate),
		parse("--expires-if", f.ExpiresIf, &d.Expiry, func(s string) (store.Expiry, error) { return store.ExpiryOn(s, d.Condition) }),
		parse("--expires-after-fires", f.ExpiresAfterFires, &d.Expiry, parseExpiryCount))
	if f.ExpiresAfterFires != nil {
		d.LimitToExpiryCount(value(f.MaxFires) != "")
	}
	return err
}

// fitEnd keeps a limit and an expiry that suited the former times from silencing the new ones.
func (d *draft) fitEnd() {
	switch {
	case d.isNew, d.Repeat != nil && !d.repeatedBefore:
		d.MaxFires = d.defaultLimit()
		if d.Expiry.Kind != store.ByCondition {
			d.Expiry = d.defaultExpiry()
		}
	case d.Repeat == nil && (d.fields.At != nil || d.repeatedBefore && d.IsReminder()):
		d.MaxFires = new(d.FiredCount + 1)
	}
	if d.Repeat == nil && (d.fields.setsStart() || d.fields.setsPattern()) && d.EndsBefore(d.Condition.Begins()) {
		d.Expiry = d.defaultExpiry()
	}
	if d.times.count > 0 {
		d.MaxFires = new(d.FiredCount + d.times.count)
	}
	if !d.times.end.IsZero() {
		d.Expiry = store.Expiry{Kind: store.ByDate, Date: d.times.end}
	}
}

// defaultLimit makes a time with no query one occasion, unless a field asks for more.
func (d *draft) defaultLimit() *int {
	switch f := d.fields; {
	case d.Repeat != nil:
		return nil
	case f.At != nil, !d.Condition.HasQuery() && value(f.Cooldown)+value(f.ExpiresAfterFires) == "":
		return new(d.FiredCount + 1)
	case d.Watch.Each:
		return nil
	}
	return new(store.DefaultMaxFires)
}

func (d *draft) defaultExpiry() store.Expiry {
	switch {
	case d.Repeat != nil:
		return store.Expiry{Kind: store.Never}
	case d.Watch.Each:
		return store.Expiry{Kind: store.ByDate, Date: schedule.Add(store.Later(d.now, d.Condition.Begins()), eachLifetime)}
	}
	return store.DefaultExpiry(d.now, d.Condition)
}

func parseLimit(s string) (*int, error) {
	if slices.Contains([]string{"null", "none", "unlimited"}, strings.ToLower(s)) {
		return nil, nil
	}
	count, err := text.ParseCount(s)
	return &count, err
}

func (d *draft) parseExpiryDate(s string) (store.Expiry, error) {
	if strings.EqualFold(s, string(store.Never)) {
		return store.Expiry{Kind: store.Never}, nil
	}
	date, err := english.ParseWhen(s, d.now)
	return store.Expiry{Kind: store.ByDate, Date: date.Truncate(time.Second)}, err
}

func parseExpiryCount(s string) (store.Expiry, error) {
	count, err := text.ParseCount(s)
	return store.Expiry{Kind: store.ByCount, Count: count}, err
}

var repoName = text.Pattern(`^([\w.:-]+/)?[\w.-]+/[\w.-]+$`)

// validate refuses an obligation that could never fire, whether it comes from fields, a sentence or a whole entry.
func validate(o *store.Obligation, now time.Time) error {
	repo := o.Condition.Checkout.Repo
	switch {
	case o.Condition.Kind == condition.Time && o.Condition.After.IsZero() && o.Repeat == nil:
		return errors.New("there is nothing to watch; give a sentence, or one of --pr, --issue, --jira, --gh, --jql, --at, --rrule, --after and --every")
	case o.Action.Kind != store.Notify && o.Action.Skill == "":
		return fmt.Errorf("the action %s needs --skill", o.Action.Kind)
	case o.Status != store.Active:
		return errors.New("a new obligation is active; leave `status` out")
	case o.Exhausted():
		return errors.New("max_fires leaves it no fire; for no limit use null")
	case o.EndsBefore(now), o.EndsBefore(o.Condition.Begins()):
		return fmt.Errorf("it would expire at %s, before it could fire", o.Expiry.Date.Format(ShownTime))
	case o.Repeat != nil && o.NextFiring(now).IsZero():
		return errors.New("it would end before its first slot")
	case repo != "" && !repoName().MatchString(repo):
		return fmt.Errorf("%q is not a repository; write OWNER/NAME", repo)
	}
	return nil
}
