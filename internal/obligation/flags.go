package obligation

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/english"
)

// Flags are the flags of `add`, as typed.
type Flags struct {
	PR, Issue, Repo                       Flag
	Until, When, Whenever                 Flag
	Reviewer, Base, Text                  Flag
	Jira, Status                          Flag
	GH, JQL, Predicate, After             Flag
	Name, Message, CreatedBy, DedupKey    Flag
	Action, Skill, Gate                   Flag
	Args                                  []string
	Cooldown, MaxFires                    Flag
	Expires, ExpiresIf, ExpiresAfterFires Flag
	At, RRule, Every, Timezone            Flag
}

// Flag is one flag. If it is set, even to "", it replaces what a sentence said.
type Flag struct {
	Value string
	Set   bool
}

func (f Flag) or(fallback string) string {
	if f.Set {
		return f.Value
	}
	return fallback
}

// time reads a time, to the second, as it will be stored. An empty flag gives the zero time.
func (f Flag) time(fallback, now time.Time) (time.Time, error) {
	switch {
	case !f.Set:
		return fallback.Truncate(time.Second), nil
	case f.Value == "":
		return time.Time{}, nil
	}
	at, err := english.ParseWhen(f.Value, now)
	return at.Truncate(time.Second), err
}

// apply lays the flags that say what to watch, and when, over a draft.
func (f Flags) apply(d *draft, now time.Time) error {
	if f.Expires.Set || f.ExpiresIf.Set || f.ExpiresAfterFires.Set {
		d.expires = time.Time{}
		d.expiresIf = f.ExpiresIf.Value
	}
	d.ghQuery = f.GH.or(d.ghQuery)
	d.jql = f.JQL.or(d.jql)
	d.predicate = f.Predicate.or(d.predicate)
	d.repo = f.Repo.or(d.repo)
	d.name = f.Name.or(d.name)
	d.message = f.Message.or(d.message)
	d.createdBy = f.CreatedBy.or(d.createdBy)
	d.dedupKey = f.DedupKey.or(d.dedupKey)
	err := f.applyWatch(d, now)
	if err != nil {
		return err
	}
	if err := d.checkQueries(); err != nil {
		return err
	}
	if err := f.applyTimes(d, now); err != nil {
		return err
	}
	// A time with no query is one occasion, unless a flag asks for more.
	isOneTime := f.At.Value != "" || !d.hasQuery() && f.Cooldown.Value == "" && f.ExpiresAfterFires.Value == ""
	if isOneTime && d.repeat.IsZero() {
		d.maxFires = cmp.Or(d.maxFires, 1)
	}
	if strings.EqualFold(strings.TrimSpace(f.Expires.Value), string(noExpiry)) {
		d.expires = time.Time{}
		d.neverExpires = true
		return nil
	}
	d.expires, err = f.Expires.time(d.expires, now)
	if err != nil {
		return fmt.Errorf("--expires: %w", err)
	}
	return nil
}
