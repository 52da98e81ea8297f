package crontab

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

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
	when, command, ok := cutSchedule(strings.TrimLeft(line, "# \t"))
	if !ok || !strings.Contains(command, "tick") {
		return nil
	}
	words, holdsSecondLine := readCommand(command)
	if len(words) < 3 || !isReconcile(words[0]) || words[1] != "tick" || !args.IsKey(words[2]) || holdsSecondLine {
		return nil
	}
	job, _ := args.ParseWords(words[2:]) // what is wrong with it shows as drift
	job.Disabled = strings.HasPrefix(strings.TrimSpace(line), "#")
	return &ownLine{when: when, program: words[0], job: job}
}

func isReconcile(program string) bool { return strings.Contains(path.Base(program), "reconcile") }

// readCommand returns the words of the first program that a command calls. It also reports whether a lost newline has
// joined someone else's line to the command, which a rewrite would then delete.
func readCommand(command string) (words []string, holdsSecondLine bool) {
	s := parseScript(command)
	calls := nodes[*syntax.CallExpr](s.file)
	if !s.isOK || len(calls) == 0 || len(calls[0].Args) == 0 || calls[0].Args[0].Pos().Offset() > 0 { // the first three words may still show that the line is ours
		words = strings.Fields(command)
		return words[:min(len(words), 3)], startOfLine().MatchString(command)
	}
	words = make([]string, 0, len(calls[0].Args))
	for _, arg := range calls[0].Args {
		word, _ := literal(arg.Parts)
		words = append(words, word)
	}
	unquoted := []byte(command)
	for _, quoted := range nodes[*syntax.SglQuoted](s.file) {
		clear(unquoted[quoted.Pos().Offset():quoted.End().Offset()])
	}
	endsAsWritten := strings.HasSuffix(command, " "+discardStdout) && bytes.Count(unquoted, []byte(discardStdout)) == 1
	return words, !endsAsWritten && startOfLine().Match(unquoted)
}

// startOfLine matches text that abuts the end of our line, a variable after that end, or a schedule anywhere.
var startOfLine = text.Pattern(discardStdout + `(?:[^\s;|&]|\s+\w+=)|\s@[a-z]+\s+\S|[\d*]\s+[\d*]\S*(?:\s+[\w*/,-]+){3}\s+\S`)
