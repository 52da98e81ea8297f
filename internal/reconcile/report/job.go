package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

// failureLines is how much of the last failure's output is shown.
const failureLines = 10

// jobDetails is what `status NAME` adds to a job's JSON. Like the text, it holds no destination and no monitor's URL.
type jobDetails struct {
	Command     []string          `json:"command,omitempty"`
	Prompt      string            `json:"prompt,omitempty"`
	Dir         string            `json:"dir,omitempty"`
	TimeoutMS   int64             `json:"timeout_ms"`
	CatchUpMS   int64             `json:"catch_up_ms"`
	Deliver     string            `json:"deliver"`
	Alert       string            `json:"alert"`
	AlertAfter  int               `json:"alert_after"`
	Retries     int               `json:"retries"`
	RetryWaitMS int64             `json:"retry_wait_ms"`
	Monitored   bool              `json:"monitored"`
	LastFailure *adapters.Run     `json:"last_failure,omitempty"`
	Runs        []adapters.Run    `json:"runs"`
	Env         map[string]string `json:"env,omitempty"`
}

// Job shows in full the one job of a status.
func Job(read *status.Status) cli.Result {
	job := read.Jobs[0]
	result, data := summarize(read)
	details := jobDetails{
		Command: job.Command, Prompt: job.Prompt, Dir: job.Dir,
		TimeoutMS: job.Timeout.Milliseconds(), CatchUpMS: job.CatchUp.Milliseconds(),
		Deliver: destination(job.Delivery), Alert: destinations(job.AlertsTo), AlertAfter: max(job.AlertAfter, 1),
		Retries: job.Retries, RetryWaitMS: job.RetryWait.Milliseconds(), Monitored: job.PingURL != "" || job.PingURLFile != "",
		LastFailure: job.LastFailure, Runs: cli.List(job.Recent), Env: shownVariables(job.Env),
	}
	result.Data = statusData[jobInFull]{data.Host, data.Transport, []jobInFull{{data.Jobs[0], details, otherSettings(job)}}, data.Absent}
	result.Details = cli.Table(slices.Concat(settingRows(job), pauseRows(job), standingRows(job), stateRows(job)))
	result.Details = append(result.Details, read.Absent...)
	if run := job.LastFailure; run != nil {
		result.Details = append(result.Details, "", "Last failure:", "  "+runLine(*run, job.Zone))
		if strings.TrimSpace(run.Output) != "" {
			lines := strings.Split(strings.TrimRight(run.Output, "\n"), "\n")
			result.Details = append(result.Details, text.Prefix("    ", strings.Join(lines[max(0, len(lines)-failureLines):], "\n")))
		}
	}
	if len(job.Recent) > 0 {
		result.Details = append(result.Details, "", "Recent runs: "+strip(job.Recent))
		for _, run := range slices.Backward(job.Recent) {
			result.Details = append(result.Details, "  "+runLine(run, job.Zone))
		}
	}
	result.Details = append(result.Details, "")
	return result
}

func settingRows(job status.Job) [][]string {
	rows := [][]string{{"Job:", job.Key}}
	if job.Cron == "" { // blocked, and never installed
		return rows
	}
	rows = append(rows, []string{"Schedule:", scheduleOf(job.Job) + " in " + job.Zone})
	rows = append(rows, actionRows(job.Job)...)
	rows = append(rows, otherRows(job)...)
	alert := destinations(job.AlertsTo)
	if job.AlertAfter > 1 {
		alert += fmt.Sprintf(", after %d failures in a row", job.AlertAfter)
	}
	retries := "none"
	if job.Retries > 0 {
		retries = fmt.Sprintf("%d, the first after %s", job.Retries, text.Duration(job.RetryWait))
	}
	monitor := "none"
	if job.PingURL != "" {
		monitor = "yes (ping_url)"
	} else if job.PingURLFile != "" {
		monitor = "yes (ping_url_file)"
	}
	return append(rows, [][]string{
		{"Time limit:", timeLimit(job.Job)},
		{"Catch up:", durationOrNone(job.CatchUp)},
		{"Deliver:", destination(job.Delivery)},
		{"Alert:", alert},
		{"Retries:", retries},
		{"Monitor:", monitor},
	}...)
}

func stateRows(job status.Job) [][]string {
	waiting := strconv.Itoa(len(job.Waiting))
	if len(job.Waiting) > 0 {
		oldest := job.Waiting[0]
		waiting += strings.TrimSuffix(", since "+schedule.ShowIn(oldest.Queued, job.Zone)+": "+oldest.Error, ": ")
	}
	return [][]string{
		{"In sync:", syncState(job)},
		{"Next run:", nextRun(job)},
		{"Last success:", schedule.ShowIn(job.LastSuccess, job.Zone)},
		{"Failures in a row:", strconv.Itoa(job.Failures)},
		{"Waiting messages:", waiting},
	}
}

// destination names the channel but not the address on it, which is private.
func destination(d adapters.Delivery) string {
	if d.Owner {
		return "owner"
	}
	return cmp.Or(d.Channel, "none")
}

func durationOrNone(d time.Duration) string {
	if d == 0 {
		return "none"
	}
	return text.Duration(d)
}

// commandLine quotes the arguments whose bounds would otherwise not show.
func commandLine(argv []string) string {
	words := secret.HideLikelyArgs(argv)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"'") {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// actionRows say what a job does.
func actionRows(job adapters.Job) [][]string {
	switch {
	case job.Prompt != "":
		return [][]string{{"Prompt:", job.Prompt}}
	case job.Native.Event != "":
		return [][]string{{"Event:", job.Native.Event}}
	case job.Native.Script != "":
		return [][]string{{"Script:", job.Native.Script}}
	}
	return [][]string{{"Command:", commandLine(job.Command)}, {"Folder:", cmp.Or(job.Dir, "the host's")}}
}
