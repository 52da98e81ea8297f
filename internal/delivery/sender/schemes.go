package sender

import (
	"maps"
	"slices"
)

// Schemes returns the URL schemes of the services, by the alphabet.
func Schemes() []string { return slices.Sorted(maps.Keys(services())) }
