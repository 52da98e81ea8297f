package reconcile

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// A twin is a foreign job that does the same work as a declared one, usually because it was retyped.

// afterCommand matches a comment or redirections at the end of a shell line, which people drop when they retype it.
var afterCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\s*[12&]?>>?\s*&?[^\s;|&]+)*(\s+#.*)?\s*$`)
})

// workOf describes what a job does, in a form that survives retyping. It is "" if that cannot be told.
func workOf(job adapters.Job) string {
	line := strings.Join(job.Command, " ")
	if argv := job.Command; len(argv) == 3 && (argv[1] == "-c" || argv[1] == "-lc") {
		line = afterCommand().ReplaceAllString(argv[2], "")
	}
	line = strings.NewReplacer(`"`, "", "'", "").Replace(line)
	return strings.Join(strings.Fields(line+" "+job.Stdin+" "+job.Prompt), " ")
}

// twinIndex holds the enabled declared jobs by their work. It leaves out those that were adopted, since another line
// that runs the same command is then a job of its own.
type twinIndex map[string][]adapters.Job

func newTwinIndex(jobs []adapters.Job, adopted adoptions) twinIndex {
	wasAdopted := map[string]bool{}
	for _, a := range adopted.ByID {
		wasAdopted[a.Name] = true
	}
	index := twinIndex{}
	for _, job := range jobs {
		if work := workOf(job); work != "" && !job.Disabled && !wasAdopted[job.Name()] {
			index[work] = append(index[work], job)
		}
	}
	return index
}

// claim returns the declared job that does a foreign one's work at the same times. Each is returned only once.
func (index twinIndex) claim(foreign adapters.Foreign) (adapters.Job, bool) {
	work := workOf(foreign.Job)
	i := slices.IndexFunc(index[work], func(job adapters.Job) bool { return sameTimes(job, foreign.Job) })
	if i < 0 {
		return adapters.Job{}, false
	}
	twin := index[work][i]
	index[work] = slices.Delete(index[work], i, i+1)
	return twin, true
}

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
	host, ok := r.Target().Host.(adapters.Importer)
	if !ok || len(plan.Desired) == 0 {
		return
	}
	foreign, err := host.Foreign(ctx)
	if err != nil {
		plan.Advice = append(plan.Advice, "the other jobs on the host could not be compared with ours: "+err.Error())
	}
	adopted, _ := adoptionsOf(r.Config.Dir).Load() // an import reports the damage
	twins := newTwinIndex(plan.Desired, adopted)
	for _, f := range foreign {
		if f.Adopted || f.Job.Disabled {
			continue
		}
		var names []string
		if earlier, known := adopted.ByID[f.ID]; known && slices.ContainsFunc(plan.Desired, func(job adapters.Job) bool {
			return job.Name() == earlier.Name && !job.Disabled
		}) {
			names = append(names, earlier.Name)
		}
		for _, job := range twins[workOf(f.Job)] {
			names = append(names, job.Name())
		}
		for _, name := range names {
			plan.Advice = append(plan.Advice, fmt.Sprintf("%s has a live twin that is not ours (%s), so its work may be done twice; "+
				"switch that off, or see `reconcile import`", name, text.OneLine(f.Label)))
		}
	}
}
