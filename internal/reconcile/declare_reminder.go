package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// This file declares the one job that follows from the owner's profile.

// A late reminder is still useful until the next one is due. A week covers the usual rhythms.
const reminderCatchUp = 7 * text.Day

// ProfileIsLost reports whether the owner had a profile, and it is gone.
func (d *Declaration) ProfileIsLost() bool { return errors.Is(d.ProfileErr, owner.ErrLost) }

// profileIsBroken reports whether the profile is there, and ours, but cannot be used.
func (d *Declaration) profileIsBroken() bool {
	return d.ProfileErr != nil && !d.ProfileIsLost() && !errors.Is(d.ProfileErr, owner.ErrForeign)
}

// loadProfile reads the owner's profile. It counts as lost if the host holds a reminder that nothing accounts for.
func (r *Reconciler) loadProfile(installed []adapters.Installed) (owner.Profile, error) {
	profile, err := owner.LoadProfile(r.Config.Dir)
	if err == nil && r.holdsReminder(installed) && owner.Unanswered(r.Config.Dir, profile) {
		return owner.Profile{}, owner.LostReminder(r.Config.Dir)
	}
	return profile, err
}

// holdsReminder reports whether the jobs include a reminder that no other workspace accounts for.
func (r *Reconciler) holdsReminder(installed []adapters.Installed) bool {
	reminder, found := adapters.Find(installed, r.ReminderKey())
	return found && hosts.OtherWorkspace(r.Config.Dir, reminder) == ""
}

// reminderJob returns the reminder, if the owner has confirmed one. It notes what is wrong with their profile.
func (d *declarer) reminderJob() []config.Job {
	p := d.Profile
	switch {
	case d.RemovesNothing:
		d.block(d.r.ReminderKey(), d.ProfileErr)
	case d.ProfileIsLost():
	case d.ProfileErr != nil:
		d.Advice = append(d.Advice, d.ProfileErr.Error())
	case p.Confirmed():
		if said, err := text.Choose(p.Cadence, owner.Daily, owner.Weekdays, owner.Weekly); err == nil && said != p.Rhythm().Cadence {
			d.Advice = append(d.Advice, fmt.Sprintf("the profile's cadence is %s, but its cron is %q, and that is what counts; `remind setup confirm` sets both", said, p.Cron))
		}
		slots, _ := schedule.Parse(p.Cron, p.Zone) // the profile has been validated
		job := d.Config.Runner(config.ReminderName, workspace.Remind, slots)
		job.CatchUp, job.Delivery.Owner = reminderCatchUp, true
		return []config.Job{job}
	case p.Status == owner.Configured:
		d.Advice = append(d.Advice, "the profile is `configured`, but its flags say that the owner has not confirmed it; run `remind setup confirm`")
	}
	return nil
}

// CheckReminder says why the reminder of a profile could not be installed or delivered, as far as that is known
// without writing to the host.
func (r *Reconciler) CheckReminder(p owner.Profile) error {
	d := r.declarer(p, nil, true)
	for _, job := range d.reminderJob() {
		if _, err := d.forHost(job); err != nil {
			d.block(job.Key, err)
		}
	}
	if len(d.Blockers) > 0 {
		return d.Blockers[0]
	}
	return r.CheckSender(p)
}

// CheckSender says what this machine lacks, here and now, to deliver to a confirmed owner.
func (r *Reconciler) CheckSender(p owner.Profile) error {
	if !p.Confirmed() || r.Target().Gateway != nil {
		return nil
	}
	_, err := r.Channels.Open(p.Channel)
	return cmp.Or(r.declarer(p, nil, true).requireChannel(p.Channel), err)
}

// CheckProfileLost is for commands that would write a first profile. It fails with owner.ErrLost if the workspace or
// the host shows that there was one. A host that cannot be listed does not stop them: every later plan looks again.
func (r *Reconciler) CheckProfileLost(ctx context.Context) error {
	if _, err := owner.LoadProfile(r.Config.Dir); errors.Is(err, owner.ErrLost) {
		return err
	}
	if owner.HasProfile(r.Config.Dir) {
		return nil
	}
	if listing, err := r.Target().List(ctx, r.Place.Prefix); err == nil && r.holdsReminder(listing.Jobs) {
		return owner.LostReminder(r.Config.Dir)
	}
	return nil
}
