package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A late reminder is still useful until the next one is due. A week covers the usual rhythms.
const reminderCatchUp = 7 * text.Day

// ReminderKey is the key of the one job that follows from the owner's profile.
func (r *Reconciler) ReminderKey() string { return r.Place.Prefix + config.ReminderName }

// declareReminder notes in d what state the profile is in, and returns the reminder job if the owner has confirmed one.
func (r *Reconciler) declareReminder(d *Declaration) []config.Job {
	p := d.profile
	d.unanswered = d.profileErr == nil && owner.Unanswered(r.Config.Dir, p)
	if p.Confirmed() && p.Key != r.ReminderKey() {
		d.profileErr = fmt.Errorf("the profile's declaration_key is %q, but the reminder's key is %q; run `remind setup confirm`", p.Key, r.ReminderKey())
	}
	switch {
	case errors.Is(d.profileErr, owner.ErrLost):
		d.Lost = d.profileErr
		return nil
	case d.profileBroken():
		d.Blockers = append(d.Blockers, Blocker{Key: r.ReminderKey(), Reason: strings.Join(errs.Messages(d.profileErr), "; ")})
		return nil
	case d.profileErr != nil:
		d.Advice = append(d.Advice, d.profileErr.Error())
		return nil
	case !p.Confirmed():
		if p.Status == owner.Configured {
			d.Advice = append(d.Advice, "the profile is `configured`, but its flags say that the owner has not confirmed it; run `remind setup confirm`")
		}
		return nil
	}
	if said, err := text.Choose(p.Cadence, owner.Daily, owner.Weekdays, owner.Weekly); err == nil && said != p.Rhythm().Cadence {
		d.Advice = append(d.Advice, fmt.Sprintf("the profile's cadence is %s, but its cron is %q, and that is what counts; `remind setup confirm` sets both", said, p.Cron))
	}
	s, _ := schedule.Parse(p.Cron, p.Zone) // the profile has been validated
	return []config.Job{{
		Name: config.ReminderName, Schedule: s, Run: workspace.Remind, Dir: string(r.Config.Dir),
		Timeout: config.RunnerTimeout, CatchUp: reminderCatchUp, Deliver: adapters.Delivery{Owner: true},
		Supervision: adapters.Supervision{NoAlert: true}, // its own message, or the heartbeat, reports its failures
	}}
}

// setDelivery fills in the owner's destination, for a job that delivers there. One of our own runners is also told
// where its output will go, so that it can keep back notices that would not reach the owner.
func (r *Reconciler) setDelivery(job *adapters.Job, declared config.Job, d *Declaration) error {
	announces := declared.Run.Announces()
	if announces && job.Delivery.Channel == "" {
		job.Env[workspace.EnvRoute] = "none"
	}
	if !declared.Deliver.Owner {
		r.noteDestination(job, declared)
		r.relay(job)
		return r.requireChannel(job.Delivery.Channel)
	}
	var channelErr error
	if d.route != nil {
		channelErr = r.checkRoute(*d.route)
	}
	switch {
	case d.Lost != nil:
		// A host that only wakes us stores no destination, so there the job stays as it was with the profile.
		if r.Target().DisablesToPause() {
			d.needDestination = append(d.needDestination, job.Key)
		}
		return nil
	case d.profileBroken():
		return errors.New("it delivers to the owner, whose profile needs mending; `remind setup show` says what is wrong")
	case d.routeErr != nil:
		return d.routeErr
	case announces && (d.route == nil || channelErr != nil):
		job.Delivery = adapters.Delivery{} // its checks go on, and its notices wait
		return nil
	case d.route == nil:
		advice := declared.Name + " delivers to the owner, who has not confirmed a channel; until `reconcile alerts CHANNEL` is run, its output is not sent"
		d.Advice = append(d.Advice, advice)
		d.AwaitsOwner = append(d.AwaitsOwner, advice)
		return nil
	case channelErr != nil:
		return channelErr
	}
	route := *d.route
	job.Delivery = route.Delivery
	job.Delivery.Owner = true
	r.noteDestination(job, declared)
	r.relay(job)
	if declared.Run != "" {
		job.Env[workspace.EnvRoute] = route.Fingerprint()
	} else if r.Target().DisablesToPause() && !r.relaysOn(route.Channel) && firesInQuietWindow(declared.Schedule, route, r.Clock.Now()) {
		d.Advice = append(d.Advice, declared.Name+" runs inside the quiet window, and its host cannot hold back its output; move its schedule")
	}
	return nil
}

// requireChannel fails if Keeptime itself would have to send on a channel that is not declared.
func (r *Reconciler) requireChannel(channel string) error {
	if channel != "" && !r.Target().DisablesToPause() && !r.Channels.Has(channel) {
		return fmt.Errorf("%s needs a sender for the channel %q; declare one under `channels:` in keeptime.yaml", r.Place.Host, channel)
	}
	return nil
}

func firesInQuietWindow(s schedule.Schedule, route state.Route, now time.Time) bool {
	// The job's zone and the owner's may change their clocks on different dates, so look at one day in each season.
	for season := range 4 {
		first := s.Next(now.AddDate(0, 3*season, 0))
		for slot := first; !slot.IsZero() && slot.Sub(first) < text.Day; slot = s.Next(slot) {
			if route.IsQuiet(slot) {
				return true
			}
		}
	}
	return false
}

// CheckSender says what the host lacks, here and now, to deliver to a confirmed owner.
func (r *Reconciler) CheckSender(p owner.Profile) error {
	if !p.Confirmed() || r.Target().DisablesToPause() {
		return nil
	}
	_, err := r.Channels.Open(p.Channel)
	return cmp.Or(r.requireChannel(p.Channel), err)
}

// recordReminderState notes in the profile and the contract whether the reminder is blocked after an apply.
func (r *Reconciler) recordReminderState(ctx context.Context, plan *Plan, d Declaration) error {
	if d.profileErr != nil || plan.profileLost || !owner.HasProfile(r.Config.Dir) {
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

// CheckReminder says why the reminder of a profile could not be installed or delivered, as far as that is known
// without writing to the host.
func (r *Reconciler) CheckReminder(p owner.Profile) error {
	for _, blocker := range r.declare(p, nil).Blockers {
		if blocker.Key == r.ReminderKey() {
			return blocker
		}
	}
	return r.CheckSender(p)
}
