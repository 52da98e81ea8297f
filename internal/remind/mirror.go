package remind

import (
	"context"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
)

// mirror is what is repeated back to the owner about a confirmed rhythm.
type mirror struct {
	profile owner.Profile
	// heartbeat is the schedule of the job that checks system health, or "" if none does.
	heartbeat string
	// before is where the owner was reached until now, or nil.
	before *state.Route
}

func (m mirror) String() string {
	p := m.profile
	l, _ := language.Parse(p.Language)
	quiet := l.Say(sayQuiet, p.Quiet)
	if p.Quiet == state.NoQuietWindow {
		quiet = l.Say(sayNoQuiet)
	}
	said := l.Say(sayMirrorUnchecked, describeSchedule(l, p.Cron), p.Zone, quiet)
	if m.heartbeat != "" {
		checks := l.Say(sayTwoHourly)
		if !owner.IsTwoHourly(m.heartbeat) {
			checks = describeSchedule(l, m.heartbeat)
		}
		said = l.Say(sayMirror, checks, describeSchedule(l, p.Cron), p.Zone, quiet)
	}
	// The address is private, so it is described and not shown.
	switch to := sender.Canonical(p.Delivery); {
	case telegramGroup().MatchString(to.To):
		said += " " + l.Say(sayToGroup, p.Channel)
	case m.before != nil && sender.Canonical(m.before.Delivery) != to:
		said += " " + l.Say(sayMoved, p.Channel)
	}
	return said
}

// telegramGroup matches the id of a group or a channel, which is negative.
var telegramGroup = text.Pattern(`^-\d`)

// listHeartbeat is installedHeartbeat for a caller that has not listed the host. Of a host that cannot be listed it
// promises nothing, and warns.
func listHeartbeat(ctx context.Context, r *reconcile.Reconciler) (cron string, warnings []string) {
	listing, err := r.Target().List(ctx, r.Place.Prefix)
	if err != nil {
		return "", []string{"whether the heartbeat runs is not known: " + reasonOf(err)}
	}
	cron, _ = installedHeartbeat(r, listing.Jobs)
	return cron, nil
}

// installedHeartbeat returns the schedule on which the host checks system health, or "". A declared heartbeat that has
// yet to see its first apply counts too, and is then pending.
func installedHeartbeat(r *reconcile.Reconciler, installed []adapters.Installed) (cron string, pending bool) {
	keys := state.LastApply(r.Config.Dir).HeartbeatKeys(r.Config)
	i := slices.IndexFunc(installed, func(job adapters.Installed) bool {
		return slices.Contains(keys, job.Key) && !job.Disabled && !r.IsPausedAt(job.Key, r.Clock.Now())
	})
	if i >= 0 {
		return installed[i].Cron, false
	}
	if len(keys) > 0 {
		return "", false
	}
	cron = owner.DeclaredHeartbeat(r.Config)
	return cron, cron != ""
}

// describeSchedule words a cron expression, as in "daily at 09:00".
func describeSchedule(l language.Language, cron string) string {
	r := owner.Profile{Cron: cron}.Rhythm()
	var days, times []string
	for _, day := range r.Days {
		days = append(days, l.Say(sayWeekday[day]))
	}
	for _, at := range r.Times {
		times = append(times, at.String())
	}
	switch r.Cadence {
	case owner.Daily:
		return l.Say(sayDaily, enumerate(l, times))
	case owner.Weekdays:
		return l.Say(sayWeekdays, enumerate(l, times))
	case owner.Weekly:
		return l.Say(sayWeekly, enumerate(l, days), enumerate(l, times))
	}
	return l.Say(sayCustom, cron)
}

// enumerate writes one or more words as "a, b and c".
func enumerate(l language.Language, words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return l.Say(sayAnd, strings.Join(words[:last], ", "), words[last])
}
