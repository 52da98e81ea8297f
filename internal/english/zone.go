package english

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

var (
	// zoneWords name a region, and not an offset, because people say EST all year.
	zoneWords = table[string]{
		{"utc gmt zulu", "UTC"}, {"et est edt eastern", "America/New_York"}, {"ct cst cdt central", "America/Chicago"},
		{"mt mst mdt mountain", "America/Denver"}, {"pt pst pdt pacific", "America/Los_Angeles"}, {"akst akdt", "America/Anchorage"},
		{"hst", "Pacific/Honolulu"}, {"bst", "Europe/London"}, {"cet cest", "Europe/Berlin"}, {"eet eest", "Europe/Athens"}, {"msk", "Europe/Moscow"},
		{"ist", "Asia/Kolkata"}, {"sgt", "Asia/Singapore"}, {"hkt", "Asia/Hong_Kong"}, {"jst", "Asia/Tokyo"}, {"kst", "Asia/Seoul"}, {"brt", "America/Sao_Paulo"},
		{"aest aedt aet", "Australia/Sydney"}, {"awst", "Australia/Perth"}, {"nzst nzdt nzt", "Pacific/Auckland"}, {"sast", "Africa/Johannesburg"},
	}
	// places are those that the zone database has no name for. "_" stands for a space.
	places = table[string]{
		{"ny nyc boston miami atlanta dc east_coast us_eastern", "America/New_York"}, {"texas austin dallas houston us_central", "America/Chicago"},
		{"la sf california seattle san_francisco west_coast us_pacific", "America/Los_Angeles"}, {"uk british", "Europe/London"},
		{"germany german munich frankfurt central_european", "Europe/Berlin"}, {"france french", "Europe/Paris"}, {"china beijing", "Asia/Shanghai"},
		{"india indian delhi mumbai bangalore bengaluru", "Asia/Kolkata"}, {"korea", "Asia/Seoul"},
	}
	zoneOffset = text.Pattern(`^(?:utc|gmt)([+-])(\d\d?)(?::?(\d\d))?$|^([+-])(\d\d):?(\d\d)$`)
)

// readZone reads "EST", "Tokyo time", "Europe/Berlin" or "UTC+2", once there is a time for it to apply to.
func (r *reader) readZone() bool {
	if r.zone != nil || len(r.clocks)+len(r.dayParts)+len(r.window) == 0 {
		return false
	}
	r.take("in")
	if r.take("my time", "local time", "our time") {
		r.zone = r.Now.Location()
		return true
	}
	for n := min(3, len(r.words)-1); n > 0; n-- {
		name := strings.Join(r.words[:n], "_")
		if _, isAbbreviation := zoneWords.find(name); isAbbreviation || r.words[n] != "time" {
			continue
		}
		if known, ok := places.find(name); ok {
			name = known
		}
		r.zone = r.Zone(name)
		if r.zone != nil {
			return r.skip(n + 1)
		}
	}
	word := r.peek(0)
	ownName, _ := r.Now.Zone()
	region, isRegion := zoneWords.find(word)
	switch match := zoneOffset().FindStringSubmatch(word); {
	case match != nil:
		r.zone = r.offsetZone(match[1]+match[4], whole(match[2]+match[5]), whole(match[3]+match[6]))
	case word == strings.ToLower(ownName) && word != "gmt": // IST is also Irish, and CST also Chinese
		r.zone = r.Now.Location()
	case isRegion:
		r.zone = r.Zone(region)
	case strings.Contains(word, "/"):
		r.zone = r.Zone(word)
	}
	if r.zone == nil {
		return false
	}
	r.skip(1)
	r.take("standard time", "daylight time", "time")
	return true
}

// offsetZone returns a zone with no name if the offset is not whole hours.
func (r *reader) offsetZone(sign string, hours, minutes int) *time.Location {
	if sign == "-" {
		hours, minutes = -hours, -minutes
	}
	if minutes == 0 {
		return r.Zone(fmt.Sprintf("Etc/GMT%+d", -hours)) // these names have the opposite sign
	}
	return time.FixedZone("", (hours*hour+minutes)*60)
}
