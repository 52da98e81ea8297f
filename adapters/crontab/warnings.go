package crontab

import (
	"fmt"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

// Review implements adapters.Reviewer. It warns of what awaits the jobs that have no line yet, and of a missing daemon.
func (h *Host) Review(jobs []adapters.Job) []string {
	installed := map[string]bool{}
	entries, _ := h.listed.entries("")
	for _, e := range entries {
		installed[e.job.Key] = true
	}
	var coming []entry
	needsDaemon := false
	for _, job := range jobs {
		if !installed[job.Key] {
			coming = append(coming, entry{ownLine: &ownLine{job: job}, index: h.listed.end})
		} else if !job.Disabled {
			needsDaemon = true
		}
	}
	warnings := h.listed.variableWarnings(coming)
	if h.options.File == "" && needsDaemon && h.noDaemonRuns() {
		warnings = append(warnings, "no cron daemon is running, so no job will start; start cron")
	}
	return warnings
}

// hindrances warns of what keeps installed lines from working, and that no apply can mend.
func (t table) hindrances(entries []entry) []string {
	warnings := t.variableWarnings(entries)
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

// variableWarnings warns of other people's variables that govern the entries, which are in the order of their lines.
func (t table) variableWarnings(entries []entry) []string {
	var unheard []string
	var noMail bool
	read := 0
	for _, e := range entries {
		for ; read < e.index; read++ {
			if name, value := variable(t.lines[read]); name == "MAILTO" {
				noMail = value == ""
			}
		}
		job := e.job
		if job.Disabled {
			continue
		}
		// The owner's reminder cannot be given an alert, so a warning about it would never end.
		mayAlert := job.Name() != workspace.ReminderName
		if noMail && mayAlert && job.Alert == (adapters.Delivery{}) && job.PingURL == "" && job.PingURLFile == "" {
			unheard = append(unheard, job.Key)
		}
	}
	var warnings []string
	if len(unheard) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			`below the crontab's MAILTO="", no one hears of a failure of %s; set `+"`alert`, or move our lines above it", listKeys(unheard)))
	}
	return warnings
}

func listKeys(keys []string) string {
	const most = 5
	if len(keys) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(keys[:most], ", "), len(keys)-most)
	}
	return strings.Join(keys, ", ")
}
