package owner

import "keeptime/internal/workspace"

// HasChannel reports whether the owner has a channel on which they may be sent messages.
func HasChannel(dir workspace.Dir) bool {
	route, _ := CurrentRoute(dir) // with a broken profile, that of the last apply serves
	return route != nil
}
