// Package config reads the whole of keeptime.yaml, by asking each part of Keeptime to read its own section.
package config

import (
	"errors"

	"keeptime/internal/delivery/sender"
	"keeptime/internal/heartbeat"
	"keeptime/internal/hosts"
	"keeptime/internal/obligation"
	"keeptime/internal/pulse"
	"keeptime/internal/remind"
	"keeptime/internal/workspace"
)

// Config is a valid keeptime.yaml.
type Config struct {
	*workspace.Config
	Place       workspace.Place
	Channels    sender.Channels
	Heartbeat   heartbeat.Settings
	Remind      remind.Settings
	Obligations obligation.Settings
	Pulse       pulse.Settings
}

// Load reads keeptime.yaml. Its error lists every problem in the file.
func Load(dir workspace.Dir) (*Config, error) {
	file, err := dir.Open()
	if err != nil {
		return nil, err
	}
	config := read(file)
	file.RejectUnknownKeys()
	if err := file.Err(); err != nil {
		return nil, err
	}
	return config, nil
}

// LoadOptional is Load for the programs that need no workspace. Without keeptime.yaml, everything has its default.
func LoadOptional(dir workspace.Dir) (*Config, error) {
	config, err := Load(dir)
	if errors.Is(err, workspace.ErrMissing) {
		return Defaults(dir), nil
	}
	return config, err
}

// Defaults is what an empty keeptime.yaml would say.
func Defaults(dir workspace.Dir) *Config { return read(dir.Blank()) }

func read(file *workspace.File) *Config {
	core := file.Config()
	return &Config{
		Config:      core,
		Place:       hosts.ReadPlace(file, core.Prefix()),
		Channels:    sender.ReadChannels(file, core),
		Heartbeat:   heartbeat.ReadSettings(file),
		Remind:      remind.ReadSettings(file),
		Obligations: obligation.ReadSettings(file),
		Pulse:       pulse.ReadSettings(file),
	}
}
