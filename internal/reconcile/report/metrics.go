package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/reconcile/status"
)

// jobGauges have one sample for each job. Those that are aboutRuns have none for a job whose runs could not be read.
var jobGauges = []struct {
	name, help string
	aboutRuns  bool
	value      func(status.Job) float64
}{
	{"last_run_timestamp_seconds", "When the last run started, or 0.", true, func(job status.Job) float64 {
		if job.LastRun == nil {
			return 0
		}
		return unixTime(job.LastRun.Started)
	}},
	{"last_success_timestamp_seconds", "When the last good run started, or 0.", true, func(job status.Job) float64 {
		return unixTime(job.LastSuccess)
	}},
	{"last_duration_seconds", "How long the last finished run took, or 0.", true, func(job status.Job) float64 {
		if job.LastFinished == nil {
			return 0
		}
		return float64(job.LastFinished.DurationMS) / 1000
	}},
	{"consecutive_failures", "Failed runs since the last good one.", true, func(job status.Job) float64 {
		return float64(job.Failures)
	}},
	{"problems", "In how many ways the job needs attention: overdue, hung, failed, or not delivered.", true, func(job status.Job) float64 {
		return float64(len(job.Problems))
	}},
	{"paused", "1 if the job is paused.", false, func(job status.Job) float64 {
		return oneIf(job.Paused)
	}},
	{"drift", "1 if the host does not hold the job as it is declared.", false, func(job status.Job) float64 {
		return oneIf(!job.InSync())
	}},
}

// Metrics writes a status in the text format of Prometheus. read is nil if the host could not be listed, and
// complete is false if anything could not be read. What is not known is left out, so that it cannot pass for healthy.
func Metrics(workspace string, read *status.Status, complete bool, now time.Time) string {
	var out strings.Builder
	header := func(name, help string) {
		fmt.Fprintf(&out, "# HELP keeptime_%s %s\n# TYPE keeptime_%[1]s gauge\n", name, help)
	}
	sample := func(name, labels string, value float64) {
		fmt.Fprintf(&out, "keeptime_%s{%s} %s\n", name, labels, strconv.FormatFloat(value, 'f', -1, 64))
	}
	workspaceLabel := label("workspace", workspace)
	gauge := func(name, help string, value float64) {
		header(name, help)
		sample(name, workspaceLabel, value)
	}

	gauge("up", "1 if the workspace, its host, the runs and the queue could all be read.", oneIf(complete))
	gauge("collected_timestamp_seconds", "When these metrics were taken.", unixTime(now))
	if read == nil {
		return out.String()
	}
	gauge("drift", "1 if an apply would change something, or is blocked.", oneIf(read.Plan.Pending() > 0 || read.Plan.Err() != nil))
	if !read.WaitingUnknown {
		waiting := len(read.Waiting)
		for _, job := range read.Jobs {
			waiting += job.Uncollected
		}
		gauge("waiting_messages", "Messages that have not been delivered.", float64(waiting))
	}
	for _, g := range jobGauges {
		header("job_"+g.name, g.help)
		for _, job := range read.Jobs {
			if !g.aboutRuns || !job.RunsUnknown {
				// The label is not called "job", because Prometheus sets that one itself.
				sample("job_"+g.name, workspaceLabel+","+label("name", job.Name), g.value(job))
			}
		}
	}
	return out.String()
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func label(name, value string) string {
	return name + `="` + labelEscapes.Replace(strings.ToValidUTF8(value, "?")) + `"`
}

func unixTime(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.Unix())
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
