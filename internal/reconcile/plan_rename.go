package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/config"
)

// Rename is a declared job that is about to take over from a job with one of its former names. Both are keys.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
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

// widenToRenamed makes a scope hold a job and its former names together or not at all.
func widenToRenamed(scope Scope, jobs []config.Job) Scope {
	if len(scope.Names) == 0 {
		return scope
	}
	named := map[string]bool{}
	for _, name := range scope.Names {
		named[name] = true
	}
	scope.Names = slices.Clip(scope.Names) // so that appending copies them
	for i := range jobs {
		names := append([]string{jobs[i].Name()}, jobs[i].RenamedFrom...)
		if len(names) > 1 && slices.ContainsFunc(names, func(name string) bool { return named[name] }) {
			scope.Names = append(scope.Names, names...)
		}
	}
	return scope
}

// findRenames finds the jobs that the host does not hold yet, and that have a predecessor. That is the first former
// name that is installed, or else the first that is on record, as it is after an apply that stopped halfway.
func (p *Plan) findRenames() {
	cfg := p.declared.Config
	isInstalled := func(name string) bool { return p.holds(cfg.Prefix() + name) }
	isOnRecord := func(name string) bool { return !p.facts.LastApply.Since[cfg.Prefix()+name].IsZero() }
	for n := range cfg.Jobs {
		job := &cfg.Jobs[n]
		i := slices.IndexFunc(job.RenamedFrom, isInstalled)
		if i < 0 {
			i = slices.IndexFunc(job.RenamedFrom, isOnRecord)
		}
		if i >= 0 && !p.holds(job.Key) {
			p.Renames = append(p.Renames, Rename{From: cfg.Prefix() + job.RenamedFrom[i], To: job.Key})
		}
	}
}

// keepOffsets leaves a renamed job the delay that its jitter gave it before. With another, a slot could run twice.
func (p *Plan) keepOffsets() {
	for i := range p.Desired {
		job := &p.Desired[i]
		from := p.RenamedFrom(job.Key)
		if from == "" && !p.facts.WasRenamed[job.Key] {
			continue
		}
		declared, _ := p.declared.Config.Job(job.Key) // a host may keep only the offset
		if old, _ := adapters.Find(p.Installed, cmp.Or(from, job.Key)); old.Offset > 0 && old.Offset <= declared.Jitter {
			job.Offset = old.Offset
		}
	}
}

// blockRenames keeps a job from running under both names or under neither. A job whose former key has to stay is
// blocked, and a blocked job keeps its former keys.
func (p *Plan) blockRenames() {
	for i := range p.Installed {
		former := p.Installed[i].Key
		if key := p.Successors[former]; key != "" && p.touches(key) && p.skips(adapters.Change{Action: adapters.Remove, Key: former}) {
			p.block(key, "it cannot be removed under its former name, "+p.name(former))
		}
	}
	for former, key := range p.Successors {
		p.blocked[former] = p.blocked[former] || p.blocked[key]
	}
}

// linkRenames tells each renamed job's change its former key. It moves the removal of that key ahead of the change, so
// that the job never runs under both.
func (p *Plan) linkRenames() {
	if len(p.Successors) == 0 {
		return
	}
	for i := range p.Changes {
		p.Changes[i].Former = p.RenamedFrom(p.Changes[i].Key)
	}
	position := func(c adapters.Change) string { return min(c.Key, cmp.Or(p.Successors[c.Key], c.Key)) }
	slices.SortStableFunc(p.Changes, func(a, b adapters.Change) int {
		// Of the changes at one position, those of a former key come first.
		return cmp.Or(strings.Compare(position(a), position(b)), strings.Compare(p.Successors[b.Key], p.Successors[a.Key]))
	})
}
