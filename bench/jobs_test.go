//go:build bench

package bench

import (
	"fmt"
	"strings"
)

// job is one of a set in which schedules, zones, commands and settings vary, as they do in a real crontab. The commands
// are harmless, because a gateway may run them.
type job int

func (j job) cron() string {
	minute, hour, day := 1+j*7%59, j*5%24, 1+j%28
	return []string{
		fmt.Sprintf("%d %d * * *", minute, hour),
		fmt.Sprintf("*/%d * * * *", 5+j%4*5),
		fmt.Sprintf("%d %d * * 1-5", minute, hour),
		fmt.Sprintf("%d 8-18 * * *", minute),
		fmt.Sprintf("%d %d %d * *", minute, hour, day),
		fmt.Sprintf("%d */6 * * *", minute),
		fmt.Sprintf("%d %d %d 1,6,11 *", minute, hour, day),
	}[j%7]
}

func (j job) zone() string {
	return []string{"UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Sydney"}[j%5]
}

func (j job) command() string {
	return fmt.Sprintf([]string{
		"/bin/true --part %d",
		"cd . && /bin/true --since yesterday >>app%d.log 2>&1",
		"/bin/true shop%[1]d | gzip > shop%[1]d-$(date +%%F).gz",
	}[j%3], j)
}

func (j job) hasSettings() bool { return j%4 == 0 }

// settings are the job's keys in keeptime.yaml.
func (j job) settings() string {
	command := fmt.Sprintf("%q", j.command())
	if j%3 == 0 {
		command = "[" + strings.ReplaceAll(j.command(), " ", ", ") + "]"
	}
	keys := fmt.Sprintf("    cron: %q\n    timezone: %s\n    command: %s\n", j.cron(), j.zone(), command)
	if j.hasSettings() {
		keys += fmt.Sprintf("    env: {SITE: site%d}\n    timeout: %dm\n", j, 5+j%30)
	}
	return keys
}

// cronCommand is the job's command for a plain crontab line, which has no other place for settings.
func (j job) cronCommand() string {
	if j.hasSettings() {
		return fmt.Sprintf("TZ=%s SITE=site%d timeout %dm sh -c '%s'", j.zone(), j, 5+j%30, j.command())
	}
	return "TZ=" + j.zone() + " " + j.command()
}

// eachJob joins what write makes of each of n jobs.
func eachJob(n int, write func(job) string) string {
	var out strings.Builder
	for j := range job(n) {
		out.WriteString(write(j))
	}
	return out.String()
}

// declaredJobs is the `jobs:` of a keeptime.yaml.
func declaredJobs(n int) string {
	return "jobs:\n" + eachJob(n, func(j job) string { return fmt.Sprintf("  job%d:\n%s", j, j.settings()) })
}

// foreignLines is a crontab with n jobs that are not Keeptime's.
func foreignLines(n int) string {
	return "MAILTO=ops@example.com\n" + eachJob(n, func(j job) string {
		return fmt.Sprintf("# Rotate the logs of site %[1]d\n%[2]s /usr/local/bin/rotate --site %[1]d >/dev/null 2>&1\n", j, j.cron())
	})
}
