package alert

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
)

const (
	quotedLines = 10
	longestLine = 200 // characters
)

func failingText(job adapters.Job, state adapters.State, again bool) string {
	last := *state.Last
	headline := fmt.Sprintf("✗ %s %s.", subject(job), last)
	when := "It started at " + startOf(job, last) + "."
	if last.Outcome == adapters.Running {
		headline = fmt.Sprintf("✗ %s is failing: its run has not ended, and has blocked %d or more slots.", subject(job), MostBlockedSlots)
	} else if state.Failures > 1 {
		when += fmt.Sprintf(" That is %d failed runs in a row.", state.Failures)
	}
	if again {
		when += " It is still failing since the last alert."
	}
	lines := []string{headline, when}
	if state.AutoDisabled {
		lines = append(lines, "Its host has disabled it, and it will not run again until `reconcile apply`.")
	}
	if output := lastLines(last.Output); output != "" {
		lines = append(lines, text.Prefix("> ", output))
	}
	lines = append(lines, "More: reconcile status "+job.Name())
	return text.Inert(strings.Join(lines, "\n"))
}

func recoveredText(job adapters.Job, run adapters.Run) string {
	return text.Inert(fmt.Sprintf("✓ %s has recovered. It ran at %s.", subject(job), startOf(job, run)))
}

func untoldText(job adapters.Job, failedAt time.Time) string {
	when := startOf(job, adapters.Run{Started: failedAt})
	return text.Inert(fmt.Sprintf("✗ %s failed at %s, when there was no room to keep an alert or the run's output.", subject(job), when))
}

// subject names the machine too, since one chat may hear from several.
func subject(job adapters.Job) string {
	if machine, err := os.Hostname(); err == nil {
		return job.Name() + " on " + machine
	}
	return job.Name()
}

func startOf(job adapters.Job, run adapters.Run) string {
	zone, _ := schedule.LoadZone(job.Zone)
	zone = cmp.Or(zone, time.UTC)
	return schedule.Show(run.Started, zone) + " " + zone.String()
}

func lastLines(output string) string {
	lines := strings.Split(delivery.FromOutput(output), "\n")
	lines = lines[max(0, len(lines)-quotedLines):]
	for i, line := range lines {
		lines[i] = text.Shorten(line, longestLine)
	}
	return strings.Join(lines, "\n")
}
