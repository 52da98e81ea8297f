package remind

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/english"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// Interview asks a person at a terminal for the answers, offering the stored or the recommended ones.
func (s Setup) Interview(ask func(question, fallback string) (string, error)) (a Answers, err error) {
	p, _ := owner.LoadProfile(s.Config.Dir) // confirm reports a profile that it cannot fix
	stored := p.Rhythm()
	if p.Cron == "" {
		stored = owner.Rhythm{Cadence: owner.Daily, Days: []time.Weekday{time.Monday}, Times: []schedule.TimeOfDay{9 * 60}}
	}
	// put asks until the answer passes the check. After an error, it asks nothing more.
	put := func(answer *string, question, fallback string, check func(string) error) {
		for problem := ""; err == nil; {
			*answer, err = ask(problem+question, fallback)
			if err != nil || check == nil || check(*answer) == nil {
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
		put(&a.Cron, "Cron expression", p.Cron, checker(schedule.ParseFields))
	case owner.Weekly:
		a.On = make([]string, 1)
		put(&a.On[0], "Day", cmp.Or(owner.Join(stored.Days), "Monday"), func(days string) error {
			_, err := parseEach(english.ParseWeekday, days)
			return err
		})
		fallthrough
	default:
		a.At = make([]string, 1)
		put(&a.At[0], "Time", cmp.Or(owner.Join(stored.Times), recommendedTime), func(times string) error {
			return Answers{Cadence: string(owner.Daily), At: []string{times}}.applySchedule(&owner.Profile{})
		})
	}
	put(&a.Zone, "Time zone", cmp.Or(p.Zone, s.recommendedZone()), checker(schedule.LoadZone))
	declared := append(s.Channels.Names(), recommendedChannel)
	known := s.knownRoute()
	put(&a.Channel, "Channel", cmp.Or(known.Channel, declared[0]), checker(config.ParseName))
	if s.Channels.NeedsTo(strings.ToLower(a.Channel)) {
		to := redirect(known.Delivery, adapters.Delivery{Channel: a.Channel})
		put(&a.To, "Destination, such as a chat id", to.To, func(to string) error {
			if to == "" {
				return errors.New("a reminder needs somewhere to go; type an address, such as a chat id")
			}
			return nil
		})
		put(&a.Account, "Account", cmp.Or(to.Account, noAccount), nil)
	}
	put(&a.Quiet, "Quiet window, or none", cmp.Or(p.Quiet, recommendedQuiet), func(quiet string) error {
		trial := p
		_ = a.applySchedule(&trial) // each of its parts has been checked
		cron, _ := schedule.ParseFields(trial.Cron)
		window, err := english.ParseTypedWindow(quiet)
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
