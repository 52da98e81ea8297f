package adapters

import (
	"maps"
	"slices"
	"strings"
)

// Container holds the settings of a job that runs in a container. Such a job is a blocker on a host whose Kind does not
// have Containers.
type Container struct {
	Image          string
	ServiceAccount string
	Secrets        []string // the names of secrets, whose entries become variables
	// Requests and Limits are amounts by resource, such as "500m" for "cpu".
	Requests, Limits map[string]string
}

// ContainerSetting is one field of Container as text.
type ContainerSetting struct {
	Key   string // in keeptime.yaml
	Value string // "" if it is not used
}

// Settings returns every setting, used or not, and always in the same order.
func (c Container) Settings() [5]ContainerSetting {
	return [...]ContainerSetting{
		{"image", c.Image},
		{"service_account", c.ServiceAccount},
		{"secrets", strings.Join(c.Secrets, ", ")},
		{"resources.requests", amounts(c.Requests)},
		{"resources.limits", amounts(c.Limits)},
	}
}

// Keys names the settings that are used.
func (c Container) Keys() []string {
	var keys []string
	for _, setting := range c.Settings() {
		if setting.Value != "" {
			keys = append(keys, setting.Key)
		}
	}
	return keys
}

func amounts(byResource map[string]string) string {
	if len(byResource) == 0 {
		return ""
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(byResource)) {
		pairs = append(pairs, name+"="+byResource[name])
	}
	return strings.Join(pairs, ", ")
}
