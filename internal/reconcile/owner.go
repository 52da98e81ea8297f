package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// A reminder is worth having late until the next one is due, and a week covers the usual rhythms.
const reminderCatchUp = 7 * text.Day

// ReminderKey is the key of the one job that follows from the owner's profile.
func (r *Reconciler) ReminderKey() string { return r.Place.Prefix + workspace.ReminderName }

// declareReminder returns the reminder if the profile permits it.
func (r *Reconciler) declareReminder(d *declaration) []workspace.Job {
	d.profile, d.profileErr = owner.LoadProfile(r.Config.Dir)
	p := d.profile
	if p.Confirmed() && p.Key != r.ReminderKey() {
		d.profileErr = fmt.Errorf("the profile's declaration_key is %q, but the reminder's key is %q; run `remind setup confirm`", p.Key, r.ReminderKey())
	}
	switch {
	case d.profileBroken():
		d.blockers = append(d.blockers, Blocker{Key: r.ReminderKey(), Reason: strings.Join(errs.Messages(d.profileErr), "; ")})
		return nil
	case d.profileErr != nil:
		d.advice = append(d.advice, d.profileErr.Error())
		return nil
	case !p.Confirmed():
		if p.Status == owner.Configured {
			d.advice = append(d.advice, "the profile is `configured`, but its flags say that the owner has not confirmed it; run `remind setup confirm`")
		}
		return nil
	}
	if said, err := text.Choose(p.Cadence, owner.Daily, owner.Weekdays, owner.Weekly); err == nil && said != p.Rhythm().Cadence {
		d.advice = append(d.advice, fmt.Sprintf("the profile's cadence is %s, but its cron is %q, and that is what counts", said, p.Cron))
	}
	s, _ := schedule.Parse(p.Cron, p.Zone) // the profile has been judged
	return []workspace.Job{{
		Name: workspace.ReminderName, Schedule: s, Run: workspace.Remind, Dir: string(r.Config.Dir),
		Timeout: workspace.DefaultTimeout, CatchUp: reminderCatchUp, Deliver: workspace.Deliver{Owner: true},
	}}
}

// route settles where a job delivers. A runner is also told, so that it keeps notices that would go astray.
func (r *Reconciler) route(job *adapters.Job, declared workspace.Job, d *declaration) error {
	announces := declared.Run.Announces()
	if announces && job.Delivery.Channel == "" {
		job.Env[workspace.EnvRoute] = "none"
	}
	switch {
	case !declared.Deliver.Owner:
		return r.needSender(job.Delivery.Channel)
	case d.profileBroken():
		return errors.New("it delivers to the owner, whose profile needs mending")
	case !d.profile.Confirmed():
		if job.Delivery.Owner = !announces; !announces {
			d.advice = append(d.advice, declared.Name+" delivers to the owner, who has not confirmed a channel; until `remind setup` is done, its output is not sent")
		}
		return nil
	}
	route := d.profile.Route()
	if err := r.needSender(route.Channel); err != nil && announces {
		return nil // the reminder is blocked aloud; the checks go on, and their notices wait
	} else if err != nil {
		return err
	}
	job.Delivery = route.Delivery()
	job.Delivery.Owner = true
	if declared.Run != "" {
		job.Env[workspace.EnvRoute] = route.Fingerprint()
	} else if r.Place.Host == workspace.OpenClaw && firesInQuietWindow(declared.Schedule, route, r.Clock.Now()) {
		d.advice = append(d.advice, declared.Name+" runs inside the quiet window, and OpenClaw cannot hold back its output; move its schedule")
	}
	return nil
}

func (r *Reconciler) needSender(channel string) error {
	if _, declared := r.Config.Channels[channel]; channel != "" && !declared && r.Place.Host == workspace.Crontab {
		return sender.Undeclared(channel)
	}
	return nil
}

func firesInQuietWindow(s schedule.Schedule, route workspace.Route, now time.Time) bool {
	// One day's slots in each season meet every pair of offsets between the two zones.
	for season := range 4 {
		first := s.Next(now.AddDate(0, 3*season, 0))
		for slot := first; slot.Sub(first) < text.Day; slot = s.Next(slot) {
			if route.IsQuiet(slot) {
				return true
			}
		}
	}
	return false
}

// CheckSender says what the host lacks, here and now, to deliver to a confirmed owner.
func (r *Reconciler) CheckSender(p owner.Profile) error {
	if !p.Confirmed() || r.Place.Host != workspace.Crontab {
		return nil
	}
	return sender.Check(r.Config, adapters.Delivery{Channel: p.Channel})
}

// followUp brings the contract and the record of blocked scheduling in line with what an apply achieved.
func (r *Reconciler) followUp(ctx context.Context, plan *Plan, d declaration) error {
	if d.profileErr != nil || !owner.HasProfile(r.Config.Dir) {
		return nil
	}
	var lacks string
	if i := slices.IndexFunc(plan.Blockers, func(b Blocker) bool { return b.Key == r.ReminderKey() }); i >= 0 {
		lacks = plan.Blockers[i].Reason
	} else if err := r.CheckSender(d.profile); err != nil {
		lacks = err.Error()
		plan.Blockers = append(plan.Blockers, Blocker{Key: r.ReminderKey(), Reason: lacks})
	}
	return owner.SetBlocked(ctx, r.Config, lacks, r.Clock.Now())
}
