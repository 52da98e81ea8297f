package schedule

import (
	"cmp"
	"time"
)

// ZoneOrUTC is the zone with this name, or UTC if the name has been edited into nonsense.
func ZoneOrUTC(name string) *time.Location {
	zone, _ := LoadZone(name)
	return cmp.Or(zone, time.UTC)
}

// ShowIn writes a time in the zone with this name. No time is "-".
func ShowIn(t time.Time, zone string) string { return cmp.Or(Show(t, ZoneOrUTC(zone)), "-") }
