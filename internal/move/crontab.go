package move

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/schedule"
)

// CronJob is a declared job as plain cron can have it.
type CronJob struct {
	Name string `json:"name"`
	// Line is "" if cron cannot do the job at all.
	Line string `json:"line,omitempty"`
	// Off says why the job has no live line, or is "".
	Off string `json:"off,omitempty"`
	// Loses is what the job has under Keeptime and the line does not, beside what every job loses.
	Loses []string `json:"loses,omitempty"`
}

// Crontab returns today's jobs as lines that need nothing of Keeptime.
func Crontab(r *reconcile.Reconciler) (jobs []CronJob) {
	for _, job := range r.Config.Jobs {
		plain := cronJob(r.Config, job, config.LocalZone())
		switch {
		case plain.Off != "":
		case job.Disabled:
			plain.Off = "it is disabled"
		case r.IsPausedAt(job.Key, r.Clock.Now()):
			plain.Off = "it is paused"
		}
		jobs = append(jobs, plain)
	}
	if profile, _ := owner.LoadProfile(r.Config.Dir); profile.Confirmed() { // a broken profile declares no reminder
		jobs = append(jobs, CronJob{Name: config.ReminderName, Off: partOfKeeptime})
	}
	return jobs
}

const partOfKeeptime = "it is a part of Keeptime"

func cronJob(cfg *config.Config, job config.Job, cronZone string) CronJob {
	plain, when := CronJob{Name: job.Name()}, cronFields(job.Schedule.Cron)
	switch {
	case job.Run != "":
		plain.Off = partOfKeeptime
	case len(job.Command) == 0:
		plain.Off = "it needs an agent's scheduler"
	case job.Container.Image != "":
		plain.Off = "it runs in a container"
	case len(job.After) > 0:
		plain.Off, plain.Line = "it follows "+strings.Join(job.After, ", ")+"; join it to that line with &&", cronCommand(cfg, job)
	case when == "":
		plain.Off, plain.Line = "cron cannot say its schedule, "+schedule.Capitalize(job.Cron)+"; write one before this command", cronCommand(cfg, job)
	case slices.ContainsFunc(job.EnvFiles, shellMisreads):
		plain.Off, plain.Line = "a shell would misread its env_file; write each line there as NAME='value', with Unix line ends", when+" "+cronCommand(cfg, job)
	default:
		plain.Line, plain.Loses = when+" "+cronCommand(cfg, job), losses(job, cronZone)
	}
	return plain
}

// sharedSyntax matches the env_files that mean the same to a shell as to Keeptime.
var sharedSyntax = text.Pattern(`\A(?:[ \t]*(?:(?:export +)?\w+=` +
	`(?:'[^']*'|"(?:[^"\\$` + "`" + `]|\\["\\$]|\$\{?[A-Z_])*"|~?(?:[\w/.,:@%+=-]|\$[A-Z_]|\$\{\w+\})*)(?:[ \t]+#.*|[ \t]*)|#.*)?(?:\n|\z))*\z`)

func shellMisreads(envFile string) bool {
	data, _ := safefile.Read(envFile, sizeLimit) // a missing file fails the run under either
	return !sharedSyntax().Match(data)
}

// cronFields returns a schedule as every cron reads it, or "".
func cronFields(cron schedule.Cron) string {
	if written := schedule.Capitalize(cron.String()); cron.AtBoot() || !strings.ContainsAny(written, "@L#") {
		return written
	}
	return ""
}

// losses names the job's keys that its line has no equal for.
func losses(job config.Job, cronZone string) (lost []string) {
	note := func(applies bool, what string) {
		if applies {
			lost = append(lost, what)
		}
	}
	note(!sameClock(job.Schedule.Zone, schedule.ZoneOrUTC(cronZone)), "timezone (cron goes by the machine's clock, and not by "+job.Zone+")")
	note(job.Timeout > 0, "timeout")
	note(job.CatchUp > 0, "catch_up")
	note(job.Jitter > 0, "jitter")
	note(job.Delivery != adapters.Delivery{}, "deliver (cron mails the output)")
	note(job.Delivery == adapters.Delivery{} && !job.MailOutput, "mail: failure (cron mails any output, and no silent failure)")
	note(!job.KeepBackground, "background: stop")
	// The keys cleared here need no note of their own: the line has an equal for them, they were noted above, or, like
	// alerts, every exported job loses them.
	rest := job.Job
	rest.EnvFiles, rest.MailOutput, rest.KeepBackground, rest.RetryWait = nil, false, false, 0
	rest.Alert, rest.NoAlert = adapters.Delivery{}, false
	return slices.Concat(lost, config.KeysNeeding(config.Tick, rest), config.KeysNeeding(config.Agent, rest))
}

// sameClock reports whether two zones show the same time, in each month of the coming year.
func sameClock(a, b *time.Location) bool {
	for month := range 12 {
		at := time.Now().AddDate(0, month, 0)
		if at.In(a).Format(time.DateTime) != at.In(b).Format(time.DateTime) {
			return false
		}
	}
	return true
}

// cronCommand starts the job in its folder, with its variables and input. The values in an env_file stay there.
func cronCommand(cfg *config.Config, job config.Job) string {
	var steps []string
	if home, _ := os.UserHomeDir(); job.Dir != "" && job.Dir != home { // cron starts there
		steps = append(steps, "cd "+cronWord(job.Dir)+" || exit")
	}
	for _, file := range job.EnvFiles {
		steps = append(steps, "set -a; . "+cronWord(file)+"; set +a")
	}
	env := map[string]string{"PATH": strings.Join(cfg.SearchPath(), ":")}
	maps.Copy(env, job.Env)
	export := "export"
	for _, name := range slices.Sorted(maps.Keys(env)) {
		export += " " + name + "=" + cronWord(env[name])
	}
	var words []string
	for _, word := range job.Command {
		words = append(words, cronWord(word))
	}
	command := strings.Join(words, " ")
	if argv := job.Command; job.Stdin != "" {
		command = printing(job.Stdin) + " | " + command
	} else if len(argv) == 3 && argv[0] == "/bin/sh" && argv[1] == "-c" && !strings.ContainsAny(argv[2], "\\\r\n") {
		command = strings.ReplaceAll(argv[2], "%", `\%`) // cron's own shell reads it
	}
	return strings.Join(append(steps, export, command), "; ")
}

// cronWord spells a word for cron and then the shell. Cron ends a command at %, and some crons halve two backslashes in a
// row, so a backslash is parted from what follows it. A line break has to be printed.
func cronWord(word string) string {
	if strings.ContainsAny(word, "\r\n") {
		return `"$(` + printing(word) + `)"`
	}
	return strings.NewReplacer(`\`, `\''`, "%", `\%`).Replace(shellescape.Quote(word))
}

// printing is a command that prints exactly this text.
func printing(s string) string {
	return `printf \%b ` + cronWord(strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(s))
}
