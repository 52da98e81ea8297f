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

// render gives an alert its words, and the short form that stands for it in a list of many.
func (f facts) render(a alert) (message, brief string) {
	zone := ReadersZone(f.job)
	switch a.kind {
	case settled:
		message = fmt.Sprintf("✓ %s has settled, and is no longer flapping. It has worked since %s.", subject(f.job), show(a.told.Good, zone))
	case recovered:
		message = fmt.Sprintf("✓ %s has recovered. It ran at %s.", subject(f.job), show(f.state.Last.Started, zone))
		if !a.untold.IsZero() {
			message = fmt.Sprintf("✗ %s failed at %s, when there was no room to keep an alert.\n%s", subject(f.job), show(a.untold, zone), message)
		}
	default:
		news, more := f.failingText(a, zone)
		return text.Inert(strings.Join(slices.Concat(news, more), "\n")), text.Inert(strings.Join(news, " "))
	}
	return text.Inert(message), ""
}

// describe completes a sentence that starts with the name of a failing job.
func (f facts) describe(problems []health.Problem, zone *time.Location) string {
	if f.isDegraded() {
		return "is degraded: " + strings.TrimSuffix(text.Shorten(listProblems(problems), longestProblems), ".") + "."
	}
	return strings.TrimSuffix(f.failure.Describe(f.job, f.state, zone), ".") + "."
}

const disabledByHost = "Its host has disabled it, and it will not run again until `reconcile apply`."

// inARow counts the failed runs, if they are several.
func (f facts) inARow() []string {
	if f.failure.Kind != health.RunFailed || f.isDegraded() || f.state.Failures < 2 {
		return nil
	}
	return []string{fmt.Sprintf("That is %d failed runs in a row.", f.state.Failures)}
}

// summary is the job's line in a digest, after its name.
func (f facts) summary() string {
	sentences := append([]string{f.describe(f.problems, schedule.ZoneOrUTC(f.job.Zone))}, f.inARow()...)
	if f.state.AutoDisabled {
		sentences = append(sentences, disabledByHost)
	}
	return strings.Join(sentences, " ")
}

// failingText returns the lines that say what has happened, and those that only add to it.
func (f facts) failingText(a alert, zone *time.Location) (news, more []string) {
	what := f.describe(a.problems, zone)
	var details, output []string
	if f.failure.Kind == health.RunFailed && !f.isDegraded() {
		details, output = append([]string{"It started at " + show(f.failure.Since, zone) + "."}, f.inARow()...), otherOutput(*f.state.Last)
	}
	switch a.kind {
	case stillFailing:
		details = append(details, "It is still failing since the last alert.")
	case flapping:
		what = "is flapping: soon after it recovered, it " + what
		details = append(details, "The next alert comes when it has settled, or fails every time.")
	}
	news = []string{fmt.Sprintf("✗ %s %s", subject(f.job), what)}
	if len(details) > 0 {
		news = append(news, strings.Join(details, " "))
	}
	if f.state.AutoDisabled {
		news = append(news, disabledByHost)
	}
	if len(output) > 0 {
		more = []string{"It also printed:", text.Prefix("> ", strings.Join(output, "\n"))}
	}
	if f.byReply {
		return news, append(more, "For more, reply “what happened to "+f.job.Name()+"?”")
	}
	return news, append(more, "More: reconcile status "+f.job.Name())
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
func subject(job adapters.Job) string { return job.Name() + onThisMachine() }

func onThisMachine() string {
	if machine, err := os.Hostname(); err == nil {
		return " on " + machine
	}
	return ""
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
