package crontab

import (
	osuser "os/user"
	"path/filepath"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// A system crontab has a user's name between each schedule and its command. Keeptime handles user crontabs only.

const userCrontabsOnly = "a system crontab, as in /etc/cron.d, whose lines name a user; Keeptime handles user crontabs only, " +
	"so move each line, without the name, into that user's crontab"

// isSystemCrontab knows the files that cron reads in that way, under any name that leads to them.
func isSystemCrontab(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	return safefile.Same(path, "/etc/crontab") ||
		safefile.Same(filepath.Dir(path), "/etc/cron.d") || target != "" && safefile.Same(filepath.Dir(target), "/etc/cron.d")
}

// userAndCommand matches a plain word, and then another that is no option or operator.
var userAndCommand = text.Pattern(`^([A-Za-z_][\w.-]*)[ \t]+(?:-[nq][ \t]+)*([^\s<>|&;#-]\S*)`)

// startsCommand has the words of a shell's own that a command may start with.
const startsCommand = "cd test [ [[ . source eval exec command builtin type hash export set unset umask ulimit trap " +
	"if for while until case time { ( ! echo printf"

func isCommand(word string, job adapters.Job) bool {
	return isOneOf(word, startsCommand) || wrapper().MatchString(word) || child.Exists(word, job.Dir, filepath.SplitList(job.Env["PATH"]))
}

// userColumn returns the first word of a job's command if that is an account and no program, or else "".
func userColumn(job adapters.Job) string {
	match := userAndCommand().FindStringSubmatch(job.Command[2])
	if match == nil || isCommand(match[1], job) {
		return ""
	}
	if _, err := osuser.Lookup(match[1]); err != nil {
		return ""
	}
	return match[1]
}

// looksLikeSystemCrontab reports whether the jobs of a file are those of a system crontab that lies elsewhere. Each of
// them could then start with a user, and one of them plainly does, or else the file's folder says so.
func looksLikeSystemCrontab(path string, jobs []adapters.Foreign) bool {
	isPlain := false
	for _, f := range jobs {
		match := userAndCommand().FindStringSubmatch(f.Job.Command[2])
		if match == nil {
			return false
		}
		// The account may be one of another machine.
		commandComesSecond := !isCommand(match[1], f.Job) && isCommand(match[2], f.Job)
		isPlain = isPlain || userColumn(f.Job) != "" || commandComesSecond || filepath.Base(filepath.Dir(path)) == "cron.d" && !isCommand(match[1], f.Job)
	}
	return isPlain
}
