// Package hosts holds the one list of schedulers. It reads their settings, and opens them.
package hosts

import (
	"fmt"

	"keeptime/adapters"
	"keeptime/adapters/crontab"
	"keeptime/adapters/kubernetes"
	"keeptime/adapters/openclaw"
	"keeptime/adapters/systemd"
	"keeptime/internal/base/text"
)

// kinds are all the schedulers. The first is the default.
var kinds = []adapters.Kind{
	crontab.Kind(),
	openclaw.Kind(),
	systemd.Kind(),
	kubernetes.Kind(),
}

// Kinds returns all the schedulers.
func Kinds() []adapters.Kind { return kinds }

// Names returns the values that `host:` can take.
func Names() []string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return names
}

// UnknownError names a host that is not on the list, and that a later release may have recorded.
type UnknownError struct{ Name string }

func (e UnknownError) Error() string {
	return fmt.Sprintf("this release of Keeptime does not know the host %q; upgrade it", text.Shorten(e.Name, 60))
}

// Find returns the scheduler with this name, or an UnknownError.
func Find(name string) (adapters.Kind, error) {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind, nil
		}
	}
	return adapters.Kind{}, UnknownError{name}
}

// Detect chooses the scheduler for a new workspace on this machine. A crontab file, if one was named, decides.
func Detect(crontabFile string) adapters.Kind {
	if crontabFile != "" {
		return crontab.Kind()
	}
	for _, kind := range kinds {
		if kind.Detect != nil && kind.Detect() {
			return kind
		}
	}
	return kinds[0]
}
