package wire

import (
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// RequestSource is where further requests come from. It works while keeptime.yaml is half edited.
func RequestSource(dir workspace.Dir) owner.Source {
	return owner.FindSource(dir, ValidConfig(dir))
}

// ValidConfig is nil while keeptime.yaml is not valid.
func ValidConfig(dir workspace.Dir) *config.Config {
	settings, err := LoadSettings(dir)
	if err != nil {
		return nil
	}
	return settings.Config
}
