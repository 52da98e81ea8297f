package remind

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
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
	p.Judge(func(key string, err error) {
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
		if r.Cadence, err = text.Choose(a.Cadence, owner.Daily, owner.Weekdays, owner.Weekly); err != nil {
			return r, fmt.Errorf("--cadence: %w", err)
		}
	}
	if a.At != "" {
		if r.At, err = schedule.ParseTimeOfDay(a.At); err != nil {
			return r, fmt.Errorf("--at: %w", err)
		}
	}
	switch {
	case a.On != "" && r.Cadence != owner.Weekly:
		return r, errors.New("--on goes with --cadence weekly")
	case a.On != "":
		if r.Day, err = schedule.ParseWeekday(a.On); err != nil {
			return r, fmt.Errorf("--on: %w", err)
		}
	case r.Cadence == owner.Weekly && stored.Cadence != owner.Weekly:
		return r, errors.New("--cadence weekly needs a day, such as --on monday")
	}
	return r, nil
}

// Interview asks a person at a terminal for the answers, offering the stored or the recommended ones.
func (s Setup) Interview(ask func(question, fallback string) (string, error)) (a Answers, err error) {
	p, _ := owner.LoadProfile(s.Config.Dir) // confirm reports a profile that it cannot mend
	stored := p.Rhythm()
	if p.Cron == "" {
		stored = owner.Rhythm{Cadence: owner.Daily, Day: 1, At: 9 * 60}
	}
	put := func(answer *string, question, fallback string, check func(string) error) {
		for problem := ""; err == nil; {
			if *answer, err = ask(problem+question, fallback); err != nil || check == nil || check(*answer) == nil {
				return
			}
			problem = check(*answer).Error() + "\n"
		}
	}
	cadence := func(s string) (owner.Cadence, error) {
		return text.Choose(s, owner.Daily, owner.Weekdays, owner.Weekly, owner.Custom)
	}
	put(&a.Cadence, "Cadence (daily, weekdays, weekly or custom)", string(stored.Cadence), checker(cadence))
	switch chosen, _ := cadence(a.Cadence); chosen {
	case owner.Custom:
		a.Cadence = ""
		put(&a.Cron, "Cron expression", p.Cron, checker(schedule.ParseCron))
	case owner.Weekly:
		put(&a.On, "Day", stored.Day.String(), checker(schedule.ParseWeekday))
		fallthrough
	default:
		put(&a.At, "Time", stored.At.String(), checker(schedule.ParseTimeOfDay))
	}
	put(&a.Zone, "Time zone", cmp.Or(p.Zone, s.recommendedZone()), checker(schedule.LoadZone))
	declared := append(slices.Sorted(maps.Keys(s.Config.Channels)), "telegram")
	put(&a.Channel, "Channel", cmp.Or(p.Channel, declared[0]), checker(workspace.ParseName))
	put(&a.To, "Destination, such as a chat id", p.To, func(to string) error {
		if to == "" {
			return errors.New("a reminder needs somewhere to go")
		}
		return nil
	})
	put(&a.Account, "Account", cmp.Or(p.Account, "none"), nil)
	put(&a.Quiet, "Quiet window, or none", cmp.Or(p.Quiet, recommendedQuiet), func(quiet string) error {
		trial := p
		_ = a.applySchedule(&trial) // each of its parts has been checked
		cron, _ := schedule.ParseCron(trial.Cron)
		window, err := schedule.ParseWindow(quiet)
		if err == nil && window.Covers(cron) {
			return errors.New("the reminder would always fall inside that window")
		}
		return err
	})
	put(&a.Language, "Language (en or ru)", cmp.Or(p.Language, "en"), nil)
	return a, err
}

func checker[T any](parse func(string) (T, error)) func(string) error {
	return func(s string) error {
		_, err := parse(s)
		return err
	}
}
