// Package owner holds what is known of the owner and what is owed to them: the confirmed profile, open requests
// and waiting notices.
package owner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

const manager = "keeptime"

// SetupStatus is how far the owner has got in choosing a rhythm.
type SetupStatus string

// The states of the setup. Only Configured permits the reminder.
const (
	NeedsQuestion SetupStatus = "needs-owner-question"
	AwaitingOwner SetupStatus = "awaiting-owner"
	Deferred      SetupStatus = "deferred"
	Configured    SetupStatus = "configured"
	Disabled      SetupStatus = "disabled"
)

// ErrForeign marks a profile that another package manages.
var ErrForeign = errors.New("Keeptime leaves it alone")

// Profile is the object owner_reminder in managed-scheduling.json, as text.
type Profile struct {
	Status               SetupStatus `json:"setup_status"`
	Configured           bool        `json:"configured"`
	RequiresConfirmation bool        `json:"requires_owner_confirmation"`
	Key                  string      `json:"declaration_key"`
	Cadence              string      `json:"cadence"`
	Cron                 string      `json:"cron"`
	Zone                 string      `json:"timezone"`
	Channel              string      `json:"channel"`
	To                   string      `json:"delivery_target,omitempty"`
	Account              string      `json:"account_id"`
	Quiet                string      `json:"quiet_window"`
	Language             string      `json:"language"`
	Ref                  string      `json:"confirmation_ref"`
	ConfirmedAt          string      `json:"confirmed_at"`

	// Blocked is what the host lacks to install or deliver the reminder.
	Blocked string `json:"blocked,omitempty"`
}

type textField struct {
	key   string
	value *string
}

func (p *Profile) textFields() []textField {
	return []textField{
		{"declaration_key", &p.Key}, {"cadence", &p.Cadence}, {"cron", &p.Cron}, {"timezone", &p.Zone}, {"channel", &p.Channel},
		{"delivery_target", &p.To}, {"account_id", &p.Account}, {"quiet_window", &p.Quiet}, {"language", &p.Language},
		{"confirmation_ref", &p.Ref}, {"confirmed_at", &p.ConfirmedAt},
	}
}

// SetStatus keeps the two flags in step with the status.
func (p *Profile) SetStatus(status SetupStatus) {
	p.Status, p.Configured, p.RequiresConfirmation = status, status == Configured, status != Configured
}

// Confirmed reports whether the profile permits the reminder.
func (p Profile) Confirmed() bool {
	return p.Status == Configured && p.Configured && !p.RequiresConfirmation
}

// Route is where a confirmed owner is reached.
func (p Profile) Route() workspace.Route {
	return workspace.Route{Channel: p.Channel, To: p.To, Account: p.Account, Zone: p.Zone, Quiet: p.Quiet}
}

// Judge holds the profile to what a confirmed one needs, and gives its values their usual spelling. It is the one
// judge, whether the values come from `confirm` or from an agent's editor.
func (p *Profile) Judge(fail func(key string, err error)) {
	var cron schedule.Cron
	var window schedule.Window
	respell := map[string]func(string) (string, error){
		"cron": func(s string) (_ string, err error) { cron, err = schedule.ParseCron(s); return cron.String(), err },
		"quiet_window": func(s string) (_ string, err error) {
			window, err = schedule.ParseWindow(s)
			return window.String(), err
		},
		"timezone": func(s string) (string, error) { zone, err := schedule.LoadZone(s); return zone.String(), err },
		"channel":  func(s string) (string, error) { return workspace.ParseName(strings.ToLower(s)) },
		"cadence": func(s string) (string, error) {
			if p.Rhythm().Cadence == Custom { // any words may describe it
				return s, nil
			}
			cadence, err := text.Choose(s, Daily, Weekdays, Weekly, Custom)
			return string(cadence), err
		},
		"confirmed_at": func(s string) (string, error) { _, err := schedule.ParseTime(s, time.UTC); return s, err },
	}
	for _, field := range p.textFields() {
		switch value := *field.value; {
		case value == "" && field.key != "account_id":
			fail(field.key, errors.New("is missing"))
		case len(value) > 500 || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' }):
			fail(field.key, errors.New("must be one short line"))
		case respell[field.key] != nil:
			if spelled, err := respell[field.key](value); err != nil {
				fail(field.key, err)
			} else {
				*field.value = spelled
			}
		}
	}
	if cron.String() != "" && window.Covers(cron) {
		fail("quiet_window", fmt.Errorf("the reminder would always fall in the quiet window %s; change one or the other", window))
	}
}

func profilePath(dir workspace.Dir) string { return dir.State("managed-scheduling.json") }

// LoadProfile reads and judges the profile. A missing file is one whose question has not been asked.
func LoadProfile(dir workspace.Dir) (Profile, error) {
	data, err := safefile.ReadOptional(profilePath(dir), safefile.StoreLimit)
	if err != nil {
		return Profile{}, err
	}
	_, reminder, p, err := parseProfile(dir, data)
	if err == nil && !reminder.IsMapping() {
		if dir.LastApply().Owner != nil {
			err = fmt.Errorf("%s no longer holds the owner_reminder that was confirmed; restore it, or run `remind setup confirm` or `disable`", profilePath(dir))
		}
	}
	if err == nil && p.Confirmed() {
		p.Judge(func(key string, err error) { reminder.Get(key).Failf("%v", err) })
		err = reminder.Err()
	}
	if err != nil {
		return Profile{}, err
	}
	return p, nil
}

func parseProfile(dir workspace.Dir, data []byte) (file *yamlfile.File, reminder yamlfile.Mapping, p Profile, err error) {
	if data == nil {
		data = fmt.Appendf(nil, `{"version": %d, "managed_by": %q}`, safefile.Version, manager)
	}
	if file, err = yamlfile.ParseJSON(profilePath(dir), data); err != nil {
		return nil, reminder, p, err
	}
	root := file.Root().Mapping()
	if other := root.Get("managed_by").Text(); other != "" && !strings.EqualFold(other, manager) {
		return nil, reminder, p, fmt.Errorf("%s is managed by %q, so %w", file.Name, other, ErrForeign)
	}
	if err := safefile.CheckVersion(root.Get("version").Int(safefile.Version)); err != nil {
		return nil, reminder, p, fmt.Errorf("%s: %w", file.Name, err)
	}
	reminder = root.Get("owner_reminder").Mapping()
	if !root.IsMapping() || reminder.Get("setup_status").Missing() && (reminder.IsMapping() || root.Has("owner_reminder")) {
		reminder.Failf("needs a setup_status")
	}
	p.SetStatus(yamlfile.Choose(reminder.Get("setup_status"), NeedsQuestion, NeedsQuestion, AwaitingOwner, Deferred, Configured, Disabled))
	p.Configured = reminder.Get("configured").Bool(p.Configured)
	p.RequiresConfirmation = reminder.Get("requires_owner_confirmation").Bool(p.RequiresConfirmation)
	for _, field := range p.textFields() {
		if v := reminder.Get(field.key); field.key == "quiet_window" && v.IsMapping() {
			*field.value = v.Mapping().Get("start").Text() + "-" + v.Mapping().Get("end").Text()
		} else {
			*field.value = v.Text()
		}
	}
	p.Blocked = root.Get("scheduling").Mapping().Get("missing_capability").Text()
	return file, reminder, p, root.Err()
}

// CurrentRoute is where the owner is reached now, or nil. While the profile is broken it comes with that error,
// and is the route of the last apply.
func CurrentRoute(dir workspace.Dir) (*workspace.Route, error) {
	p, err := LoadProfile(dir)
	switch {
	case errors.Is(err, ErrForeign):
		return nil, nil
	case err != nil:
		return dir.LastApply().Owner, err
	case !p.Confirmed():
		return nil, nil
	}
	return new(p.Route()), nil
}

// KnownRoute is the owner's route as last heard of, even if the reminder has since been ended, or nil.
func KnownRoute(dir workspace.Dir) *workspace.Route {
	if p, err := LoadProfile(dir); err == nil && p.Zone != "" && p.Quiet != "" {
		return new(p.Route())
	}
	return dir.LastApply().Owner
}

// IsQuiet reports whether the owner is known not to want messages now.
func IsQuiet(dir workspace.Dir, now time.Time) bool {
	route := KnownRoute(dir)
	return route != nil && route.IsQuiet(now)
}

// Cadence is the shape of a schedule.
type Cadence string

// The cadences. Custom is any other cron expression.
const (
	Daily    Cadence = "daily"
	Weekdays Cadence = "weekdays"
	Weekly   Cadence = "weekly"
	Custom   Cadence = "custom"
)

// Rhythm is a schedule in the owner's terms.
type Rhythm struct {
	Cadence Cadence
	Day     time.Weekday // if Weekly
	At      schedule.TimeOfDay
}

// Rhythm reads the cron expression, which is what counts: the cadence field only describes it.
func (p Profile) Rhythm() Rhythm {
	cron, err := schedule.ParseCron(p.Cron)
	if err != nil || len(cron.Times()) != 1 {
		return Rhythm{Cadence: Custom}
	}
	switch days, at := cron.Weekdays(), cron.Times()[0]; {
	case len(days) == 7:
		return Rhythm{Cadence: Daily, At: at}
	case len(days) == 1:
		return Rhythm{Cadence: Weekly, Day: days[0], At: at}
	case slices.Equal(days, []time.Weekday{1, 2, 3, 4, 5}):
		return Rhythm{Cadence: Weekdays, At: at}
	}
	return Rhythm{Cadence: Custom}
}

// Cron is the expression for any cadence but Custom.
func (r Rhythm) Cron() string {
	days := map[Cadence]string{Daily: "*", Weekdays: "1-5", Weekly: fmt.Sprint(int(r.Day))}[r.Cadence]
	return fmt.Sprintf("%d %d * * %s", r.At%60, r.At/60, days)
}
