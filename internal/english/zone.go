package english

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
	"keeptime/internal/schedule"
)

var (
	// zoneWords name a region, and not an offset, because people say EST all year.
	zoneWords = []grammar.Entry[string]{
		{"utc|gmt|zulu", "UTC"}, {"et|est|edt|eastern", "America/New_York"}, {"ct|cst|cdt|central", "America/Chicago"},
		{"mt|mst|mdt|mountain", "America/Denver"}, {"pt|pst|pdt|pacific", "America/Los_Angeles"}, {"akst|akdt", "America/Anchorage"},
		{"hst", "Pacific/Honolulu"}, {"bst", "Europe/London"}, {"cet|cest", "Europe/Berlin"}, {"eet|eest", "Europe/Athens"}, {"msk", "Europe/Moscow"},
		{"ist", "Asia/Kolkata"}, {"sgt", "Asia/Singapore"}, {"hkt", "Asia/Hong_Kong"}, {"jst", "Asia/Tokyo"}, {"kst", "Asia/Seoul"}, {"brt", "America/Sao_Paulo"},
		{"aest|aedt|aet", "Australia/Sydney"}, {"awst", "Australia/Perth"}, {"nzst|nzdt|nzt", "Pacific/Auckland"}, {"sast", "Africa/Johannesburg"},
	}
	// places are those that the zone database has no name for. "_" stands for a space.
	places = []grammar.Entry[string]{
		{"ny|nyc|boston|miami|atlanta|dc|east_coast|us_eastern", "America/New_York"}, {"texas|austin|dallas|houston|us_central", "America/Chicago"},
		{"la|sf|california|seattle|san_francisco|west_coast|us_pacific", "America/Los_Angeles"}, {"uk|british", "Europe/London"},
		{"germany|german|munich|frankfurt|central_european", "Europe/Berlin"}, {"france|french", "Europe/Paris"}, {"china|beijing", "Asia/Shanghai"},
		{"india|indian|delhi|mumbai|bangalore|bengaluru", "Asia/Kolkata"}, {"korea", "Asia/Seoul"},
	}
	zoneOffset = text.Pattern(`^(?:utc|gmt)([+-])(\d\d?)(?::?(\d\d))?$|^([+-])(\d\d):?(\d\d)$`)
)

// scanZone reads "EST", "Tokyo time", "Europe/Berlin" or "UTC+2", once there is a time for it to apply to.
func (r *reader) scanZone(words grammar.Words) int {
	if r.zone != nil || !r.hasTimeOfDay() && len(r.window) == 0 {
		return 0
	}
	lead := words.Len("in")
	words = words[lead:]
	r.zone = r.zoneOfWord(words.At(0).Plain)
	if r.zone != nil {
		return lead + 1 + words[1:].Len("[standard|daylight] time")
	}
	n := words.Index("time")
	if n > 0 && n <= 3 {
		r.zone = r.zoneOfPlace(strings.ReplaceAll(words[:n].Plain(), " ", "_"))
	}
	if r.zone == nil {
		return 0
	}
	return lead + n + 1
}

// zoneOfWord finds the zone of an abbreviation, an offset or an IANA name. It returns nil if there is none.
func (r *reader) zoneOfWord(word string) *time.Location {
	ownName, _ := r.now.Zone()
	region, isRegion := grammar.Find(zoneWords, word)
	switch match := zoneOffset().FindStringSubmatch(word); {
	case match != nil:
		sign := match[1] + match[4]
		hours, minutes := atoi(sign+match[2]+match[5]), atoi(sign+match[3]+match[6])
		if minutes != 0 { // only whole hours have a zone with a name
			return time.FixedZone("", (hours*hour+minutes)*60)
		}
		return schedule.ZoneOfPlace(fmt.Sprintf("Etc/GMT%+d", -hours)) // these names have the opposite sign
	case word == strings.ToLower(ownName) && word != "gmt" && word != "": // IST is also Irish, and CST also Chinese
		return r.now.Location()
	case isRegion:
		return schedule.ZoneOfPlace(region)
	case strings.Contains(word, "/"):
		return schedule.ZoneOfPlace(word)
	}
	return nil
}

// zoneOfPlace finds the zone of the words before "time".
func (r *reader) zoneOfPlace(place string) *time.Location {
	if place == "my" || place == "our" || place == "local" {
		return r.now.Location()
	}
	name, _ := grammar.Find(places, place)
	return schedule.ZoneOfPlace(cmp.Or(name, place))
}
