package owner

import (
	"errors"
	"time"

	"keeptime/internal/language"
	"keeptime/internal/workspace"
)

// CurrentRoute is where the owner may be sent messages, or nil if they have not confirmed one. If the profile is
// broken, it returns that error together with the route of the last apply.
func CurrentRoute(dir workspace.Dir) (*workspace.Route, error) {
	p, err := LoadProfile(dir)
	switch {
	case errors.Is(err, ErrForeign):
		return nil, nil
	case err != nil:
		return dir.LastRoute(), err
	case !p.Confirmed():
		return nil, nil
	}
	return &p.Route, nil
}

// KnownRoute is the owner's last known route, or nil. Unlike CurrentRoute, it outlasts `remind setup disable`, because
// the owner still sleeps at the same hours.
func KnownRoute(dir workspace.Dir) *workspace.Route {
	if p, err := LoadProfile(dir); err == nil && p.Zone != "" && p.Quiet != "" {
		return &p.Route
	}
	return dir.LastRoute()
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
