package reconcile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
)

// The files plan*.go and diff.go are pure: they work on what has been gathered, and read neither disk nor host.

// Plan is what it would take to make the hosts hold the declared jobs.
type Plan struct {
	Host      string
	Desired   []adapters.Job
	Installed []adapters.Installed
	Changes   []adapters.Change
	Blockers  []Blocker
	// Warnings are about what keeps jobs from working, or from being heard. HostWarnings is the host's part of them.
	Warnings, HostWarnings []string
	Advice                 []string // about the declaration or the host, where nothing is known to be broken
	// Unsent is the part of the Advice that is about output with nowhere to go.
	Unsent []string
	// About has the name of the job that a piece of Advice is about, if there is one.
	About map[string]string
	// Origin is set if the workspace was compared as a clone of that one.
	Origin string
	// EarlierForm counts the installed jobs that behave as declared, but spell out an earlier default.
	EarlierForm int
	OldHosts    []OldHost
	Renames     []Rename
	// Successors has, for each former key of a declared job, the present one.
	Successors map[string]string
	// OtherWorkspace is set if a workspace that still exists installed jobs under our keys. Then nothing is applied.
	OtherWorkspace string
	// HostVariables are those that the host would give a new job.
	HostVariables []string

	declared Declaration
	facts    Facts
	// scope is that of the facts, widened to both names of a renamed job.
	scope Scope
	// blocked has the keys under which nothing may change, in the scope or not.
	blocked map[string]bool
	// faults are what else keeps the hosts from being in sync.
	faults []error
}

// NewPlan works out the changes that turn the installed jobs into the declared ones.
func NewPlan(declared Declaration, installed adapters.Listing, facts Facts) (*Plan, error) {
	p := &Plan{
		Host: facts.Host, Desired: slices.Clone(declared.Jobs), Installed: slices.Clone(installed.Jobs), HostVariables: installed.HostVariables,
		HostWarnings: slices.Concat(installed.Warnings, facts.Warnings), Advice: slices.Concat(declared.Advice, installed.Advice), Unsent: declared.Unsent,
		Successors: declared.Config.Successors(), declared: declared, facts: facts, blocked: map[string]bool{},
		About: map[string]string{}, Origin: declared.Origin,
	}
	maps.Copy(p.About, declared.About)
	p.scope = widenToRenamed(facts.Scope, declared.Config.Jobs)
	if p.Origin != "" {
		p.Installed = withoutMachineDetails(p.Installed)
	} else if !p.scope.TakeOver {
		p.OtherWorkspace = facts.OtherWorkspace
	}
	if !p.scope.RemoveAll {
		p.faults = append(p.faults, installed.Fault)
	}
	if installed.OnlyArguments && !p.scope.Rewrite {
		p.applyTodaysDefaults()
	}
	p.findRenames()
	p.keepOffsets()

	p.blocked[p.reminderKey()] = declared.ProfileErr != nil
	for _, blocker := range declared.Blockers {
		p.block(blocker.Key, blocker.Reason)
	}
	p.applyPauses()
	p.blockObstructed()
	p.blockPutBack()
	p.blockRenames()

	p.Changes = slices.DeleteFunc(Diff(p.Desired, p.Installed), p.skips)
	p.leavePastRuns()
	p.linkRenames()
	if !declared.Config.ListsJobs && slices.ContainsFunc(p.Changes, func(c adapters.Change) bool { return c.Key != p.reminderKey() }) {
		return nil, fmt.Errorf("%s has no `jobs:` key or nothing under it, as if it had been cut short, and %s holds jobs of ours; "+
			"to remove them, write `jobs: {}`", declared.Config.Dir.ConfigFile(), p.Host)
	}

	p.warnOfCopies()
	p.Warnings = slices.Clone(p.HostWarnings)
	if p.Origin == "" { // a clone has neither the owner's channel nor the secrets of any other
		p.Warnings = append(p.Warnings, p.warnOfUnheard()...)
	}
	return p, nil
}

// Pending counts the changes on all hosts.
func (p *Plan) Pending() int {
	n := len(p.Changes)
	for _, old := range p.OldHosts {
		n += len(old.Changes)
	}
	return n
}

// Err says why applying this plan would not leave the hosts in sync.
func (p *Plan) Err() error {
	if p.OtherWorkspace != "" {
		return fmt.Errorf("the installed jobs belong to the workspace %s, which still exists; "+
			"give --take-over to make them this one's, or give this workspace another `agent`", p.OtherWorkspace)
	}
	return errors.Join(errors.Join(p.faults...), JoinBlockers(p.Blockers))
}

// InSync names the jobs that the host holds as they are declared.
func (p *Plan) InSync() (names []string) {
	for _, job := range p.Installed {
		if !p.blocked[job.Key] && !slices.ContainsFunc(p.Changes, func(c adapters.Change) bool { return c.Key == job.Key }) {
			names = append(names, p.name(job.Key))
		}
	}
	return names
}

// Wanted returns the declared job with this key, as the host should hold it.
func (p *Plan) Wanted(key string) (adapters.Job, bool) {
	for i := range p.Desired {
		if p.Desired[i].Key == key {
			return p.Desired[i], true
		}
	}
	return adapters.Job{}, false
}

func (p *Plan) name(key string) string { return p.declared.Config.NameOf(key) }

func (p *Plan) reminderKey() string { return p.declared.Config.Prefix() + config.ReminderName }

// block leaves a job as it is on the host.
func (p *Plan) block(key, reason string) {
	p.blocked[key] = true
	if p.scope.Covers(p.name(key)) {
		p.Blockers = append(p.Blockers, Blocker{Key: key, Reason: reason})
	}
}

// advise adds advice that completes a sentence that starts with a job's name.
func (p *Plan) advise(key, advice string) {
	advice = p.name(key) + " " + advice
	p.Advice, p.About[advice] = append(p.Advice, advice), p.name(key)
}

// touches reports whether the plan may write under a key.
func (p *Plan) touches(key string) bool { return !p.blocked[key] && p.scope.Covers(p.name(key)) }

// skips reports whether a change must not be made.
func (p *Plan) skips(c adapters.Change) bool {
	return !p.touches(c.Key) || c.Action == adapters.Remove && p.declared.RemovesNothing
}

// applyTodaysDefaults changes the installed jobs to what `reconcile tick` makes of them, and counts those that differ.
func (p *Plan) applyTodaysDefaults() {
	for i := range p.Installed {
		if job := &p.Installed[i].Job; job.EarlierDefaults {
			today := p.declared.Config.WithTodaysDefaults(*job)
			if len(config.Compare(*job, today)) > 0 {
				p.EarlierForm++
			}
			*job = today
		}
	}
}

// applyPauses blocks any job whose pause cannot be read, and disables the paused ones on a host that needs that. From
// the time a pause runs out until its release, such a job is in sync whether it is enabled or not. A resume releases at
// once, so a job that it has left disabled is drift.
func (p *Plan) applyPauses() {
	if p.facts.Pauses == nil {
		return
	}
	for i := range p.Desired {
		job := &p.Desired[i]
		switch pause := p.pauseOf(job.Key); {
		case pause.Err != nil:
			p.block(job.Key, pause.Err.Error())
		case pause.NeedsRelease() && pause.Resumed.IsZero() && p.facts.DisablesToPause:
			old, _ := adapters.Find(p.Installed, job.Key)
			job.Disabled = job.Disabled || old.Disabled || pause.Holds(p.facts.Now)
		}
	}
}

// pauseOf returns the pause that a job will be in once it is installed.
func (p *Plan) pauseOf(key string) PauseFact {
	if from := p.RenamedFrom(key); from != "" && (p.holds(from) || !p.facts.TookOver[Rename{from, key}]) {
		return p.facts.Pauses[from]
	}
	// A new job does not inherit the pause of a removed one that had its name.
	if !p.holds(key) && p.facts.LastApply.WasRemoved(key) && p.name(key) != DeliverJobName {
		return p.facts.PauseOfAll
	}
	return p.facts.Pauses[key]
}

func (p *Plan) holds(key string) bool {
	_, found := adapters.Find(p.Installed, key)
	return found
}

// blockObstructed blocks each job that the host would not run as declared, because of something there that is not ours.
func (p *Plan) blockObstructed() {
	for i := range p.Desired {
		if key := p.Desired[i].Key; p.facts.Obstacles[key] != "" && !p.blocked[key] {
			p.block(key, p.facts.Obstacles[key])
		}
	}
}

// leavePastRuns takes out the changes that would bring back a single run that is past. A host may have removed or
// disabled it after it ran, and would run it again.
func (p *Plan) leavePastRuns() {
	now, kept := p.facts.Now, p.Changes[:0]
	for _, c := range p.Changes {
		at, isPast := single.Past(c.New, now)
		switch {
		case !isPast, c.Action == adapters.Create && p.owesPastRun(c.New, at):
			kept = append(kept, c)
		case c.Action == adapters.Create:
			if p.Origin == "" && !c.New.Disabled && !p.facts.LastApply.WasInstalledBy(c.Key, at) {
				p.advise(c.Key, fmt.Sprintf("is not installed, because its time, %s, is past", schedule.ShowIn(at, c.New.Zone)))
			}
		case c.Old.Cron != c.New.Cron || c.Old.Workspace != c.New.Workspace: // what the host holds is no longer wanted
			kept = append(kept, adapters.Change{Action: adapters.Remove, Key: c.Key, Old: c.Old})
		case c.New.Disabled && !c.Old.Disabled, now.Sub(at) < c.New.CatchUp: // only tick catches up, and it repeats no run
			kept = append(kept, c)
		}
	}
	p.Changes = kept
}

// wantsPastRun reports whether the job that is declared under key is a single run that is past.
func (p *Plan) wantsPastRun(key string) bool {
	job, _ := p.Wanted(key)
	_, isPast := single.Past(job, p.facts.Now)
	return isPast
}
