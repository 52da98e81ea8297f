package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/status"
)

// summarized are the keys that `status NAME` shows for every job, in words of its own. Any other key gets a row and a
// JSON field from config.Fields, if the job uses it.
var summarized = []string{
	"after", "timezone", "prompt", "event", "script", "dir", "catch_up", "deliver.channel", "deliver.to", "deliver.account",
	"alert.channel", "alert.to", "alert.account", "alert_after", "retries", "retry_wait", "ping_url", "ping_url_file",
}

// otherSettings returns those other keys. What a host does not store comes from keeptime.yaml.
func otherSettings(job status.Job) []config.Setting {
	shown := job.Declared
	shown.Job = job.Job
	shown.Description, shown.Jitter = job.Declared.Description, job.Declared.Jitter
	return slices.DeleteFunc(shown.Settings(), func(s config.Setting) bool { return slices.Contains(summarized, s.Key) })
}

func otherRows(job status.Job) (rows [][]string) {
	env := shownVariables(job.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		rows = append(rows, []string{"Variable:", name + "=" + env[name]})
	}
	for _, setting := range otherSettings(job) {
		rows = append(rows, []string{setting.Label + ":", text.Shorten(onOneLine(setting.Text), 200)})
	}
	return rows
}

// jobInFull is the JSON of one job in `status NAME`.
type jobInFull struct {
	jobData
	jobDetails
	others []config.Setting
}

// MarshalJSON adds the other settings to the fields of the two structs.
func (j jobInFull) MarshalJSON() ([]byte, error) {
	type fixedFields jobInFull // without this method
	object, err := json.Marshal(fixedFields(j))
	for _, setting := range j.others {
		if err == nil && setting.JSON != nil {
			var value []byte
			value, err = json.Marshal(setting.JSON)
			object = fmt.Appendf(object[:len(object)-1], ",%q:%s}", setting.JSONName, value)
		}
	}
	return object, err
}

// shownVariables leaves out those that every job has, and hides the values that look secret.
func shownVariables(env map[string]string) map[string]string {
	shown := map[string]string{}
	for name, value := range env {
		switch {
		case name == "PATH" || strings.HasPrefix(name, "KEEPTIME_"):
		case secret.Likely(name, value):
			shown[name] = secret.Hidden
		default:
			shown[name] = value
		}
	}
	return shown
}

func timeLimit(job adapters.Job) string {
	if job.Timeout == 0 && !job.Unlimited {
		return "the host's"
	}
	return durationOrNone(job.Timeout)
}
