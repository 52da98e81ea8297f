package crontab

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
	"keeptime/internal/tick/args"
)

// A job is one line, which carries all of it:
//
//	0,15,30,45 * * * * /bin/reconcile tick keeptime:main:x cron='30 2 * * *' zone=UTC … -- /bin/x >/dev/null
//
// A line is ours only if its command starts with "…/reconcile tick KEY". There are no begin and end markers, so a
// damaged line can stop being ours, but someone else's line can never become ours. A disabled job is commented out.

const (
	longestCommand = 998
	// Tick always prints a line, which cron would mail. A failure also goes to stderr.
	discardStdout = ">/dev/null"
)

// wake returns the five fields at which cron must call tick. The daemon's zone is unknown, so they cover the job's
// minutes in every quarter of every hour, and tick decides. A short catch_up needs a look every minute. A job that
// runs at boot gets cron's own @reboot.
func wake(job adapters.Job) (string, error) {
	cron, err := schedule.ParseCron(job.Cron)
	if err != nil {
		return "", err
	}
	if cron.AtBoot() {
		return cron.String(), nil
	}
	if every, _, ok := cron.Interval(); ok && every%time.Minute != 0 {
		return "", fmt.Errorf("cron wakes once a minute, and cannot keep `every: %s`; give it whole minutes", text.Duration(every))
	}
	const quarter = schedule.Quarter
	inStep := schedule.Schedule{Cron: cron}.OnMinutes(job.Offset).MinutesOfQuarter()
	minutes := make([]int, 0, 60)
	for minute := range 60 {
		if inStep[minute%quarter] || job.CatchUp > 0 && job.CatchUp <= quarter*time.Minute {
			minutes = append(minutes, minute)
		}
	}
	switch {
	case len(minutes) == 60:
		return "* * * * *", nil
	case len(minutes) == 12 && minutes[1] == 5 && minutes[2] == 10:
		return "*/5 * * * *", nil
	}
	return schedule.List(minutes) + " * * * *", nil
}

// renderLine writes a line that every cron reads alike. If that is too long, it writes the short spelling.
func renderLine(program string, job adapters.Job) (string, error) {
	if line, err := spellLine(program, job, quotePortably); err == nil {
		return line, nil
	}
	return spellLine(program, job, quote)
}

func spellLine(program string, job adapters.Job, spell func(string) string) (string, error) {
	when, err := wake(job)
	if err != nil {
		return "", err
	}
	if job.Disabled {
		when = "# " + when
	}
	a := args.From(job)
	words := append(make([]string, 0, 32), quote(program), "tick", a.Key)
	for _, setting := range a.Settings {
		words = append(words, setting.Name+"="+spell(setting.Value))
	}
	words = append(words, "--")
	for _, word := range a.Command {
		words = append(words, spell(word))
	}
	command := strings.Join(append(words, discardStdout), " ")
	if len(command) > longestCommand {
		return "", fmt.Errorf("its crontab command would be %d bytes long, and cron takes %d; move the command into a script", len(command), longestCommand)
	}
	return when + " " + command, nil
}

// ownLine is a line that is ours, even if it has been edited by hand.
type ownLine struct {
	when, program string
	job           adapters.Job
}

// parseLine returns nil for a line that is not ours.
func parseLine(line string) *ownLine {
	rest := strings.TrimLeft(line, " \t")
	disabled := strings.HasPrefix(rest, "#")
	when, command, ok := cutSchedule(strings.TrimLeft(rest, "# \t"))
	if !ok {
		return nil
	}
	words, err := shellwords.Parse(command)
	if err != nil { // the quoting is broken, but the first three words may still show that the line is ours
		words = strings.Fields(command)
		words = words[:min(len(words), 3)]
	}
	if len(words) < 3 || !isReconcile(words[0]) || words[1] != "tick" || !args.IsKey(words[2]) || holdsSecondLine(command) {
		return nil
	}
	settings, argv := words[2:], []string(nil)
	if dashes := slices.Index(settings, "--"); dashes >= 0 {
		settings, argv = settings[:dashes], settings[dashes+1:]
	}
	job, _ := args.Parse(settings, argv) // what is wrong with it shows as drift
	job.Disabled = disabled
	return &ownLine{when: when, program: words[0], job: job}
}

func isReconcile(program string) bool { return strings.Contains(path.Base(program), "reconcile") }

func cutSchedule(line string) (when, command string, ok bool) {
	fields := 5
	if strings.HasPrefix(line, "@") {
		fields = 1
	} else if line == "" || !strings.ContainsAny(line[:1], "*0123456789") {
		return "", "", false
	}
	command = line
	for range fields {
		end := strings.IndexAny(command, " \t")
		if end < 0 {
			return "", "", false
		}
		command = strings.TrimLeft(command[end:], " \t")
	}
	return strings.TrimSpace(line[:len(line)-len(command)]), command, true
}

// holdsSecondLine reports whether a lost newline has joined someone else's line to ours. Rewriting such a line would
// delete theirs.
func holdsSecondLine(command string) bool {
	if discardsOnlyAtEnd(command) {
		return false
	}
	unquoted := regexp.MustCompile(`\\.|'[^']*'`).ReplaceAllString(command, "")
	if discardsOnlyAtEnd(unquoted) {
		return false
	}
	const (
		abutting = discardStdout + `[^\s;|&]`
		variable = discardStdout + `\s+\w+=`
		job      = `\s@[a-z]+\s+\S|[\d*]\s+[\d*]\S*(\s+[\w*/,-]+){3}\s+\S`
	)
	return regexp.MustCompile(abutting + "|" + variable + "|" + job).MatchString(unquoted)
}

func discardsOnlyAtEnd(command string) bool {
	return strings.HasSuffix(command, " "+discardStdout) && strings.Count(command, discardStdout) == 1
}
