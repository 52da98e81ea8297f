package config

import (
	"slices"
	"strings"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// alternatives are keys of which a job has at most one. A job that sets one takes none of them from the defaults.
var alternatives = [][]string{actionKeys, {"cron", "every", "from", "at"}, {"ping_url", "ping_url_file"}}

// withDefaults adds the defaults that a job does not set itself. It leaves out those that cannot apply to this sort of
// job, so that one `defaults:` can serve commands, agent turns and the heartbeat.
func withDefaults(job, defaults yamlfile.Mapping) yamlfile.Mapping {
	skip := make([]string, 0, 64)
	for _, keys := range alternatives {
		if slices.ContainsFunc(keys, job.Has) {
			skip = append(skip, keys...)
		}
	}
	merged := job.WithFallback(defaults, skip...)
	skip = append(skip, misfitDefaults(merged)...)
	if merged.Get("prompt").Missing() {
		skip = append(skip, "model")
	} else {
		skip = append(skip, commandKeys...)
	}
	if strings.EqualFold(merged.Get("run").Apart().Text(), string(workspace.Heartbeat)) {
		skip = append(skip, "deliver")
	}
	return job.WithFallback(defaults, skip...)
}
