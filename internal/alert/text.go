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

func failingText(job adapters.Job, state adapters.State, failure health.Failure, causes []cause, again bool) string {
	zone := ReadersZone(job)
	what := failure.Describe(job, state, zone)
	var details, output []string
	switch {
	case failure.Kind != health.RunFailed:
	case state.Last.Outcome == adapters.Degraded:
		what = "is degraded: " + text.Shorten(listProblems(causes), longestProblems)
	default:
		details, output = []string{"It started at " + show(failure.Since, zone) + "."}, otherOutput(*state.Last)
		if state.Failures > 1 {
			details = append(details, fmt.Sprintf("That is %d failed runs in a row.", state.Failures))
		}
	}
	if again {
		details = append(details, "It is still failing since the last alert.")
	}
	lines := []string{fmt.Sprintf("✗ %s %s.", subject(job), strings.TrimSuffix(what, ".")), strings.Join(details, " ")}
	if state.AutoDisabled {
		lines = append(lines, "Its host has disabled it, and it will not run again until `reconcile apply`.")
	}
	if len(output) > 0 {
		lines = append(lines, "It also printed:", text.Prefix("> ", strings.Join(output, "\n")))
	}
	lines = append(lines, "More: reconcile status "+job.Name())
	return text.Inert(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
}

// listProblems gives each remedy once, after the problems that it mends.
func listProblems(causes []cause) string {
	var problems []string
	for i, c := range causes {
		if i+1 == len(causes) || causes[i+1].Remedy != c.Remedy {
			c.Reason += " (" + c.Remedy + ")"
		}
		problems = append(problems, c.Reason)
	}
	return strings.Join(problems, "; ")
}

func recoveredText(job adapters.Job, run adapters.Run) string {
	return text.Inert(fmt.Sprintf("✓ %s has recovered. It ran at %s.", subject(job), show(run.Started, ReadersZone(job))))
}

func untoldText(job adapters.Job, failedAt time.Time) string {
	when := show(failedAt, ReadersZone(job))
	return text.Inert(fmt.Sprintf("✗ %s failed at %s, when there was no room to keep an alert or the run's output.", subject(job), when))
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
		if health.Quotes(run, line) {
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
