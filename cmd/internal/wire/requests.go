package wire

import (
	"keeptime/cmd/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// RequestSource is where further requests come from. It works while keeptime.yaml is half edited.
func RequestSource(dir workspace.Dir) owner.Source {
	settings, err := config.Load(dir)
	if err != nil {
		return owner.FindSource(dir, nil)
	}
	return owner.FindSource(dir, settings.Config)
}
