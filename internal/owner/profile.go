// Package owner holds what is known about the owner, the person whom the agent works for: the profile that says when
// and where to remind them, the contract that repeats it for people, and the requests that wait for their answer.
package owner

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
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

// Profile is the object owner_reminder in managed-scheduling.json. Its values are as written, until Validate has
// checked them.
type Profile struct {
	Status               SetupStatus
	Configured           bool
	RequiresConfirmation bool
	Key                  string
	Cadence              string
	Cron                 string
	state.Route
	Language    string
	Ref         string
	ConfirmedAt string

	// Blocked is what the host lacks to install or deliver the reminder.
	Blocked string
}

// MarshalJSON gives the profile under the keys that it has in its file.
func (p Profile) MarshalJSON() ([]byte, error) {
	object := map[string]any{"setup_status": p.Status, "configured": p.Configured, "requires_owner_confirmation": p.RequiresConfirmation}
	for _, field := range p.textFields() {
		object[field.key] = *field.value
	}
	if p.To == "" {
		delete(object, "delivery_target")
	}
	if p.Blocked != "" {
		object["blocked"] = p.Blocked
	}
	return json.Marshal(object)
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

// Validate calls fail for each value that a confirmed profile cannot have, and gives the others their usual spelling.
// Values from `remind setup confirm` and from a hand-edited file both pass through here.
func (p *Profile) Validate(fail func(key string, err error)) {
	var cron schedule.Cron
	var window schedule.Window
	respell := map[string]func(string) (string, error){
		"cron": func(s string) (_ string, err error) { cron, err = schedule.ParseFields(s); return cron.String(), err },
		"quiet_window": func(s string) (_ string, err error) {
			window, err = english.ParseWindow(s)
			return window.String(), err
		},
		"timezone": func(s string) (string, error) { zone, err := schedule.LoadZone(s); return zone.String(), err },
		"channel":  func(s string) (string, error) { return config.ParseName(strings.ToLower(s)) },
		"cadence": func(s string) (string, error) {
			if !p.Rhythm().fitsOneWord() { // any words may describe it
				return s, nil
			}
			cadence, err := text.Choose(s, Daily, Weekdays, Weekly, Custom)
			return string(cadence), err
		},
		"confirmed_at": func(s string) (string, error) { _, err := english.ParseTime(s, time.UTC); return s, err },
	}
	for _, field := range p.textFields() {
		switch value := *field.value; {
		case value == "" && field.value != &p.Account && field.value != &p.To: // not every channel needs those
			fail(field.key, errors.New("is missing"))
		case !IsShortLine(value):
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

// validateIn is Validate with errors that point at the lines of the profile's file.
func (p *Profile) validateIn(reminder yamlfile.Mapping) error {
	p.Validate(func(key string, err error) { reminder.Get(key).Failf("%v", err) })
	return reminder.Err()
}

// IsShortLine reports whether a value is fit to be stored in the profile.
func IsShortLine(value string) bool {
	return len(value) <= 500 && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' })
}

func profilePath(dir workspace.Dir) string { return dir.State("managed-scheduling.json") }

// LoadProfile reads and validates the profile. A missing file means that the owner has not been asked yet,
// unless something shows that they have: then the error is ErrLost.
func LoadProfile(dir workspace.Dir) (Profile, error) {
	data, err := safefile.ReadOptional(profilePath(dir), safefile.StoreLimit)
	if err != nil {
		return Profile{}, err
	}
	_, reminder, p, err := parseProfile(dir, data)
	if err == nil && !reminder.IsMapping() {
		err = checkMissing(dir)
	}
	// A host has started this process as the reminder, so one is installed.
	if err == nil && IsReminder(os.Getenv(workspace.EnvJob)) && Unanswered(dir, p) {
		err = LostReminder(dir)
	}
	if err == nil && p.Confirmed() {
		err = p.validateIn(reminder)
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
	file, err = yamlfile.ParseJSON(profilePath(dir), data)
	if err != nil {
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
