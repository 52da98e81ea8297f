package crontab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
)

// Inspect implements adapters.Host.
func (h *Host) Inspect(_ context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	return adapters.Findings{Warnings: h.warnOfNoDaemon(jobs), Mails: hasSendmail(), Muted: h.muted(jobs)}, nil
}

// warnOfNoDaemon says nothing until a job is installed.
func (h *Host) warnOfNoDaemon(jobs []adapters.Job) []string {
	installed := map[string]bool{}
	entries, _ := h.listed.entries("")
	for _, e := range entries {
		installed[e.job.Key] = true
	}
	needsDaemon := slices.ContainsFunc(jobs, func(job adapters.Job) bool { return installed[job.Key] && !job.Disabled })
	if h.options.File == "" && needsDaemon && h.noDaemonRuns() {
		return []string{"no cron daemon is running, so no job will start; start cron"}
	}
	return nil
}

// hindrances warns of what keeps installed lines from working, and that no apply can mend.
func (t table) hindrances(entries []entry) (warnings []string) {
	for _, e := range entries {
		if harm := t.harm(e); harm != "" {
			if line, err := renderLine(e.program, e.job); err == nil && line == t.lines[e.index] {
				warnings = append(warnings, fmt.Sprintf("the line of %s is %s; move its command into a script, or reconcile to a plainer path", e.job.Key, harm))
			}
		}
	}
	return warnings
}

// harm says how the cron in use misreads a line, or is "".
func (t table) harm(e entry) string {
	switch line := t.lines[e.index]; {
	case e.job.Disabled:
		return ""
	case strings.Contains(line, "#") && t.flaws().cutsAtHash:
		return "cut at # by BusyBox crond"
	case strings.Contains(line, "  ") && t.flaws().joinsSpaces:
		return "changed by systemd-cron, which makes one space of two"
	}
	return ""
}
