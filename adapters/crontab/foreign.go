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
	index   int
	number  int    // as an editor shows it
	text    string // as it was before any adoption
	id      string
	adopted bool
	repeats bool   // a live line above has the same text
	comment string // the line directly above, if that is a comment
	manager string // the tool that wrote it, or ""
	env     map[string]string
	// stranded is true if its successor would have to stand above table.end, where cron would treat it differently.
	stranded bool
}

// revision changes with anything that changes what the line does, or whose it is.
func (l foreignLine) revision() string {
	return digest(fmt.Sprintf("%q %q %q", l.text, l.env, l.manager))
}

func digest(s string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s))) }

// foreignLines returns the lines that are neither ours, nor variables, nor comments, and those that Adopt switched off.
func (t table) foreignLines() []foreignLine {
	var found []foreignLine
	tools := newManagers(t.lines)
	var envAtEnd map[string]string
	env := map[string]string{}
	copies := map[string]int{}
	live := map[string]bool{}
	comment := ""
	for index, line := range t.lines {
		if index == t.end {
			envAtEnd = env
		}
		above := comment
		comment = ""
		line, adopted := strings.CutPrefix(line, adoptedPrefix)
		trimmed := strings.Trim(line, space)
		name, value := variable(line)
		switch {
		case trimmed == "" || t.ownLine(line) != nil:
			tools.next = ""
		case trimmed[0] == '#':
			if !tools.see(index, trimmed) {
				comment = trimmed
			}
		case name != "" && adopted: // to cron, a comment
		case name != "":
			env = maps.Clone(env) // the jobs above keep theirs
			env[name] = value
		default:
			copies[line]++
			found = append(found, foreignLine{
				index: index, number: t.numbers[index], text: line, id: fmt.Sprintf("%s-%d", digest(line), copies[line]), adopted: adopted,
				comment: above, manager: tools.take(line), env: env, repeats: live[line],
				stranded: index > t.end && !maps.Equal(leftToCron(env), leftToCron(envAtEnd)),
			})
			live[line] = live[line] || !adopted
		}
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

// brief says which line this is, and what it runs. The job's Env has the secrets that were taken out of the command.
func (l foreignLine) brief(defaultShell string) adapters.Foreign {
	_, written, _ := cutSchedule(strings.TrimLeft(l.text, " \t"))
	_, written = cutOptions(written)
	shell := valueOr(l.env, "SHELL", defaultShell)
	command, input := splitInput(written)
	command, secrets := liftSecrets(shell, command)
	job := adapters.Job{Command: []string{shell, "-c", command}, Stdin: input, Env: secrets}
	return adapters.Foreign{ID: l.id, Label: fmt.Sprintf("line %d", l.number), Job: job, Adopted: l.adopted, IsCronLine: true}
}

// describe turns the line into the job that does the same.
func (l foreignLine) describe(m machine) adapters.Foreign {
	when, written, isJob := cutSchedule(strings.TrimLeft(l.text, " \t"))
	options, written := cutOptions(written)
	cron, scheduleErr := m.calendar.convert(when)
	found := l.brief(m.shell)
	job := l.withSettings(found.Job, m)
	job.Cron = cron
	job.MailOutput = job.MailOutput && !slices.Contains(options, mailOnFailure)
	found.Job, found.Revision, found.Name = job, l.revision(), l.name(job.Command[2])
	switch {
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
		found.Notes = l.notes(m, job, options)
	}
	return found
}

// withSettings adds what cron would give the command.
func (l foreignLine) withSettings(job adapters.Job, m machine) adapters.Job {
	env := maps.Clone(l.env)
	maps.DeleteFunc(env, func(name, _ string) bool { return !isCarried(name) || !m.reads(name) })
	if _, isSet := env["PATH"]; !isSet {
		env["PATH"] = m.path
	}
	maps.Copy(env, job.Env)
	job.Env, job.Dir, job.Zone = env, valueOr(env, "HOME", m.home), m.zone
	job.Unlimited, job.KeepBackground = true, true
	job.MailOutput = valueOr(l.env, "MAILTO", "the user") != ""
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

// guardedCommand matches `[ TEST ] && COMMAND` with no other statement after it.
var guardedCommand = text.Pattern(`^(?:\[\[?|test)\s[^;]*&&[^;]*$`)

func (l foreignLine) notes(m machine, job adapters.Job, options []string) []string {
	var notes []string
	command := job.Command[2]
	if secret.LikelyIn(command) || secret.LikelyIn(job.Stdin) {
		notes = append(notes, "its command or input seems to hold a secret, which keeptime.yaml will show; move it to an `env_file` by hand")
	}
	if l.repeats {
		notes = append(notes, "an earlier line is the same, so the command runs twice, as before; delete one job if once is enough")
	}
	if guardedCommand().MatchString(command) && !strings.Contains(command, "||") {
		notes = append(notes, "whenever its test is false it exits with 1, which counts as a failure; to avoid that, write `if TEST; then COMMAND; fi`")
	}
	if zone := l.env["CRON_TZ"]; zone != "" && zone != job.Zone {
		notes = append(notes, fmt.Sprintf("this cron ignores CRON_TZ, so the job runs by %s, as before; set its `timezone` if you meant %s", job.Zone, zone))
	}
	if l.env[delayVariable] != "" && m.hasSettings {
		notes = append(notes, "it starts on time, without its "+delayVariable+"; set `jitter` to delay it")
	}
	if slices.Contains(options, doNotLog) {
		notes = append(notes, "it had the option "+doNotLog+", but cron logs Keeptime's line, which shows the command")
	}
	if strings.HasSuffix(l.text, "\r") {
		notes = append(notes, "its line ends in a carriage return, which cron passes on, and so does the imported job")
	}
	if !m.local && !safefile.Exists(job.Dir) {
		notes = append(notes, "its HOME, "+job.Dir+", does not exist here, and the job will not start without it")
	}
	if job.Env["BASH_ENV"] != "" && path.Base(job.Command[0]) == "bash" {
		notes = append(notes, "bash will also read BASH_ENV whenever cron calls Keeptime")
	}
	if _, isSet := l.env[workspace.EnvWorkspace]; isSet {
		notes = append(notes, "Keeptime sets "+workspace.EnvWorkspace+" itself, to the workspace that holds the job")
	}
	return notes
}

// notAName matches comments that say nothing about the job below: rulers, legends of the five fields, and jobs that
// have been commented out.
var notAName = text.Pattern(`(?i)^[^\pL]*$|dom\s+mon\s+dow|min\w*\W+hour\W+day|^[|│]|^@[a-z]+\s|^[\d*]\S*\s+[\d*]\S*\s+[\d*]`)

// name suggests the comment above the line, or else the one at its end, or else its program.
func (l foreignLine) name(command string) string {
	_, trailing := splitComment(command)
	for _, comment := range []string{l.comment, trailing} {
		words := strings.Trim(comment, "#"+space)
		if name, _ := variable(words); name == "" && !notAName().MatchString(words) && !secret.LikelyIn(words) {
			return strings.Trim(words, "-=*"+space)
		}
	}
	return programName(command)
}
