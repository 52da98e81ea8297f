package reconcile

import (
	"context"
	"fmt"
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

// A twin is a foreign job that does the same work as a declared one, usually because it was retyped.

// afterCommand matches a comment or redirections at the end of a shell line, which people drop when they retype it.
var afterCommand = text.Pattern(`(\s*[12&]?>>?\s*&?[^\s;|&]+)*(\s+#.*)?\s*$`)

// shellLine writes a command as one line. Of a line for a shell, it drops what matches the ending.
func shellLine(argv []string, ending *regexp.Regexp) string {
	if len(argv) == 3 && (argv[1] == "-c" || argv[1] == "-lc") {
		return ending.ReplaceAllString(argv[2], "")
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

// twinIndex holds the enabled declared jobs by their work. It leaves out a job whose own original is there and switched
// off, since another line that runs the same command is then a job of its own.
type twinIndex map[string][]*adapters.Job

func newTwinIndex(jobs []adapters.Job, foreign []adapters.Foreign, adopted adoptions) twinIndex {
	originalWork := map[string]string{}
	for _, f := range foreign {
		if a, known := adopted.ByID[f.ID]; known && isOff(f) {
			originalWork[a.Name] = workOf(f.Job)
		}
	}
	index := twinIndex{}
	for i, job := range jobs {
		if work := workOf(job); work != "" && !job.Disabled && originalWork[job.Name()] != work {
			index[work] = append(index[work], &jobs[i])
		}
	}
	return index
}

// claim returns the declared job that seems to do a foreign one's work at the same times. Each is returned only once.
func (index twinIndex) claim(foreign adapters.Foreign) (adapters.Job, bool) {
	work := workOf(foreign.Job)
	i := slices.IndexFunc(index[work], func(job *adapters.Job) bool { return sameTimes(*job, foreign.Job) })
	if i < 0 {
		return adapters.Job{}, false
	}
	twin := index[work][i]
	index[work] = slices.Delete(index[work], i, i+1)
	return *twin, true
}

// discarded matches a comment, or redirections that keep nothing, at the end of a shell line.
var discarded = text.Pattern(`(\s*[12&]?>>?\s*(/dev/null|&[12]))*(\s+#.*)?\s*$`)

// twinDifferences names whatever could make a declared job another piece of work than its twin. How a job is
// supervised does not count. The promised variables count as the declared job's.
func twinDifferences(foreign, declared adapters.Job, promised map[string]string) (fields []string) {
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
	if !sameTimes(foreign, declared) {
		fields = append(fields, "cron")
	}
	if declared.Dir == declared.Workspace { // whoever retyped it saw no need for a folder
		declared.Dir = foreign.Dir
	}
	for _, difference := range differences(adapters.Installed{Job: essence(foreign)}, essence(declared)) {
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
	return adapters.Job{
		Zone: job.Zone, Command: []string{withSingleSpaces(shellLine(job.Command, discarded()))}, Stdin: job.Stdin, Dir: job.Dir, Env: env,
		Prompt: job.Prompt, Model: job.Model, Native: job.Native,
		Delivery: adapters.Delivery{Channel: keyword(job.Prompt != "", job.Delivery.Channel), To: keyword(job.Prompt != "", job.Delivery.To)},
	}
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

// sameTimes compares two schedules by their coming slots, since one has many spellings. It ignores the zones.
func sameTimes(a, b adapters.Job) bool {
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

// warnOfTwins adds advice for each declared job whose work a live foreign job does too.
func (r *Reconciler) warnOfTwins(ctx context.Context, plan *Plan) {
	host, ok := r.Target().Importer, r.Target().Importer != nil
	if !ok || len(plan.Desired) == 0 {
		return
	}
	foreign, err := host.Foreign(ctx)
	if err != nil {
		plan.Advice = append(plan.Advice, "the other jobs on the host could not be compared with ours: "+err.Error())
	}
	adopted, _ := adoptionsOf(r.Config.Dir).Load() // an import reports the damage
	twins := newTwinIndex(plan.Desired, foreign, adopted)
	for _, f := range slices.DeleteFunc(foreign, isOff) {
		var names []string
		if adopted.ByID[f.ID].Name == config.ReminderName && r.declares(config.ReminderName) {
			names = append(names, config.ReminderName)
		}
		for _, job := range twins[workOf(f.Job)] {
			names = append(names, job.Name())
		}
		for _, name := range names {
			if slices.ContainsFunc(plan.Blockers, func(b Blocker) bool { return r.Name(b.Key) == name }) {
				continue
			}
			plan.Advice = append(plan.Advice, fmt.Sprintf("%s has a live twin that is not ours (%s), so its work may be done twice; "+
				"switch that off, or see `reconcile import`", name, text.OneLine(f.Label)))
		}
	}
}
