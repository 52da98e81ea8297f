package reconcile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// A tool that wrote a crontab line may put it back after we have adopted it, and the work is then done twice. No list
// knows every such tool, so each plan looks for the line. It goes by what the line runs, since spacing, comments and
// the schedule may all have changed.

// commandID identifies what a job runs, and reveals nothing of it. Unlike workOf, it tells `dump >a` from `dump >b`.
func commandID(job adapters.Job) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(describeWork(job, discarded()))))
}

// blockPutBack blocks each adopted job whose original is live again.
func (r *Reconciler) blockPutBack(ctx context.Context, d *Declaration) error {
	host, ok := r.Target().Importer, r.Target().Importer != nil
	adopted, _ := adoptionsOf(r.Config.Dir).Load() // an import reports the damage
	if !ok || r.isAdopting || len(adopted.ByID) == 0 || len(d.Jobs) == 0 {
		return nil
	}
	foreign, err := host.Foreign(ctx)
	if err != nil {
		return fmt.Errorf("cannot tell whether an adopted job's original is live again: %w", err)
	}
	putBack := r.findPutBack(d.Jobs, foreign, adopted)
	for _, f := range foreign {
		if job, found := putBack[f.ID]; found {
			d.Blockers = append(d.Blockers, Blocker{Key: job.Key, Reason: fmt.Sprintf(
				"the job that it was imported from is live again (%s), so the work is done twice. Switch that one off, and stop whatever put it back; "+
					"or delete %s from keeptime.yaml, and apply. If they are two jobs, see `reconcile import`", text.OneLine(f.Label), job.Name())})
		}
	}
	return nil
}

// findPutBack returns, by the ID of each foreign job that has been put back, the job that had taken its place.
func (r *Reconciler) findPutBack(jobs []adapters.Job, foreign []adapters.Foreign, adopted adoptions) map[string]adapters.Job {
	live := map[string][]adapters.Foreign{}
	for _, f := range foreign {
		if !isOff(f) {
			id := commandID(f.Job)
			live[id] = append(live[id], f)
		}
	}
	putBack := map[string]adapters.Job{}
	for command, successors := range r.adoptedJobs(jobs, foreign, adopted) {
		// Some lines with the same command were never adopted. They are known by their schedules, or by their number.
		left, recorded := adopted.Left[command]
		left = slices.Clone(left)
		hasGrown := recorded && len(live[command]) > len(left)
		for _, f := range live[command] {
			if i := slices.Index(left, f.Job.Cron); i >= 0 {
				left = slices.Delete(left, i, i+1)
				continue
			}
			i := slices.IndexFunc(successors, func(job adapters.Job) bool { return sameTimes(job, f.Job) })
			if _, wasAdopted := adopted.ByID[f.ID]; i >= 0 || wasAdopted || hasGrown {
				putBack[f.ID] = successors[max(i, 0)]
			}
		}
	}
	return putBack
}

// adoptedJobs returns the enabled jobs that took the place of a foreign one, by the commandID of each and of its
// original. A job may have been renamed or edited since.
func (r *Reconciler) adoptedJobs(jobs []adapters.Job, foreign []adapters.Foreign, adopted adoptions) map[string][]adapters.Job {
	byKey, byCommand := map[string]adapters.Job{}, map[string][]adapters.Job{}
	for _, job := range jobs {
		if !job.Disabled {
			id := commandID(job)
			byKey[job.Key], byCommand[id] = job, append(byCommand[id], job)
		}
	}
	for former, key := range r.successors(Scope{}) {
		if job, enabled := byKey[key]; enabled {
			byKey[former] = job
		}
	}
	found := map[string][]adapters.Job{}
	for _, a := range adopted.ByID {
		if job, enabled := byKey[r.Place.Prefix+a.Name]; enabled && a.Done {
			id := commandID(job)
			found[id] = byCommand[id]
		}
	}
	for _, original := range foreign {
		a := adopted.ByID[original.ID]
		if !a.Done {
			continue
		}
		id := commandID(original.Job)
		job, enabled := byKey[r.Place.Prefix+a.Name]
		switch {
		case byCommand[id] != nil:
			found[id] = byCommand[id]
		case enabled && (isOff(original) || sharesAWord(job, original.Job)): // or else only the name has been used again
			found[id] = append(found[id], job)
		}
	}
	return found
}

func sharesAWord(a, b adapters.Job) bool {
	words := strings.Fields(workOf(a))
	return slices.ContainsFunc(strings.Fields(workOf(b)), func(word string) bool { return slices.Contains(words, word) })
}

// leftBeside returns what adoptions.Left is to say once these jobs are adopted. The others are all the foreign jobs
// that have not been put back.
func leftBeside(imported []ImportedJob, others []adapters.Foreign) map[string][]string {
	left, isImported := map[string][]string{}, map[string]bool{}
	for _, job := range imported {
		left[commandID(job.Original.Job)], isImported[job.Original.ID] = []string{}, true
	}
	for _, f := range others {
		id := commandID(f.Job)
		if left[id] != nil && !isOff(f) && !isImported[f.ID] {
			left[id] = append(left[id], f.Job.Cron)
		}
	}
	return left
}
