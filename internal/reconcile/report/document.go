package report

import (
	"cmp"
	"encoding/json"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/runlog"
)

// messageLength is how many characters of a waiting message are shown.
const messageLength = 500

// Machine is what `status --json` says beyond the jobs, so that a page can be made from it elsewhere.
type Machine struct {
	Name    string    `json:"machine"`
	Zone    string    `json:"timezone"`
	Made    time.Time `json:"made"`
	StaleAt time.Time `json:"stale_at"` // by when a newer document should have been made
	// Obligations are the active ones, as `obligations-check list --json` gives them.
	Obligations json.RawMessage `json:"obligations,omitempty"`
	// Unscheduled says why no job checks some of them.
	Unscheduled string `json:"unscheduled,omitempty"`
	// Unread says what could not be read of the obligations and the jobs' logs.
	Unread []string `json:"unread,omitempty"`
}

type jobWithPast struct {
	jobData
	Description string         `json:"description,omitempty"`
	Disabled    bool           `json:"disabled,omitempty"`
	LastFailure *adapters.Run  `json:"last_failure,omitempty"`
	History     runlog.Summary `json:"history"`
}

// messageData holds no address.
type messageData struct {
	Name   string    `json:"name"`
	Job    string    `json:"job,omitempty"`
	To     string    `json:"channel"`
	Queued time.Time `json:"queued"`
	Text   string    `json:"text"`
	Error  string    `json:"error,omitempty"`
}

// Document is Status, with all that a page shows added to its JSON.
func Document(read *status.Status, past status.Past, machine Machine) cli.Result {
	result, data := summarize(read)
	jobs := make([]jobWithPast, len(read.Jobs))
	for i, job := range read.Jobs {
		jobs[i] = jobWithPast{data.Jobs[i], job.Description, job.Disabled, past.Jobs[i].LastFailure, past.Jobs[i].Summary}
	}
	var messages []messageData
	for _, m := range read.Waiting {
		to := cmp.Or(m.Delivery, adapters.Delivery{Owner: true})
		messages = append(messages, messageData{m.Name(), adapters.Job{Key: m.Job}.Name(), destination(to), m.Queued, text.Shorten(m.Unsent(), messageLength), m.Error})
	}
	result.Data = struct {
		statusData[jobWithPast]
		Machine
		Messages []messageData    `json:"messages,omitempty"`
		Peaks    map[string][]int `json:"most_at_once"`
	}{statusData[jobWithPast]{data.Host, data.Transport, jobs, data.Absent}, machine, messages, past.Peaks}
	return result
}
