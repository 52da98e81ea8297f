package owner

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/language"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// The owner is reached in one place. While they have a confirmed rhythm, the profile says where. With no rhythm, or
// with a profile that is another package's, alerts.json does. That file exists once `reconcile alerts` has been run.

func alertsStore(dir workspace.Dir) safefile.Store[state.Route] {
	return safefile.Store[state.Route]{Path: dir.State("alerts.json")}
}

// AlertsOn reports whether the owner has asked for alerts whether or not they get a reminder.
func AlertsOn(dir workspace.Dir) bool { return safefile.Exists(alertsStore(dir).Path) }

// SetAlertRoute says where the owner is reached while they have no confirmed rhythm.
func SetAlertRoute(dir workspace.Dir, route state.Route) error {
	return alertsStore(dir).Save(route) // it replaces the whole file in one step, and so needs no lock
}

// AlertRoute is what SetAlertRoute stored, or nil.
func AlertRoute(dir workspace.Dir) (*state.Route, error) {
	store := alertsStore(dir)
	route, err := store.Load()
	switch {
	case err == nil && route.Channel != "":
		return &route, nil
	case err == nil && !AlertsOn(dir):
		return nil, nil
	case err == nil:
		err = fmt.Errorf("%s names no channel", store.Path)
	}
	return nil, fmt.Errorf("the owner's channel is unknown, so run `reconcile alerts CHANNEL` again: %w", err)
}

// RouteWith is where the owner is reached if p is their profile, or nil.
func RouteWith(dir workspace.Dir, p Profile) (*state.Route, error) {
	if p.Confirmed() {
		return &p.Route, nil
	}
	return AlertRoute(dir)
}

// CurrentRoute is where the owner may be sent messages, or nil if they have chosen no channel. If the profile is
// broken, it returns that error together with the last route that is known.
func CurrentRoute(dir workspace.Dir) (*state.Route, error) {
	p, err := LoadProfile(dir)
	if err == nil || errors.Is(err, ErrForeign) {
		return RouteWith(dir, p)
	}
	forAlerts, _ := AlertRoute(dir) // one error is enough
	return cmp.Or(state.LastRoute(dir), forAlerts), err
}

// KnownRoute is the owner's last known route, or nil. Unlike CurrentRoute, it outlasts `remind setup disable`, because
// the owner still sleeps at the same hours.
func KnownRoute(dir workspace.Dir) *state.Route {
	if current, _ := CurrentRoute(dir); current != nil {
		return current
	}
	if p, err := LoadProfile(dir); err == nil && p.Zone != "" && p.Quiet != "" {
		return &p.Route
	}
	return state.LastRoute(dir)
}

// IsQuiet reports whether the owner is known not to want messages now.
func IsQuiet(dir workspace.Dir, now time.Time) bool {
	route := KnownRoute(dir)
	return route != nil && route.IsQuiet(now)
}

// Language is the owner's, or English if the profile does not say.
func Language(dir workspace.Dir) language.Language {
	p, _ := LoadProfile(dir) // the heartbeat reports a profile that cannot be read
	l, _ := language.Parse(p.Language)
	return l
}

// HasChannel reports whether the owner has a channel on which they may be sent messages.
func HasChannel(dir workspace.Dir) bool {
	route, _ := CurrentRoute(dir) // with a broken profile, that of the last apply serves
	return route != nil
}
