package config

import "github.com/thlib/go-timezone-local/tzlocal"

// SystemZone is LocalZone without regard to TZ. Windows has its own names for zones, which tzlocal translates with the
// table that Unicode publishes.
func SystemZone() string {
	name, err := tzlocal.LocalTZ()
	if err != nil {
		return ""
	}
	return zoneName(name)
}
