package crontab

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// dialect describes how one cron reads a crontab.
type dialect struct {
	name string
	// path and shell are those of a job whose crontab sets none. The path is "" if it cannot be found out.
	path, shell string
	// variables are the only ones that it reads from a crontab. Nil means all.
	variables []string
	// hasSettings is true if it obeys CRON_TZ and RANDOM_DELAY.
	hasSettings bool
	// options may stand between the schedule and the command.
	options []string
	// ownWay has the spellings in a command that it reads otherwise than cronline.go does.
	ownWay   []string
	calendar calendar
	flaws    flaws
}

// flaws are the ways in which a cron misreads the quoted text in our own lines.
type flaws struct {
	cutsAtHash  bool // BusyBox
	joinsSpaces bool // systemd-cron
}

// The options that some crons take in front of a command.
const (
	mailOnFailure = "-n"
	doNotLog      = "-q"
	notOnBattery  = "@AppleNotOnBattery"
)

func debian() dialect {
	return dialect{name: "this cron", path: "/usr/bin:/bin", shell: "/bin/sh", calendar: vixieCalendar}
}

// unknownCron reads a file that may be meant for another machine. An option in it can only be meant as one.
func unknownCron() dialect {
	d := debian()
	d.options = []string{mailOnFailure, doNotLog, notOnBattery}
	return d
}

func macOS() dialect {
	d := debian()
	d.options = []string{notOnBattery}
	return d
}

func cronie(v version) dialect {
	d := debian()
	d.name, d.hasSettings = "cronie", true
	d.options, d.ownWay = []string{mailOnFailure, doNotLog}, []string{`\\`}
	if v.atLeast(1, 7) {
		d.path = "/usr/bin:/bin:/usr/sbin:/sbin"
	}
	return d
}

// busyBox passes the daemon's own PATH and shell on to its jobs.
func busyBox(v version, path, shell string) dialect {
	d := dialect{
		name: "BusyBox", path: path, shell: shell, variables: []string{"MAILTO", "SHELL"},
		ownWay: []string{"%", "#", `\\`}, calendar: busyBoxCalendar, flaws: flaws{cutsAtHash: true},
	}
	// Earlier versions skip a PATH line. But if the daemon's is unknown, that line is how a user says what it is.
	if v.atLeast(1, 36) || path == "" {
		d.variables = append(d.variables, "PATH")
	}
	return d
}

func (d dialect) reads(variable string) bool {
	return d.variables == nil || slices.Contains(d.variables, variable)
}

// leadingOption matches a first word that no shell would take for a command.
var leadingOption = text.Pattern(`^(-\S*|` + notOnBattery + `)(?:[ \t]+|$)`)

// cutOptions parts what follows a schedule into cron's options and the command.
func cutOptions(written string) (options []string, command string) {
	for {
		match := leadingOption().FindStringSubmatch(written)
		if match == nil {
			return options, written
		}
		options, written = append(options, match[1]), written[len(match[0]):]
	}
}

// refusal says why a job cannot do what this cron does with the options and the command, or is "".
func (d dialect) refusal(options []string, command string) string {
	for _, option := range options {
		switch {
		case option == notOnBattery:
			return "it starts with " + option + ", and Keeptime cannot hold a job back while on battery; delete that word, and test `pmset -g ps` in the command"
		case !slices.Contains(d.options, option):
			return fmt.Sprintf("its command starts with %s, which is not known as an option of %s; correct it first", text.Shorten(option, 20), d.name)
		}
	}
	for _, spelling := range d.ownWay {
		if strings.Contains(command, spelling) {
			return d.name + " reads " + spelling + " in its own way; move the command into a script"
		}
	}
	return ""
}
