package schedule

import (
	_ "embed"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // containers and Windows have no zone database

	"keeptime/internal/base/text"
)

// zoneNames lists the zones of time/tzdata, which has no way to list them itself.
//
//go:embed zones.txt
var zoneNames string

var (
	zonesMu sync.Mutex
	zones   = map[string]*time.Location{}
)

// LoadZone finds an IANA zone, in any letter case.
func LoadZone(name string) (*time.Location, error) {
	zonesMu.Lock()
	defer zonesMu.Unlock()
	if zone, ok := zones[name]; ok {
		return zone, nil
	}
	wanted := strings.Join(strings.Fields(name), "_")
	for known := range strings.FieldsSeq(zoneNames) {
		if strings.EqualFold(known, wanted) {
			wanted = known
			break
		}
	}
	// Reject "", "local" and "localtime". Go accepts them, but they do not name one fixed zone.
	if local := strings.ToLower(wanted); local != "" && local != "local" && local != "localtime" {
		if zone, err := time.LoadLocation(wanted); err == nil {
			zones[name] = zone
			return zone, nil
		}
	}
	if nearest := nearestZone(wanted); nearest != "" {
		return nil, fmt.Errorf("unknown time zone %q; did you mean %q?", name, nearest)
	}
	return nil, fmt.Errorf("unknown time zone %q; use an IANA name, such as Europe/Berlin", text.Shorten(name, 60))
}

func nearestZone(name string) string {
	names := strings.Fields(zoneNames)
	cities := make([]string, len(names))
	for i, known := range names {
		cities[i] = path.Base(known)
	}
	city := text.Nearest(path.Base(name), cities)
	var inCity []string
	for i, known := range names {
		if cities[i] == city {
			inCity = append(inCity, known)
		}
	}
	if len(inCity) == 0 {
		return ""
	}
	if nearest := text.Nearest(name, inCity); nearest != "" {
		return nearest
	}
	return inCity[0]
}

// ZoneOfPlace finds a zone by its name or its city, such as new_york. It returns nil if there is none.
func ZoneOfPlace(name string) *time.Location {
	for known := range strings.FieldsSeq(zoneNames) {
		if strings.EqualFold(known, name) || strings.EqualFold(path.Base(known), name) {
			zone, _ := LoadZone(known)
			return zone
		}
	}
	return nil
}
