package owner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// ErrUnconfirmed means that another package's profile holds no rhythm to take over.
var ErrUnconfirmed = errors.New("the owner has not confirmed a rhythm there")

// ForeignProfile is a profile that another package manages.
type ForeignProfile struct {
	Manager string
	Agent   string // the agent that it is for
	Key     string // the declaration key of that package's reminder
	// OnGateway is true if it names the OpenClaw that runs the reminder.
	OnGateway bool

	data []byte
}

// LoadForeign returns nil unless the profile names another manager.
func LoadForeign(dir workspace.Dir) *ForeignProfile {
	data, _ := safefile.Read(profilePath(dir), safefile.StoreLimit) // LoadProfile reports what cannot be read
	if _, _, _, err := parseProfile(dir, data); !errors.Is(err, ErrForeign) {
		return nil
	}
	file, _ := yamlfile.ParseJSON(profilePath(dir), data)
	root := file.Root().Mapping()
	return &ForeignProfile{
		Manager:   root.Get("managed_by").Text(),
		Agent:     root.Get("agent_id").Text(),
		Key:       root.Get("owner_reminder").Mapping().Get("declaration_key").Text(),
		OnGateway: root.Get("openclaw").Mapping().Get("launcher").Text() != "",
		data:      data,
	}
}

// AsOurs returns the profile that TakeOver would store. It fails unless that is confirmed and valid.
func (f *ForeignProfile) AsOurs(cfg *config.Config) (Profile, error) {
	p, _, err := f.convert(cfg)
	return p, err
}

// convert changes who manages the profile and the reminder's key, and keeps all else.
func (f *ForeignProfile) convert(cfg *config.Config) (Profile, []byte, error) {
	file, err := yamlfile.ParseJSON(profilePath(cfg.Dir), f.data)
	if err != nil {
		return Profile{}, nil, err
	}
	root := file.Root().Mapping()
	theirs := root.Get("owner_reminder").Mapping()
	if theirs.Get("setup_status").Missing() { // early profiles have only the flags
		if !theirs.Get("configured").Bool(false) {
			return Profile{}, nil, ErrUnconfirmed
		}
		theirs.Set("setup_status", yamlfile.String(string(Configured)))
	}
	root.Set("version", yamlfile.Int(safefile.Version))
	root.Set("managed_by", yamlfile.String(manager))
	root.Set("taken_over_from", yamlfile.String(f.Manager))
	theirs.Set("declaration_key", yamlfile.String(cfg.Prefix()+config.ReminderName))
	data, err := file.Bytes()
	if err != nil {
		return Profile{}, nil, err
	}
	_, reminder, p, err := parseProfile(cfg.Dir, data)
	if err != nil {
		return Profile{}, nil, err
	}
	if !p.Confirmed() {
		return Profile{}, nil, ErrUnconfirmed
	}
	err = p.validateIn(reminder)
	return p, data, err
}

// TakeOver makes the profile ours, and keeps the original at backup. The profile is written last, so a call that is
// cut short leaves it the other package's.
func (f *ForeignProfile) TakeOver(ctx context.Context, cfg *config.Config, backup string) error {
	p, data, err := f.convert(cfg)
	if err != nil {
		return err
	}
	unlock, err := lockProfile(ctx, cfg.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	if err := keepCopy(backup, f.data); err != nil {
		return err
	}
	if err := writeContract(cfg, p); err != nil {
		return err
	}
	return safefile.Edit(profilePath(cfg.Dir), safefile.StoreLimit, func(old []byte) ([]byte, error) {
		if !bytes.Equal(old, f.data) {
			return nil, fmt.Errorf("%s changed meanwhile; try again", profilePath(cfg.Dir))
		}
		return data, nil
	})
}

// keepCopy writes data to path. A different copy that is there already moves to a numbered name.
func keepCopy(path string, data []byte) error {
	old, err := safefile.ReadOptional(path, safefile.StoreLimit)
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	for n := 1; safefile.Exists(path); n++ {
		if err := safefile.Move(path, fmt.Sprintf("%s.%d", path, n)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return safefile.Create(path, data)
}
