package crontab

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// A job is one line, which carries all of it:
//
//	0,15,30,45 * * * * /bin/reconcile tick keeptime:main:x cron='30 2 * * *' zone=UTC … -- /bin/x >/dev/null
//
// "…reconcile tick KEY" at the start of the command is the only mark of ownership. There is no block to open and
// close, so damage to a mark can lose us that line but never gain us another. A disabled job is commented out.

const (
	longestCommand = 998
	// Tick always prints a line, which cron would mail. A failure also goes to stderr.
	discardStdout = ">/dev/null"
	// Zones, and their jumps, differ by multiples of a quarter of an hour.
	quarter = 15
)

// wake returns the five fields at which cron must call tick, whatever the zone of the daemon.
func wake(job adapters.Job) (string, error) {
	cron, err := schedule.ParseCron(job.Cron)
	if err != nil {
		return "", err
	}
	var inStep [quarter]bool
	for _, minute := range cron.Minutes() {
		inStep[minute%quarter] = true
	}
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

func renderLine(program string, job adapters.Job) (string, error) {
	when, err := wake(job)
	if err != nil {
		return "", err
	}
	if job.Disabled {
		when = "# " + when
	}
	var line strings.Builder
	write := func(parts ...string) {
		for _, part := range parts {
			line.WriteString(part)
		}
	}
	line.Grow(320)
	write(when, " ", quote(program), " tick ", job.Key)
	set := func(name, value string) {
		if value != "" {
			write(" ", name, "=", quote(escape(value)))
		}
	}
	set("cron", job.Cron)
	set("zone", job.Zone)
	set("timeout", text.Duration(job.Timeout))
	if job.CatchUp > 0 {
		set("catch_up", text.Duration(job.CatchUp))
	}
	if job.Delivery.Owner {
		set("deliver", "owner")
	}
	set("channel", job.Delivery.Channel)
	set("to", job.Delivery.To)
	set("account", job.Delivery.Account)
	set("workspace", job.Workspace)
	if job.Dir != job.Workspace {
		set("dir", job.Dir)
	}
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		set("env", name+"="+job.Env[name])
	}
	write(" --")
	for _, arg := range job.Command {
		write(" ", quote(escape(arg)))
	}
	write(" ", discardStdout)
	if length := line.Len() - len(when+" "); length > longestCommand {
		return "", fmt.Errorf("its crontab command would be %d bytes long, and cron takes %d; move the command into a script", length, longestCommand)
	}
	return line.String(), nil
}

// ParseTick reads the job from the arguments of `reconcile tick`: its key and settings, and what followed "--".
func ParseTick(settings, command []string) (adapters.Job, error) {
	if len(settings) == 0 {
		return adapters.Job{}, errors.New("no job key")
	}
	job := adapters.Job{Key: settings[0], Env: map[string]string{}}
	for _, arg := range command {
		job.Command = append(job.Command, unescape(arg))
	}
	var problems []error
	for _, setting := range settings[1:] {
		name, value, _ := strings.Cut(unescape(setting), "=")
		if err := assign(&job, name, value); err != nil {
			problems = append(problems, err)
		}
	}
	if job.Dir == "" {
		job.Dir = job.Workspace
	}
	if !isKey(job.Key) || job.Cron == "" || job.Zone == "" || job.Timeout <= 0 || !path.IsAbs(job.Workspace) || len(command) == 0 {
		problems = append(problems, errors.New("it needs a key, cron=, zone=, timeout=, workspace= and a command after --"))
	}
	return job, errors.Join(problems...)
}

func assign(job *adapters.Job, name, value string) (err error) {
	switch name {
	case "cron":
		job.Cron = value
	case "zone":
		job.Zone = value
	case "timeout":
		job.Timeout, err = text.ParseDuration(value)
	case "catch_up":
		job.CatchUp, err = text.ParseDuration(value)
	case "deliver":
		job.Delivery.Owner = value == "owner"
	case "channel":
		job.Delivery.Channel = value
	case "to":
		job.Delivery.To = value
	case "account":
		job.Delivery.Account = value
	case "workspace":
		job.Workspace = value
	case "dir":
		job.Dir = value
	case "env":
		variable, content, _ := strings.Cut(value, "=")
		job.Env[variable] = content
	default:
		err = fmt.Errorf("unknown setting %q", name)
	}
	return err
}

func isKey(key string) bool {
	return strings.Count(key, ":") == 2 && isPlain(key) && !strings.Contains(key, "/")
}

// ownLine is a line that bears our mark, whatever else has been done to it.
type ownLine struct {
	when, program string
	job           adapters.Job
}

func parseLine(line string) (ownLine, bool) {
	rest := strings.TrimLeft(line, " \t")
	disabled := strings.HasPrefix(rest, "#")
	when, command, ok := cutSchedule(strings.TrimLeft(rest, "# \t"))
	if !ok || swallowedAnother(command) {
		return ownLine{}, false
	}
	words, err := shellwords.Parse(command)
	if err != nil { // broken quoting: the mark may still be whole
		words = strings.Fields(command)
		words = words[:min(len(words), 3)]
	}
	if len(words) < 3 || !isReconcile(words[0]) || words[1] != "tick" || !isKey(words[2]) {
		return ownLine{}, false
	}
	settings, argv := words[2:], []string(nil)
	if dashes := slices.Index(settings, "--"); dashes >= 0 {
		settings, argv = settings[:dashes], settings[dashes+1:]
	}
	job, _ := ParseTick(settings, argv) // what is wrong with it shows as drift
	job.Disabled = disabled
	return ownLine{when: when, program: words[0], job: job}, true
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

// swallowedAnother notices a lost newline, which has joined someone else's line to ours, or to what is left of it.
func swallowedAnother(command string) bool {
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
