package remind

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// Answers are the owner's choices, as typed. An empty one keeps its stored value.
type Answers struct {
	Cadence, Cron, Zone, Channel, To, Account, Quiet, Language string
	// On and At are days and times. Each item may itself be a list, with commas.
	On, At []string

	defaultTo string // the destination, if none is given or stored
}

// applyTo lays the answers over the profile, and lists all that is missing or wrong.
func (a Answers) applyTo(p *owner.Profile) error {
	errs := []error{a.applySchedule(p)}
	if channel := strings.TrimSpace(a.Channel); channel != "" && p.Channel != "" && !strings.EqualFold(channel, p.Channel) {
		p.To, p.Account = "", "" // a destination means nothing on another channel
	}
	for field, answer := range map[*string]string{&p.Zone: a.Zone, &p.Channel: a.Channel, &p.To: a.To, &p.Account: a.Account, &p.Quiet: a.Quiet, &p.Language: a.Language} {
		*field = cmp.Or(strings.TrimSpace(answer), *field)
	}
	p.To = cmp.Or(p.To, a.defaultTo)
	if _, err := schedule.ParseWindow(a.Quiet); err == nil { // or else Validate reports it
		if _, err := schedule.ParseTypedWindow(a.Quiet); err != nil {
			errs = append(errs, fmt.Errorf("--quiet: %w", err))
			p.Quiet = "none" // so that no error follows from a guess at its meaning
		}
	}
	if p.Account == "none" {
		p.Account = ""
	}
	flags := map[string]string{"delivery_target": "to", "account_id": "account", "quiet_window": "quiet", "confirmation_ref": "ref"}
	scheduleFailed := errs[0] != nil
	p.Validate(func(key string, err error) {
		if !scheduleFailed || key != "cron" && key != "cadence" {
			errs = append(errs, fmt.Errorf("--%s: %w", cmp.Or(flags[key], key), err))
		}
	})
	return errors.Join(errs...)
}

func (a Answers) applySchedule(p *owner.Profile) (err error) {
	switch inWords := a.Cadence != "" || len(a.On)+len(a.At) > 0; {
	case a.Cron != "" && inWords:
		return errors.New("--cron stands in place of --cadence, --on and --at; give one or the other")
	case a.Cron != "":
		p.Cron = a.Cron
	case inWords || p.Cron == "":
		rhythm, err := a.rhythm(p.Rhythm())
		if err != nil {
			return err
		}
		cron, err := rhythm.Cron()
		if err != nil {
			return fmt.Errorf("--at: %w", err)
		}
		p.Cron = cron
	}
	p.Cadence = string(p.Rhythm().Cadence)
	return nil
}

func (a Answers) rhythm(stored owner.Rhythm) (r owner.Rhythm, err error) {
	r = stored
	if a.Cadence == "" && len(a.On) > 0 {
		a.Cadence = string(owner.Weekly)
	}
	if stored.Cadence == owner.Custom && (a.Cadence == "" || len(a.At) == 0) {
		return r, errors.New("the schedule is missing; give --cadence and --at, or --cron")
	}
	if a.Cadence != "" {
		r.Cadence, err = text.Choose(a.Cadence, owner.Daily, owner.Weekdays, owner.Weekly)
		if err != nil {
			return r, fmt.Errorf("--cadence: %w", err)
		}
	}
	if len(a.At) > 0 {
		r.Times, err = parseEach(schedule.ParseTimeOfDay, a.At...)
		if err != nil {
			return r, fmt.Errorf("--at: %w", err)
		}
	}
	switch {
	case len(a.On) > 0 && r.Cadence != owner.Weekly:
		return r, errors.New("--on goes with --cadence weekly")
	case len(a.On) > 0:
		r.Days, err = parseEach(schedule.ParseWeekday, a.On...)
		if err != nil {
			return r, fmt.Errorf("--on: %w", err)
		}
	case r.Cadence == owner.Weekly && stored.Cadence != owner.Weekly:
		return r, errors.New("--cadence weekly needs a day, such as --on monday")
	}
	return r, nil
}

// parseEach parses every item of some lists, which are written with commas.
func parseEach[T any](parse func(string) (T, error), lists ...string) ([]T, error) {
	var values []T
	for item := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		value, err := parse(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
