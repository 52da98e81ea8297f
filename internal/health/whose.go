package health

import (
	"encoding/json"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// path is where our snapshot is kept: under the usual name, unless another package uses that. Once there is one under
// the second name it stays there, so that the two never take turns.
func path(dir workspace.Dir) string {
	usual, beside := dir.State("system-health.json"), dir.State("keeptime-health.json")
	if safefile.Exists(beside) || sharesWorkspace(dir) {
		return beside
	}
	if data, err := safefile.ReadOptional(usual, safefile.StoreLimit); err != nil || isForeign(data) {
		return beside
	}
	return usual
}

// sharesWorkspace reports whether the owner's profile is, or was, another package's. That package would read a snapshot
// under the usual name as its own, even if it has not written one yet.
func sharesWorkspace(dir workspace.Dir) bool {
	var profile struct {
		ManagedBy     string `json:"managed_by"`
		TakenOverFrom string `json:"taken_over_from"`
	}
	data, _ := safefile.Read(dir.State("managed-scheduling.json"), safefile.StoreLimit)
	_ = json.Unmarshal(data, &profile) // a broken profile names nobody
	return profile.TakenOverFrom != "" || profile.ManagedBy != "" && !strings.EqualFold(profile.ManagedBy, "keeptime")
}

var (
	ourKeys = []string{"version", "checked_at", "stale_after", "overall_status", "checks", "name", "status", "reason", "remedy"}
	jsonKey = text.Pattern(`"([^"\\]+)"\s*:`)
)

// isForeign tells another package's snapshot from ours. It goes by the keys, since they can be found in a damaged file
// too. A file with no key at all is of no use to anyone, and counts as ours.
func isForeign(data []byte) bool {
	content, _, err := text.Decode(data)
	if err != nil {
		content = string(data)
	}
	var keys []string
	for _, match := range jsonKey().FindAllStringSubmatch(content, -1) {
		keys = append(keys, match[1])
	}
	// Every snapshot of ours starts with these three, whatever a later release adds.
	if len(keys) == 0 || len(keys) >= 3 && slices.Equal(keys[:3], ourKeys[:3]) {
		return false
	}
	hasOthers := slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(ourKeys, key) })
	isWhole := json.Valid([]byte(content))
	switch {
	case hasOthers:
		return true
	case slices.Contains(keys, "stale_after"):
		return false
	case isWhole: // common words alone do not make it ours
		return !slices.Equal(keys, ourKeys[:1])
	}
	return keys[0] != "version"
}
