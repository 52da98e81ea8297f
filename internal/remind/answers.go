package remind

import (
	"cmp"
	"errors"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/english"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

// Answers are the owner's choices, as typed. An empty one keeps its stored value.
type Answers struct {
	Cadence, Cron, Zone, Channel, To, Account, Quiet, Language string
	// On and At are days and times. Each item may itself be a list, with commas.
	On, At []string

	defaultTo string // the destination, if none is given or stored
}

// applyTo lays the answers over the profile, and lists all that is missing or wrong.
func (a Answers) applyTo(p *owner.Profile, channels sender.Channels) error {
	errs := []error{a.applySchedule(p)}
	p.Delivery = redirect(p.Delivery, adapters.Delivery{Channel: a.Channel, To: a.To, Account: a.Account})
	for field, answer := range map[*string]string{&p.Zone: a.Zone, &p.Quiet: a.Quiet, &p.Language: a.Language} {
		*field = cmp.Or(strings.TrimSpace(answer), *field)
	}
	p.To = cmp.Or(p.To, a.defaultTo)
	if _, err := english.ParseWindow(a.Quiet); err == nil { // or else Validate reports it
		if _, err := english.ParseTypedWindow(a.Quiet); err != nil {
			errs = append(errs, inFlag("quiet", err))
			p.Quiet = state.NoQuietWindow // so that no error follows from a guess at its meaning
		}
	}
	if p.To == "" && channels.NeedsTo(strings.ToLower(p.Channel)) {
		errs = append(errs, errors.New("--to: is missing"))
	}
	flags := map[string]string{"delivery_target": "to", "account_id": "account", "quiet_window": "quiet", "confirmation_ref": "ref"}
	scheduleFailed := errs[0] != nil
	p.Validate(func(key string, err error) {
		if !scheduleFailed || key != "cron" && key != "cadence" {
			errs = append(errs, inFlag(cmp.Or(flags[key], key), err))
		}
	})
	return errors.Join(errs...)
}

// noAccount is the answer that clears a stored account.
const noAccount = "none"

// redirect lays a destination, as typed, over the stored one.
func redirect(stored, typed adapters.Delivery) adapters.Delivery {
	if channel := strings.TrimSpace(typed.Channel); channel != "" {
		if stored.Channel != "" && !strings.EqualFold(channel, stored.Channel) {
			stored = adapters.Delivery{} // an address means nothing on another channel
		}
		stored.Channel = channel
	}
	stored.To = cmp.Or(strings.TrimSpace(typed.To), stored.To)
	stored.Account = cmp.Or(strings.TrimSpace(typed.Account), stored.Account)
	if stored.Account == noAccount {
		stored.Account = ""
	}
	return stored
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
			return inFlag("at", err)
		}
		p.Cron = cron
	}
	p.Cadence = string(p.Rhythm().Cadence)
	return nil
}

// rhythm lays --cadence, --on and --at over the stored rhythm.
func (a Answers) rhythm(stored owner.Rhythm) (owner.Rhythm, error) {
	if a.Cadence == "" && len(a.On) > 0 {
		a.Cadence = string(owner.Weekly)
	}
	if stored.Cadence == owner.Custom && (a.Cadence == "" || len(a.At) == 0) {
		return stored, errors.New("the schedule is missing; give --cadence and --at, or --cron")
	}
	r := stored
	var cadenceErr, atErr, onErr error
	r.Cadence, cadenceErr = text.Choose(cmp.Or(a.Cadence, string(stored.Cadence)), owner.Daily, owner.Weekdays, owner.Weekly)
	if len(a.At) > 0 {
		r.Times, atErr = parseEach(english.ParseTimeOfDay, a.At...)
	}
	if len(a.On) > 0 {
		r.Days, onErr = parseEach(english.ParseWeekday, a.On...)
	}
	switch err := cmp.Or(inFlag("cadence", cadenceErr), inFlag("at", atErr), inFlag("on", onErr)); {
	case err != nil:
		return r, err
	case len(a.On) > 0 && r.Cadence != owner.Weekly:
		return r, errors.New("--on goes with --cadence weekly")
	case len(r.Days) == 0 && r.Cadence == owner.Weekly:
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
