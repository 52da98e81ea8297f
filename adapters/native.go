package adapters

import "reflect"

// Native holds the settings that only an agent's own scheduler has. Any other host refuses a job that uses them.
type Native struct {
	// Inherit leaves the PATH, the folder and the time limit to the host, where the job does not give them.
	Inherit bool
}

// IsZero reports whether none is used.
func (n Native) IsZero() bool { return reflect.ValueOf(n).IsZero() }
