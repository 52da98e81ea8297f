package foreign

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/envfile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/schedule"
)

// A foreign job is a copy of a declared one if it does the same work, usually because someone retyped it.

// afterCommand matches a comment or redirections at the end of a shell line, which people drop when they retype it.
var afterCommand = text.Pattern(`(\s*[12&]?>>?\s*&?[^\s;|&]+)*(\s+#.*)?\s*$`)

// shellLine writes a command as one line. Of a line for a shell, it drops what matches the ending.
func shellLine(argv []string, ending *regexp.Regexp) string {
	if len(argv) == 3 && (argv[1] == "-c" || argv[1] == "-lc") {
		// The pattern is slow, so it is given only the text from the first redirection or comment on. That starts at the
		// first > or #, with the spaces and the 1, 2 or & before it.
		line := argv[2]
		start := strings.TrimRight(line[:strings.IndexAny(line+"#", ">#")], "12& \t\n\f\r")
		return start + ending.ReplaceAllString(line[len(start):], "")
	}
	return shellescape.QuoteCommand(argv)
}

var withoutQuotes = strings.NewReplacer(`"`, "", "'", "")

// workOf describes what a job does, in a form that survives retyping. It is "" if that cannot be told.
func workOf(job adapters.Job) string { return describeWork(job, afterCommand()) }

func describeWork(job adapters.Job, ending *regexp.Regexp) string {
	line := withoutQuotes.Replace(shellLine(job.Command, ending))
	return strings.Join(strings.Fields(line+" "+job.Stdin+" "+job.Prompt+" "+job.Native.Event+" "+job.Native.Script), " ")
}

// Index holds the enabled declared jobs by their work. It leaves out a job whose own original is there and switched
// off, since another line that runs the same command is then a job of its own.
type Index map[string][]*adapters.Job

// IndexByWork indexes the declared jobs.
func IndexByWork(jobs []adapters.Job, foreign []adapters.Foreign, adopted Adoptions) Index {
	originalWork := map[string]string{}
	for _, f := range foreign {
		if a, known := adopted.ByID[f.ID]; known && !f.IsLive() {
			originalWork[a.Name] = workOf(f.Job)
		}
	}
	index := Index{}
	for i, job := range jobs {
		if work := workOf(job); work != "" && !job.Disabled && originalWork[job.Name()] != work {
			index[work] = append(index[work], &jobs[i])
		}
	}
	return index
}

// Of returns the declared jobs that do a foreign one's work, at any time.
func (index Index) Of(foreign adapters.Foreign) []*adapters.Job { return index[workOf(foreign.Job)] }

// Claim returns the declared job that seems to do a foreign one's work at the same times. Each is returned only once.
func (index Index) Claim(foreign adapters.Foreign) (adapters.Job, bool) {
	work := workOf(foreign.Job)
	i := slices.IndexFunc(index[work], func(job *adapters.Job) bool { return SameTimes(*job, foreign.Job) })
	if i < 0 {
		return adapters.Job{}, false
	}
	job := index[work][i]
	index[work] = slices.Delete(index[work], i, i+1)
	return *job, true
}

// discarded matches a comment, or redirections that keep nothing, at the end of a shell line.
var discarded = text.Pattern(`(\s*[12&]?>>?\s*(/dev/null|&[12]))*(\s+#.*)?\s*$`)

// Differences names whatever could make a declared job another piece of work than its foreign copy. How a job is
// supervised does not count. The promised variables count as the declared job's.
func Differences(foreign, declared adapters.Job, promised map[string]string) (fields []string) {
	variables := map[string]string{}
	maps.Copy(variables, promised)
	for _, path := range declared.EnvFiles {
		read, err := envfile.Read(path, nil)
		if err != nil && promised == nil {
			fields = append(fields, "env_file")
		}
		maps.Copy(variables, read)
	}
	maps.Copy(variables, declared.Env)
	declared.Env = variables
	if !SameTimes(foreign, declared) {
		fields = append(fields, "cron")
	}
	if declared.Dir == declared.Workspace { // whoever retyped it saw no need for a folder
		declared.Dir = foreign.Dir
	}
	for _, difference := range config.Compare(essence(foreign), essence(declared)) {
		fields = append(fields, difference.Field)
	}
	return fields
}

// essence is the part of a job that says what work it does.
func essence(job adapters.Job) adapters.Job {
	env := maps.Clone(job.Env)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return name == "PATH" || name == "SHELL" || strings.HasPrefix(name, "KEEPTIME_")
	})
	work := adapters.Job{
		Zone: job.Zone, Command: []string{withSingleSpaces(shellLine(job.Command, discarded()))}, Stdin: job.Stdin, Dir: job.Dir, Env: env,
		Prompt: job.Prompt, Model: job.Model, Native: job.Native,
	}
	if job.Prompt != "" {
		work.Delivery = adapters.Delivery{Channel: job.Delivery.Channel, To: job.Delivery.To}
	}
	return work
}

// withSingleSpaces evens out the spaces between a command's words, but not those in quotes.
func withSingleSpaces(command string) string {
	return quotedOrSpaces().ReplaceAllStringFunc(command, func(match string) string {
		if strings.Trim(match, " \t") == "" {
			return " "
		}
		return match
	})
}

var quotedOrSpaces = text.Pattern(`\\.|'[^']*'|"(?:\\.|[^"\\])*"|[ \t]+`)

// SameTimes compares two schedules by their coming slots, since one has many spellings. It ignores the zones.
func SameTimes(a, b adapters.Job) bool {
	const slotsCompared = 400
	first, firstErr := schedule.Parse(a.Cron, "UTC")
	second, secondErr := schedule.Parse(b.Cron, "UTC")
	if a.Cron == b.Cron || firstErr != nil || secondErr != nil {
		return a.Cron == b.Cron
	}
	slot := time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC)
	for range slotsCompared {
		next := first.Next(slot)
		if next.IsZero() || !next.Equal(second.Next(slot)) {
			return false
		}
		slot = next
	}
	return true
}
