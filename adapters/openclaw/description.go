package openclaw

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"keeptime/adapters"
)

// The last line of a job's description records its workspace, and what else the gateway has no field for. Any lines
// before it are the job's own description.
const (
	descriptionPrefix = "Managed by Keeptime from "
	notesPrefix       = ", with "
)

// notes are what a description records.
type notes struct {
	Alert   adapters.Delivery   `json:"alert,omitzero"` // a supervised command has its alert in exec's arguments instead
	Others  []adapters.Delivery `json:"alert_others,omitempty"`
	NoAlert bool                `json:"no_alert,omitzero"`
	After   int                 `json:"alert_after,omitzero"`
	Zone    string              `json:"zone,omitzero"` // of a schedule that has none on the gateway
	Inherit bool                `json:"inherit,omitzero"`
	Tools   bool                `json:"tools,omitzero"` // the tools are declared, so a change to them is drift

	workspace, description string // these two stand in front of the JSON
}

// description returns a job's description on the gateway. The path is quoted so that it reads back exactly.
func description(job adapters.Job) string {
	described := descriptionPrefix + strconv.Quote(job.Workspace)
	if job.Description != "" {
		described = job.Description + "\n" + described
	}
	noted := notes{Inherit: job.Native.Inherit, Tools: job.Native.Tools != nil}
	if !usesExec(job) {
		noted.Alert, noted.NoAlert, noted.After, noted.Others = job.Alert, job.NoAlert, job.AlertAfter, job.AlertOthers
	}
	if timing, _ := scheduleOf(job); timing.Kind != cronSchedule {
		noted.Zone = job.Zone
	}
	if reflect.ValueOf(noted).IsZero() {
		return described
	}
	encoded, _ := json.Marshal(noted) // strings and numbers cannot fail
	return described + notesPrefix + string(encoded)
}

// readDescription is the inverse of description. What was edited beyond reading is left empty.
func readDescription(described string) (noted notes) {
	lastLine := strings.LastIndex(described, "\n") + 1
	rest, ours := strings.CutPrefix(described[lastLine:], descriptionPrefix)
	quoted, err := strconv.QuotedPrefix(rest)
	if !ours || err != nil {
		return notes{}
	}
	_ = json.Unmarshal([]byte(strings.TrimPrefix(rest, quoted+notesPrefix)), &noted)
	noted.description = strings.TrimSuffix(described[:lastLine], "\n")
	noted.workspace, _ = strconv.Unquote(quoted)
	return noted
}
