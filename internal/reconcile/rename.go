package reconcile

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
)

// Rename is a declared job that is about to take over from a job with one of its former names. Both are keys.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func findInstalled(jobs []adapters.Installed, key string) (adapters.Installed, bool) {
	for i := range jobs { // by index, since a job is large to copy
		if jobs[i].Key == key {
			return jobs[i], true
		}
	}
	return adapters.Installed{}, false
}

// successors has, for each former key, the key of the job that claims it.
func (r *Reconciler) successors(scope Scope) map[string]string {
	successors := map[string]string{}
	if scope.RemoveAll {
		return successors
	}
	for _, job := range r.Config.Jobs {
		for _, name := range job.RenamedFrom {
			successors[r.Place.Prefix+name] = r.Place.Prefix + job.Name
		}
	}
	return successors
}

// renames finds the jobs that the host does not hold yet, and that have a predecessor. That is the first former name
// that is installed, or else the first that is on record, as it is after an apply that stopped halfway.
func (r *Reconciler) renames(installed []adapters.Installed, scope Scope) (renames []Rename) {
	keys := map[string]bool{}
	for _, job := range installed {
		keys[job.Key] = true
	}
	isInstalled := func(name string) bool { return keys[r.Place.Prefix+name] }
	lastApply := sync.OnceValue(func() state.Installed { return state.LastApply(r.Config.Dir) })
	for _, job := range r.Config.Jobs {
		if len(job.RenamedFrom) == 0 || scope.RemoveAll || isInstalled(job.Name) {
			continue
		}
		i := slices.IndexFunc(job.RenamedFrom, isInstalled)
		if i < 0 {
			since := lastApply().Since
			i = slices.IndexFunc(job.RenamedFrom, func(name string) bool { return !since[r.Place.Prefix+name].IsZero() })
		}
		if i >= 0 {
			renames = append(renames, Rename{From: r.Place.Prefix + job.RenamedFrom[i], To: r.Place.Prefix + job.Name})
		}
	}
	return renames
}

// keepOffsets leaves a renamed job the delay that its jitter gave it before. With another, a slot could run twice.
func (r *Reconciler) keepOffsets(jobs []adapters.Job, installed []adapters.Installed, renames []Rename) {
	renamed := Plan{Renames: renames}
	jitters := map[string]time.Duration{}
	for _, declared := range r.Config.Jobs {
		if declared.Jitter > 0 {
			jitters[r.Place.Prefix+declared.Name] = declared.Jitter
		}
	}
	for i, job := range jobs {
		jitter, from := jitters[job.Key], renamed.RenamedFrom(job.Key)
		if jitter == 0 || from == "" && !state.WasRenamed(r.Config.Dir, job.Key) {
			continue
		}
		if old, found := findInstalled(installed, cmp.Or(from, job.Key)); found && old.Offset > 0 && old.Offset <= jitter {
			jobs[i].Offset = old.Offset
		}
	}
}

// withRenamed widens a scope, so that a job and its former names are applied together or not at all.
func (r *Reconciler) withRenamed(scope Scope) Scope {
	for _, job := range r.Config.Jobs {
		if names := append([]string{job.Name}, job.RenamedFrom...); len(scope.Names) > 0 && slices.ContainsFunc(names, scope.covers) {
			scope.Names = slices.Concat(scope.Names, names)
		}
	}
	return scope
}

// blockRenames keeps a job from running under both names or under neither. A blocked job keeps its former keys
// installed, and one whose former key has to stay is blocked. It needs the plan's skips, which follow blocked.
func (r *Reconciler) blockRenames(plan *Plan, blocked map[string]bool, scope Scope) {
	for _, job := range plan.Installed {
		key := plan.Successors[job.Key]
		if key != "" && !blocked[key] && scope.covers(r.Name(key)) && plan.skips(adapters.Change{Action: adapters.Remove, Key: job.Key}) {
			blocked[key] = true
			plan.Blockers = append(plan.Blockers, Blocker{Key: key, Reason: "it cannot be removed under its former name, " + job.Name()})
		}
	}
	for former, key := range plan.Successors {
		blocked[former] = blocked[former] || blocked[key]
	}
}

// linkRenames tells each renamed job's change its former key, and moves the removal of that key to just before it.
func (p *Plan) linkRenames() {
	if len(p.Successors) == 0 {
		return
	}
	former := map[string]string{}
	for _, rename := range p.Renames {
		former[rename.To] = rename.From
	}
	first := map[string]int{} // where each key's changes start
	for i, change := range slices.Backward(p.Changes) {
		first[change.Key] = i
		p.Changes[i].Former = former[change.Key]
	}
	// Each place holds the removals that have moved there, and then its own change.
	places := make([][]adapters.Change, len(p.Changes))
	for i, change := range slices.Backward(p.Changes) {
		if successor, found := first[p.Successors[change.Key]]; found && successor < i {
			places[successor] = slices.Insert(places[successor], 0, change)
		} else {
			places[i] = append(places[i], change)
		}
	}
	p.Changes = slices.Concat(places...)
}

// RenamedFrom returns the key from which a job takes over in this plan, or "".
func (p *Plan) RenamedFrom(key string) string {
	for _, rename := range p.Renames {
		if rename.To == key {
			return rename.From
		}
	}
	return ""
}

// recordIdentities settles what each job that is about to be created starts with: its predecessor's state if it is
// renamed, its own if it is only put back or moved, and none if it is new. before is the record ahead of this apply.
func (r *Reconciler) recordIdentities(ctx context.Context, record *state.Installed, before state.Installed, plan *Plan) error {
	desired := map[string]bool{}
	for _, job := range plan.Desired {
		desired[job.Key] = true
	}
	for _, change := range plan.Changes {
		var err error
		switch from := plan.RenamedFrom(change.Key); {
		case change.Action == adapters.Remove && !desired[change.Key]:
			record.Removed = append(record.Removed, change.Key)
		case change.Action != adapters.Create:
		case from != "":
			err = r.succeed(ctx, record, before.Since, from, change.New, plan)
		case before.WasRemoved(change.Key):
			err = state.ResetJob(r.Config.Dir, change.Key)
		}
		if err != nil {
			return err
		}
	}
	record.Removed = slices.DeleteFunc(record.Removed, func(key string) bool { return desired[key] && !plan.skips(adapters.Change{Key: key}) })
	slices.Sort(record.Removed)
	record.Removed = slices.Compact(record.Removed)
	return nil
}

// succeed gives a job all that is kept under its former key.
func (r *Reconciler) succeed(ctx context.Context, record *state.Installed, since map[string]time.Time, from string, job adapters.Job, plan *Plan) error {
	old, installed := findInstalled(plan.Installed, from)
	if !installed && !since[job.Key].IsZero() && state.SharesJobFiles(r.Config.Dir, from, job.Key) { // an earlier apply has done it
		record.Since[job.Key] = since[job.Key]
		return nil
	}
	if installed && !restartsSchedule(adapters.Change{Action: adapters.Update, Old: old, New: job}) {
		record.Since[job.Key] = record.Since[from]
	}
	if err := state.PassJobFiles(r.Config.Dir, from, job.Key); err != nil {
		return err
	}
	return r.Courier.Rename(ctx, from, job.Key)
}

// awaited lists the keys whose records have to stay even if no host holds them: those of declared jobs, and the former
// keys of jobs that have yet to take over.
func (r *Reconciler) awaited(verified *Plan, scope Scope) (keys []string) {
	for _, job := range verified.Desired {
		keys = append(keys, job.Key)
	}
	for _, job := range r.Config.Jobs {
		if !scope.RemoveAll {
			keys = append(keys, r.Place.Prefix+job.Name)
		}
	}
	for _, rename := range r.renames(verified.Installed, scope) {
		keys = append(keys, rename.From)
	}
	return keys
}
