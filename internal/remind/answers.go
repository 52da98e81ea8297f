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
type Answers struct{ Cadence, On, At, Cron, Zone, Channel, To, Account, Quiet, Language string }

// applyTo lays the answers over the profile, and lists all that is missing or wrong.
func (a Answers) applyTo(p *owner.Profile) error {
	errs := []error{a.applySchedule(p)}
	if channel := strings.TrimSpace(a.Channel); channel != "" && p.Channel != "" && !strings.EqualFold(channel, p.Channel) {
		p.To, p.Account = "", "" // a destination means nothing on another channel
	}
	for field, answer := range map[*string]string{&p.Zone: a.Zone, &p.Channel: a.Channel, &p.To: a.To, &p.Account: a.Account, &p.Quiet: a.Quiet, &p.Language: a.Language} {
		*field = cmp.Or(strings.TrimSpace(answer), *field)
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
	switch inWords := a.Cadence+a.On+a.At != ""; {
	case a.Cron != "" && inWords:
		return errors.New("--cron stands in place of --cadence, --on and --at; give one or the other")
	case a.Cron != "":
		p.Cron = a.Cron
	case inWords || p.Cron == "":
		rhythm, err := a.rhythm(p.Rhythm())
		if err != nil {
			return err
		}
		p.Cron = rhythm.Cron()
	}
	p.Cadence = string(p.Rhythm().Cadence)
	return nil
}

func (a Answers) rhythm(stored owner.Rhythm) (r owner.Rhythm, err error) {
	r = stored
	if stored.Cadence == owner.Custom && (a.Cadence == "" || a.At == "") {
		return r, errors.New("the schedule is missing; give --cadence and --at, or --cron")
	}
	if a.Cadence != "" {
		r.Cadence, err = text.Choose(a.Cadence, owner.Daily, owner.Weekdays, owner.Weekly)
		if err != nil {
			return r, fmt.Errorf("--cadence: %w", err)
		}
	}
	if a.At != "" {
		r.At, err = schedule.ParseTimeOfDay(a.At)
		if err != nil {
			return r, fmt.Errorf("--at: %w", err)
		}
	}
	switch {
	case a.On != "" && r.Cadence != owner.Weekly:
		return r, errors.New("--on goes with --cadence weekly")
	case a.On != "":
		r.Day, err = schedule.ParseWeekday(a.On)
		if err != nil {
			return r, fmt.Errorf("--on: %w", err)
		}
	case r.Cadence == owner.Weekly && stored.Cadence != owner.Weekly:
		return r, errors.New("--cadence weekly needs a day, such as --on monday")
	}
	return r, nil
}
