package wire

import (
	"errors"

	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/heartbeat"
	"keeptime/internal/hosts"
	"keeptime/internal/obligation"
	"keeptime/internal/pulse"
	"keeptime/internal/remind"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Settings is the whole of a valid keeptime.yaml. Each part of Keeptime reads its own section.
type Settings struct {
	*config.Config
	Place       state.Place
	Channels    sender.Channels
	Heartbeat   heartbeat.Settings
	Remind      remind.Settings
	Obligations obligation.Settings
	Pulse       pulse.Settings
}

// LoadSettings reads keeptime.yaml. Its error lists every problem in the file.
func LoadSettings(dir workspace.Dir) (*Settings, error) {
	file, err := config.Open(dir)
	if err != nil {
		return nil, err
	}
	cfg := readSettings(file)
	file.RejectUnknownKeys()
	if err := file.Err(); err != nil {
		return nil, err
	}
	return cfg, nil
}

// LoadOptionalSettings is LoadSettings for the programs that need no workspace. Without keeptime.yaml, everything has its default.
func LoadOptionalSettings(dir workspace.Dir) (*Settings, error) {
	cfg, err := LoadSettings(dir)
	if errors.Is(err, workspace.ErrMissing) {
		return DefaultSettings(dir), nil
	}
	return cfg, err
}

// DefaultSettings is what an empty keeptime.yaml would say.
func DefaultSettings(dir workspace.Dir) *Settings { return readSettings(config.Blank(dir)) }

func readSettings(file *config.File) *Settings {
	core := file.Config()
	return &Settings{
		Config:      core,
		Place:       hosts.ReadPlace(file, core.Prefix()),
		Channels:    sender.ReadChannels(file, core),
		Heartbeat:   heartbeat.ReadSettings(file),
		Remind:      remind.ReadSettings(file),
		Obligations: obligation.ReadSettings(file),
		Pulse:       pulse.ReadSettings(file),
	}
}
