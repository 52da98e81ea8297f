package health

import (
	"encoding/json"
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

var jsonKey = text.Pattern(`"([^"\\]+)"\s*:`)

// isForeign tells another package's snapshot from ours. Every snapshot of ours starts with the same three keys, and one
// that was cut short starts with as many of them as it has.
func isForeign(data []byte) bool {
	ourKeys := []string{"version", "checked_at", "stale_after"}
	if decoded, _, err := text.Decode(data); err == nil {
		data = []byte(decoded)
	}
	for i, match := range jsonKey().FindAllSubmatch(data, len(ourKeys)) {
		if string(match[1]) != ourKeys[i] {
			return true
		}
	}
	return false
}
