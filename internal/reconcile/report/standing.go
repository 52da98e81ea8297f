package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

// standingData is what a job's JSON says beside the result of its last run.
type standingData struct {
	Muted        bool      `json:"muted,omitempty"`
	MutedUntil   time.Time `json:"muted_until,omitzero"`
	Acknowledged bool      `json:"acknowledged,omitempty"`
	Flapping     bool      `json:"flapping,omitempty"`
	// Unusual is "short" or "long", if the last run was much shorter or longer than UsualMS.
	Unusual string `json:"unusual_duration,omitempty"`
	UsualMS int64  `json:"usual_duration_ms,omitempty"`
}

func standingOf(job status.Job) standingData {
	s := job.Standing
	data := standingData{Muted: !s.MutedUntil.IsZero(), MutedUntil: s.MutedUntil, Acknowledged: s.Acknowledged, Flapping: s.Flapping}
	if u := job.Unusual; u != nil {
		data.Unusual, data.UsualMS = "long", u.Usually.Milliseconds()
		if u.Took < u.Usually {
			data.Unusual = "short"
		}
	}
	return data
}

// marks are the words that go with a job's result.
func marks(job status.Job) (words []string) {
	data := standingOf(job)
	if u := job.Unusual; u != nil {
		words = append(words, fmt.Sprintf("unusually %s: %s, usually %s", data.Unusual, rounded(u.Took), rounded(u.Usually)))
	}
	if data.Flapping {
		words = append(words, "flapping")
	}
	if data.Acknowledged {
		words = append(words, "acknowledged")
	}
	if data.Muted {
		words = append(words, "muted until "+schedule.ShowIn(data.MutedUntil, job.Zone))
	}
	return words
}

func rounded(d time.Duration) string {
	if d < time.Second {
		return d.Round(time.Millisecond).String()
	}
	return text.Duration(d.Round(time.Second))
}

func withMarks(result string, job status.Job) string {
	if words := marks(job); len(words) > 0 {
		return result + " (" + strings.Join(words, "; ") + ")"
	}
	return result
}

// standingRows returns the "Note:" row of `status NAME`, or none if there is nothing to note about the job.
func standingRows(job status.Job) [][]string {
	if words := marks(job); len(words) > 0 {
		return [][]string{{"Note:", strings.Join(words, "; ")}}
	}
	return nil
}

func destinations(all []adapters.Delivery) string {
	var names []string
	for _, to := range all {
		names = append(names, destination(to))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// Muted says what `reconcile mute` or `reconcile unmute` did.
func Muted(request control.MuteRequest, done control.MuteResult, zone *time.Location) cli.Result {
	result := cli.Result{Data: struct {
		Changed []string  `json:"changed"`
		All     bool      `json:"all"`
		Until   time.Time `json:"until,omitzero"`
	}{cli.List(done.Jobs), done.All, done.Until}}
	whose := strings.Join(done.Jobs, ", ")
	if done.All {
		whose = "all jobs"
	}
	show := func(t time.Time) string { return t.In(zone).Format("2006-01-02 15:04 MST") }
	muted, unmuted := "Muted", "Unmuted"
	if request.DryRun {
		muted, unmuted = "Would mute", "Would unmute"
	}
	switch {
	case whose == "":
		result.Summary = "Nothing was changed: there is no such mute."
	case request.For == 0:
		result.Summary = fmt.Sprintf("%s %s. What is still broken will alert.", unmuted, whose)
	default:
		result.Summary = fmt.Sprintf("%s %s until %s. Runs go on, and what is still broken then will alert.", muted, whose, show(done.Until))
	}
	if !done.AllUntil.IsZero() {
		result.Details = []string{"The mute of all jobs goes on until " + show(done.AllUntil) + "; `reconcile unmute` ends it."}
	}
	return result
}

// Acknowledged says what `reconcile ack` did.
func Acknowledged(done control.AckResult, dryRun bool) cli.Result {
	result := cli.Result{Summary: "Nothing was changed.", Data: struct {
		Changed   []string `json:"changed"`
		Unchanged []string `json:"unchanged"`
	}{cli.List(done.Failing), cli.List(done.Working)}}
	did := "Acknowledged "
	if dryRun {
		did = "Would acknowledge "
	}
	if len(done.Failing) > 0 {
		result.Summary = did + strings.Join(done.Failing, ", ") + ": no more alerts until the next run."
	}
	if len(done.Working) > 0 {
		result.Details = []string{"Not failing: " + strings.Join(done.Working, ", ") + "."}
	}
	return result
}
