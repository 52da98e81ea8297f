package crontab

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// foreignLine is a job that someone else wrote, with what the lines above it say about it.
type foreignLine struct {
	line    // with its text as it was before any adoption, and an id made from that
	adopted bool
	repeats bool   // a live line above has the same text
	comment string // the line directly above, if that is a comment
	manager string // the tool that wrote it, or ""
	// stranded is true if its successor would have to stand above table.end, where cron would treat it differently.
	stranded bool
}

// revision changes with anything that changes what the line does, or whose it is.
func (l foreignLine) revision() string {
	return digest(fmt.Sprintf("%q %q %q", l.text, l.env, l.manager))
}

func digest(s string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s))) }

// isForeignJob reports whether a line is neither ours, nor a variable, nor a comment.
func (l line) isForeignJob() bool {
	trimmed := strings.Trim(l.text, space)
	if l.own != nil || trimmed == "" || trimmed[0] == '#' {
		return false
	}
	name, _ := variable(l.text)
	return name == ""
}

func (t table) hasForeignJob() bool { return slices.ContainsFunc(t.lines, line.isForeignJob) }

// foreignLines returns the foreign jobs, and those that Adopt switched off.
func (t table) foreignLines() (found []foreignLine) {
	managers := t.managers()
	copies, live := map[string]int{}, map[string]bool{}
	for _, l := range t.lines {
		f := foreignLine{line: l}
		f.text, f.adopted = strings.CutPrefix(l.text, adoptedPrefix)
		if !f.isForeignJob() {
			continue
		}
		copies[f.text]++
		f.id, f.repeats = fmt.Sprintf("%s-%d", digest(f.text), copies[f.text]), live[f.text]
		live[f.text] = f.repeats || !f.adopted
		f.manager = cmp.Or(managers[l.index], managerAtEnd(f.text))
		if above := l.index - 1; above >= 0 && managers[above] == "" {
			f.comment = commentIn(t.lines[above].text)
		}
		f.stranded = l.index > t.end && !maps.Equal(leftToCron(l.env), leftToCron(t.envAtEnd))
		found = append(found, f)
	}
	return found
}

// cronsOwn are the variables that steer cron itself, or that it sets whatever the crontab says.
const cronsOwn = "MAILTO MAILFROM CONTENT_TYPE CONTENT_TRANSFER_ENCODING CRON_TZ RANDOM_DELAY START_HOURS_RANGE LOGNAME"

var variableName = text.Pattern(`^[A-Za-z_]\w*$`)

// isCarried reports whether a variable becomes part of the job. The others go on governing its line from above.
func isCarried(name string) bool {
	isKeeptimes := name == workspace.EnvWorkspace || name == workspace.EnvJob || name == workspace.EnvRoute
	return variableName().MatchString(name) && !isOneOf(name, cronsOwn) && !isKeeptimes
}

func leftToCron(env map[string]string) map[string]string {
	left := maps.Clone(env)
	maps.DeleteFunc(left, func(name, _ string) bool { return isCarried(name) })
	return left
}

// damagedLine matches what is left of a line of ours when parseLine no longer accepts it.
var damagedLine = text.Pattern(`reconcile\S*\s+tick\s|\s\S+:\S+:\S+\s+cron=.*\szone=|\szone=.*\sworkspace=`)

// describe turns the line into the job that does the same.
func (l foreignLine) describe(m machine) adapters.Foreign {
	when, written, isJob := cutSchedule(l.text)
	options, written := cutOptions(written)
	command, input := splitInput(written)
	parsed := parseScript(command)
	job := l.job(m, parsed)
	job.Stdin = input
	job.MailOutput = job.MailOutput && !slices.Contains(options, mailOnFailure)
	var scheduleErr error
	job.Cron, scheduleErr = m.calendar.convert(when)
	found := adapters.Foreign{
		ID: l.id, Revision: l.revision(), Label: fmt.Sprintf("line %d", l.number), Name: l.name(parsed),
		Job: job, Adopted: l.adopted, IsCronLine: true,
	}
	switch {
	case l.adopted:
		found.LeftOut = "an earlier import has switched it off; delete the prefix of its line to import it again"
	case l.manager != "":
		found.LeftOut = l.manager + " manages it, and would put it back"
	case damagedLine().MatchString(l.text):
		found.LeftOut = "it looks like a damaged line of Keeptime's; mend or delete it"
	case !isJob:
		found.LeftOut = "it is not a schedule followed by a command"
	case scheduleErr != nil:
		found.LeftOut = scheduleErr.Error()
	default:
		found.LeftOut = cmp.Or(m.refusal(options, written), l.obstacle(m, job))
	}
	if found.LeftOut == "" {
		found.Notes = l.notes(m, job, options, parsed)
	}
	return found
}

// job runs a command with what cron would give it. Its Env also has the secrets that were taken out of the command.
func (l foreignLine) job(m machine, command script) adapters.Job {
	env := maps.Clone(l.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return !isCarried(name) || !m.reads(name) })
	env["PATH"] = valueOr(env, "PATH", m.path)
	job := adapters.Job{
		Command: []string{valueOr(l.env, "SHELL", m.shell), "-c", command.source},
		Env:     env, Dir: valueOr(env, "HOME", m.home), Zone: m.zone, Unlimited: true,
	}
	job.KeepBackground, job.MailOutput = true, valueOr(l.env, "MAILTO", "the user") != ""
	if isOneOf(path.Base(job.Command[0]), posixShells) {
		rest, secrets := command.liftSecrets()
		job.Command[2] = rest
		maps.Copy(env, secrets)
	}
	if zone := l.env["CRON_TZ"]; zone != "" && m.hasSettings {
		job.Zone = zone
	}
	return job
}

func valueOr(env map[string]string, name, fallback string) string {
	if value, isSet := env[name]; isSet {
		return value
	}
	return fallback
}

// obstacle says why the job would not do what the line does, or is "".
func (l foreignLine) obstacle(m machine, job adapters.Job) string {
	for _, name := range slices.Sorted(maps.Keys(l.env)) {
		if len(name+"="+l.env[name]) > longestCommand {
			return "the value of " + name + " is so long that cron cuts it short"
		}
	}
	_, zoneErr := schedule.LoadZone(job.Zone)
	user := userColumn(job)
	switch {
	case strings.Trim(job.Command[2], space) == "":
		return "it has no command"
	case user != "":
		return "its command starts with " + user + ", which is no program here and seems to name a user, as in /etc/cron.d; " +
			"delete that word, or give the program's full path"
	case m.path == "" && job.Env["PATH"] == "":
		return m.name + " gives it the PATH of the running daemon, which cannot be read; import as root while crond runs, or set PATH above the line"
	case !utf8.ValidString(l.text):
		return "it holds bytes that are not UTF-8, which keeptime.yaml cannot; move the command into a script"
	case !path.IsAbs(job.Command[0]):
		return "its SHELL is not an absolute path, and cron does not search for it"
	case !path.IsAbs(job.Dir):
		return "its HOME is not an absolute path; cron expands nothing in a variable"
	case m.local && !safefile.Exists(job.Dir):
		return "its HOME, " + job.Dir + ", does not exist"
	case l.stranded:
		return "Keeptime's line must stand above a SHELL that is no shell, where MAILTO or another of cron's settings is different"
	case job.Zone == "":
		return "the zone of this machine has no name; make /etc/localtime a link into zoneinfo"
	case zoneErr != nil:
		return "CRON_TZ: " + zoneErr.Error()
	}
	return ""
}

func (l foreignLine) notes(m machine, job adapters.Job, options []string, command script) (notes []string) {
	note := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	zone := l.env["CRON_TZ"]
	_, setsWorkspace := l.env[workspace.EnvWorkspace]
	note(secret.LikelyIn(job.Command[2]) || secret.LikelyIn(job.Stdin),
		"its command or input seems to hold a secret, which keeptime.yaml will show; move it to an `env_file` by hand")
	note(l.repeats, "an earlier line is the same, so the command runs twice, as before; delete one job if once is enough")
	note(command.isGuarded(), "whenever its test is false it exits with 1, which counts as a failure; to avoid that, write `if TEST; then COMMAND; fi`")
	note(zone != "" && zone != job.Zone, "this cron ignores CRON_TZ, so the job runs by "+job.Zone+", as before; set its `timezone` if you meant "+zone)
	note(l.env[delayVariable] != "" && m.hasSettings, "it starts on time, without its "+delayVariable+"; set `jitter` to delay it")
	note(slices.Contains(options, doNotLog), "it had the option "+doNotLog+", but cron logs Keeptime's line, which shows the command")
	note(strings.HasSuffix(l.text, "\r"), "its line ends in a carriage return, which cron passes on, and so does the imported job")
	note(!m.local && !safefile.Exists(job.Dir), "its HOME, "+job.Dir+", does not exist here, and the job will not start without it")
	note(job.Env["BASH_ENV"] != "" && path.Base(job.Command[0]) == "bash", "bash will also read BASH_ENV whenever cron calls Keeptime")
	note(setsWorkspace, "Keeptime sets "+workspace.EnvWorkspace+" itself, to the workspace that holds the job")
	return notes
}

// notAName matches comments that say nothing about the job below: rulers, legends of the five fields, and jobs that
// have been commented out.
var notAName = text.Pattern(`(?i)^[^\pL]*$|dom\s+mon\s+dow|min\w*\W+hour\W+day|^[|│]|^@[a-z]+\s|^[\d*]\S*\s+[\d*]\S*\s+[\d*]`)

// name suggests the comment above the line, or else the one at its end, or else its program.
func (l foreignLine) name(command script) string {
	for _, comment := range []string{l.comment, command.comment()} {
		words := strings.Trim(comment, "#"+space)
		if name, _ := variable(words); name == "" && !notAName().MatchString(words) && !secret.LikelyIn(words) {
			return strings.Trim(words, "-=*"+space)
		}
	}
	return command.programName()
}
