package reconcile

import (
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// This file decides where a declared job's output goes.

// setDelivery fills in the owner's destination, for a job that delivers there. One of our own runners is also told
// where its output will go, so that it can keep back notices that would not reach the owner.
func (d *declarer) setDelivery(job *adapters.Job, declared config.Job) error {
	announces := declared.Run.Announces()
	if announces && job.Delivery.Channel == "" {
		job.Env[workspace.EnvRoute] = "none"
	}
	if !declared.Delivery.Owner {
		d.chooseCarrier(job, declared)
		return d.requireChannel(job.Delivery.Channel)
	}
	routeErr := d.checkRoute()
	switch {
	case d.ProfileIsLost() && d.RemovesNothing && d.target.Gateway != nil:
		return errors.New("it delivers to the owner, whose profile is lost; restore agent-state/managed-scheduling.json, or run `remind setup`")
	case d.ProfileIsLost(): // any other host stores no destination, so there the job is as it was with the profile
		return nil
	case d.profileIsBroken():
		return errors.New("it delivers to the owner, whose profile needs mending; `remind setup show` says what is wrong")
	case d.routeErr != nil:
		return d.routeErr
	case announces && (d.Route == nil || routeErr != nil):
		job.Delivery = adapters.Delivery{} // its checks go on, and its notices wait
		return nil
	case d.Route == nil:
		const advice = "delivers to the owner, who has not confirmed a channel; until `reconcile alerts CHANNEL` is run, its output is not sent"
		d.Unsent = append(d.Unsent, d.advise(declared.Name(), advice))
		return nil
	case routeErr != nil:
		return routeErr
	}
	job.Delivery = d.Route.Delivery
	job.Delivery.Owner = true
	d.chooseCarrier(job, declared)
	hostDelivers := d.target.Gateway != nil && job.Delivery.Channel != ""
	if declared.Run != "" {
		job.Env[workspace.EnvRoute] = d.Route.Fingerprint()
	} else if hostDelivers && firesInQuietWindow(declared.Schedule, *d.Route, d.r.Clock.Now()) {
		d.advise(declared.Name(), "runs inside the quiet window, and its host cannot hold back its output; move its schedule")
	}
	return nil
}

// chooseCarrier settles who delivers a job's output on a gateway. That is the gateway itself, unless the channel is one
// of keeptime.yaml. Then Keeptime takes the output from the gateway's records, and sends it.
func (d *declarer) chooseCarrier(job *adapters.Job, declared config.Job) {
	to := job.Delivery
	if d.target.Gateway == nil || to.Channel == "" {
		return
	}
	// `reconcile exec` needs to know whether the output goes where the alerts do, to tell of a failure only once. Output
	// in a thread, or that is passed on as it is, cannot stand for an alert.
	asked := job.Supervision
	alertsThroughExec := len(declared.Command) > 0 && !asked.IsZero() && !asked.NoAlert
	if alertsThroughExec && job.Native.Thread == "" && !job.Native.Inherit {
		to.Owner = false
		job.Env[workspace.EnvDeliversTo] = delivery.Digest(to)
	}
	if d.r.Channels.Has(to.Channel) {
		job.Delivery, job.Env[workspace.EnvRelay] = adapters.Delivery{}, to.Channel
	}
}

// checkRoute says what keeptime.yaml or the owner's route lacks for a message to them.
func (d *declarer) checkRoute() error {
	switch route := d.Route; {
	case route == nil:
		return nil
	case route.To == "" && d.r.Channels.NeedsTo(route.Channel):
		return fmt.Errorf("the channel %q needs the owner's address; run `reconcile alerts %[1]s --to ADDRESS`", route.Channel)
	default:
		return d.requireChannel(route.Channel)
	}
}

// requireChannel fails if Keeptime itself would have to send on a channel that is not declared.
func (d *declarer) requireChannel(channel string) error {
	if channel != "" && d.target.Gateway == nil && !d.r.Channels.Has(channel) {
		return fmt.Errorf("%s needs a sender for the channel %q; declare one under `channels:` in keeptime.yaml", d.r.Place.Host, channel)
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
