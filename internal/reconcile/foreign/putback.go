package foreign

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/config"
)

// A tool that wrote a crontab line may put it back after we have adopted it, and the work is then done twice. No list
// knows every such tool, so each plan looks for the line. It goes by what the line runs, since spacing, comments and
// the schedule may all have changed.

// commandID identifies what a job runs, and reveals nothing of it. Unlike workOf, it tells `dump >a` from `dump >b`.
func commandID(job adapters.Job) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(describeWork(job, discarded()))))
}

// PutBack returns, by the ID of each foreign job that has been put back, the job that had taken its place.
func (a Adoptions) PutBack(cfg *config.Config, jobs []adapters.Job, foreign []adapters.Foreign) map[string]adapters.Job {
	live := map[string][]adapters.Foreign{}
	for _, f := range foreign {
		if f.IsLive() {
			id := commandID(f.Job)
			live[id] = append(live[id], f)
		}
	}
	putBack := map[string]adapters.Job{}
	for command, successors := range a.adoptedJobs(cfg, jobs, foreign) {
		// Some lines with the same command were never adopted. They are known by their schedules, or by their number.
		left, recorded := a.Left[command]
		left = slices.Clone(left)
		hasGrown := recorded && len(live[command]) > len(left)
		for _, f := range live[command] {
			if i := slices.Index(left, f.Job.Cron); i >= 0 {
				left = slices.Delete(left, i, i+1)
				continue
			}
			i := slices.IndexFunc(successors, func(job adapters.Job) bool { return SameTimes(job, f.Job) })
			if _, wasAdopted := a.ByID[f.ID]; i >= 0 || wasAdopted || hasGrown {
				putBack[f.ID] = successors[max(i, 0)]
			}
		}
	}
	return putBack
}

// adoptedJobs returns the enabled jobs that took the place of a foreign one, by the commandID of each and of its
// original. A job may have been renamed or edited since.
func (a Adoptions) adoptedJobs(cfg *config.Config, jobs []adapters.Job, foreign []adapters.Foreign) map[string][]adapters.Job {
	byKey, byCommand := map[string]adapters.Job{}, map[string][]adapters.Job{}
	for _, job := range jobs {
		if !job.Disabled {
			id := commandID(job)
			byKey[job.Key], byCommand[id] = job, append(byCommand[id], job)
		}
	}
	for former, key := range cfg.Successors() {
		if job, enabled := byKey[key]; enabled {
			byKey[former] = job
		}
	}
	found := map[string][]adapters.Job{}
	for _, adoption := range a.ByID {
		if job, enabled := byKey[cfg.Prefix()+adoption.Name]; enabled && adoption.Done {
			id := commandID(job)
			found[id] = byCommand[id]
		}
	}
	for _, original := range foreign {
		adoption := a.ByID[original.ID]
		if !adoption.Done {
			continue
		}
		id := commandID(original.Job)
		job, enabled := byKey[cfg.Prefix()+adoption.Name]
		switch {
		case byCommand[id] != nil:
			found[id] = byCommand[id]
		case enabled && (!original.IsLive() || sharesAWord(job, original.Job)): // or else only the name has been used again
			found[id] = append(found[id], job)
		}
	}
	return found
}

func sharesAWord(a, b adapters.Job) bool {
	words := strings.Fields(workOf(a))
	return slices.ContainsFunc(strings.Fields(workOf(b)), func(word string) bool { return slices.Contains(words, word) })
}

// LeftBeside returns what Adoptions.Left is to say once these jobs are adopted. The others are all the foreign jobs
// that have not been put back.
func LeftBeside(imported, others []adapters.Foreign) map[string][]string {
	left, isImported := map[string][]string{}, map[string]bool{}
	for _, original := range imported {
		left[commandID(original.Job)], isImported[original.ID] = []string{}, true
	}
	for _, f := range others {
		id := commandID(f.Job)
		if left[id] != nil && f.IsLive() && !isImported[f.ID] {
			left[id] = append(left[id], f.Job.Cron)
		}
	}
	return left
}
