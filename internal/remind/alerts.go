package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/setup"
	"keeptime/internal/state"
)

// Reopen reads keeptime.yaml again.
type Reopen func() (*reconcile.Reconciler, error)

type alertsData struct {
	Channel string `json:"channel"`
	Quiet   string `json:"quiet_window"`
}

// Alerts sends a test message, and makes its destination the owner's if it is accepted. The destination's Channel may be
// a URL, which is then declared as a channel.
func (s Setup) Alerts(ctx context.Context, to adapters.Delivery, reopen Reopen) (cli.Result, error) {
	route, address, err := s.chooseRoute(ctx, to)
	if err != nil {
		return cli.Result{}, unchanged(err)
	}
	result := cli.Result{Data: alertsData{route.Channel, route.Quiet}}
	if s.DryRun {
		result.Summary = fmt.Sprintf("Would send a test message on %s, and alerts there if it is accepted.", route.Channel)
		return result, nil
	}
	s.inSync, err = s.JobsInSync(ctx)
	if err != nil {
		return cli.Result{}, unchanged(err)
	}
	line := s.Sender()
	if address != nil {
		line = s.Channels.With(route.Channel, *address)
	}
	if err := line.Send(ctx, route.Delivery, owner.Language(s.Config.Dir).Say(sayAlertTest)); err != nil {
		return cli.Result{}, fmt.Errorf("the test message was not accepted, so nothing was changed: %w", err)
	}

	if address != nil {
		file, err := setup.DeclareChannel(s.Config.Dir, route.Channel, *address)
		if err != nil {
			return cli.Result{}, err
		}
		result.Details = []string{fmt.Sprintf("Declared the channel %s in keeptime.yaml. Its address is in %s.", route.Channel, file)}
	}
	if s.Reconciler, err = reopen(); err != nil {
		return result, err
	}
	movedReminder, err := s.storeRoute(ctx, route)
	if err != nil {
		return result, err
	}
	if movedReminder {
		result.Details = append(result.Details, "Your reminder goes there too.")
	}
	result.Summary = fmt.Sprintf("The test message was accepted on %s, and alerts go there.", route.Channel)
	if route.Quiet != state.NoQuietWindow {
		result.Summary += fmt.Sprintf(" They wait during your quiet window, %s, %s.", route.Quiet, route.Zone)
	}
	result.Warnings, _, err = s.apply(ctx)
	if err != nil {
		err = fmt.Errorf("the channel is stored, but the jobs could not be brought in line; fix that, then run `reconcile apply`: %w", err)
	}
	return result, err
}

// chooseRoute completes the destination, and adds the quiet window that the owner already has. It returns an address
// only if that is still to be declared.
func (s Setup) chooseRoute(ctx context.Context, to adapters.Delivery) (route state.Route, undeclared *sender.Address, err error) {
	if err := cmp.Or(refuseIfScheduled(), s.Settings.checkSender(s.Relay, "chooses where alerts go")); err != nil {
		return route, nil, err
	}
	if _, err := owner.LoadProfile(s.Config.Dir); err != nil && !errors.Is(err, owner.ErrForeign) {
		return route, nil, err // it may hold a channel that would count in place of this one
	}
	if err := s.CheckProfileLost(ctx); err != nil {
		return route, nil, err
	}
	route = s.knownRoute()
	channels, name := s.Channels, strings.TrimSpace(to.Channel)
	if sender.IsAddress(name) {
		address, err := sender.ParseAddress(name)
		if err != nil {
			return route, nil, err
		}
		name = setup.NameFor(s.Config.Dir, s.Channels, address)
		if !channels.Has(name) {
			channels, undeclared = channels.With(name, address), &address
		}
	}
	name, err = config.ParseName(strings.ToLower(name))
	if err != nil {
		return route, nil, fmt.Errorf("CHANNEL: %w", err)
	}
	route.Delivery = redirect(route.Delivery, adapters.Delivery{Channel: name, To: to.To, Account: to.Account})
	route.To = cmp.Or(route.To, s.ownerChatOn(name))

	hostHasChannels := s.Target().Gateway != nil
	switch {
	case channels.Has(name):
		_, err = channels.Open(name)
	case !hostHasChannels:
		err = fmt.Errorf("there is no channel %q; give an address such as ntfy://ntfy.sh/TOPIC, or a name under `channels:` in keeptime.yaml", name)
	}
	switch {
	case err != nil:
	case route.To == "" && channels.NeedsTo(name):
		err = fmt.Errorf("the channel %s needs --to, your address on it, such as a chat id", name)
	case !owner.IsShortLine(route.To) || !owner.IsShortLine(route.Account):
		err = errors.New("--to and --account must each be one short line")
	}
	return route, undeclared, err
}

// knownRoute is the route that the owner has or last had. Of another package's profile, only the hours count.
func (s Setup) knownRoute() state.Route {
	if known := owner.KnownRoute(s.Config.Dir); known != nil {
		return *known
	}
	if foreign := owner.LoadForeign(s.Config.Dir); foreign != nil {
		if p, err := foreign.AsOurs(s.Config); err == nil {
			return state.Route{Zone: p.Zone, Quiet: p.Quiet}
		}
	}
	return state.Route{Quiet: state.NoQuietWindow}
}

// storeRoute makes the route the owner's. A reminder that they have moves with it.
func (s Setup) storeRoute(ctx context.Context, route state.Route) (movedReminder bool, err error) {
	p, _ := owner.LoadProfile(s.Config.Dir) // chooseRoute has read it
	if p.Confirmed() && p.Delivery != route.Delivery {
		movedReminder = true
		s.Relay.From = "" // the sender has been checked, and the destination tested
		if _, err := s.confirm(ctx, Answers{Channel: route.Channel, To: route.To, Account: cmp.Or(route.Account, noAccount)}); err != nil {
			return false, err
		}
	}
	return movedReminder, owner.SetAlertRoute(s.Config.Dir, route)
}

// keepAlertsAt makes alerts that are on stay with a confirmed rhythm's route once that rhythm ends.
func (s Setup) keepAlertsAt(p owner.Profile) error {
	if !p.Confirmed() || !owner.AlertsOn(s.Config.Dir) {
		return nil
	}
	return owner.SetAlertRoute(s.Config.Dir, p.Route)
}
