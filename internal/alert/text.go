package alert

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

const (
	quotedLines = 10
	// These two count characters.
	longestLine     = 200
	longestProblems = 1500
)

// render gives an alert its words.
func (f facts) render(a alert) string {
	zone := ReadersZone(f.job)
	if a.kind != recovered {
		return text.Inert(f.failingText(a, zone))
	}
	message := fmt.Sprintf("✓ %s has recovered. It ran at %s.", subject(f.job), show(f.state.Last.Started, zone))
	if !a.untold.IsZero() {
		message = fmt.Sprintf("✗ %s failed at %s, when there was no room to keep an alert.\n%s", subject(f.job), show(a.untold, zone), message)
	}
	return text.Inert(message)
}

func (f facts) failingText(a alert, zone *time.Location) string {
	job, state, failure := f.job, f.state, f.failure
	what := failure.Describe(job, state, zone)
	var details, output []string
	switch {
	case failure.Kind != health.RunFailed:
	case state.Last.Outcome == adapters.Degraded:
		what = "is degraded: " + text.Shorten(listProblems(a.problems), longestProblems)
	default:
		details, output = []string{"It started at " + show(failure.Since, zone) + "."}, otherOutput(*state.Last)
		if state.Failures > 1 {
			details = append(details, fmt.Sprintf("That is %d failed runs in a row.", state.Failures))
		}
	}
	if a.kind == stillFailing {
		details = append(details, "It is still failing since the last alert.")
	}
	lines := []string{fmt.Sprintf("✗ %s %s.", subject(job), strings.TrimSuffix(what, ".")), strings.Join(details, " ")}
	if state.AutoDisabled {
		lines = append(lines, "Its host has disabled it, and it will not run again until `reconcile apply`.")
	}
	if len(output) > 0 {
		lines = append(lines, "It also printed:", text.Prefix("> ", strings.Join(output, "\n")))
	}
	more := "More: reconcile status " + job.Name()
	if f.byReply {
		more = "For more, reply “what happened to " + job.Name() + "?”"
	}
	lines = append(lines, more)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// listProblems gives each remedy once, after the problems that it mends.
func listProblems(problems []health.Problem) string {
	var parts []string
	for i, p := range problems {
		if i+1 == len(problems) || problems[i+1].Remedy != p.Remedy {
			p.Reason += " (" + p.Remedy + ")"
		}
		parts = append(parts, p.Reason)
	}
	return strings.Join(parts, "; ")
}

// subject names the machine too, since one chat may hear from several.
func subject(job adapters.Job) string {
	if machine, err := os.Hostname(); err == nil {
		return job.Name() + " on " + machine
	}
	return job.Name()
}

// ReadersZone is the zone in which an alert gives times: the owner's, or else the workspace's, or else the job's.
func ReadersZone(job adapters.Job) *time.Location {
	dir := workspace.Dir(job.Workspace)
	if route := owner.KnownRoute(dir); route != nil {
		if zone, err := schedule.LoadZone(route.Zone); err == nil {
			return zone
		}
	}
	if cfg, err := config.Load(dir); err == nil && cfg.Zone != nil {
		return cfg.Zone
	}
	zone, _ := schedule.LoadZone(job.Zone)
	return cmp.Or(zone, time.UTC)
}

func show(t time.Time, zone *time.Location) string {
	return schedule.Show(t, zone) + " " + zone.String()
}

// otherOutput returns the last lines that a run printed, without the one that its error quotes.
func otherOutput(run adapters.Run) []string {
	var lines []string
	for line := range strings.Lines(delivery.FromOutput(run.Output)) {
		lines = append(lines, strings.TrimRight(line, "\n"))
	}
	for i, line := range slices.Backward(lines) {
		if run.ErrorFrom == adapters.FromStdout || run.Error != "" && health.LastLine(line) == run.Error {
			lines = slices.Delete(lines, i, i+1)
			break
		}
	}
	lines = lines[max(0, len(lines)-quotedLines):]
	for i, line := range lines {
		lines[i] = text.Shorten(line, longestLine)
	}
	return lines
}
