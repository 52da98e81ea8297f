package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Plan is what it would take to make the hosts hold the declared jobs.
type Plan struct {
	Host      string
	Desired   []adapters.Job
	Installed []adapters.Installed
	Changes   []adapters.Change
	Blockers  []Blocker
	Warnings  []string // about what keeps jobs from working on the hosts
	Advice    []string // about the declaration
	// Unsent is the part of the Advice that is about output with nowhere to go.
	Unsent []string
	// EarlierForm counts the installed jobs that behave as declared, but spell out an earlier default.
	EarlierForm int
	OldHosts    []OldHost
	Renames     []Rename
	// Successors has, for each former key of a declared job, the present one.
	Successors map[string]string
	// OtherWorkspace is set if a workspace that still exists installed jobs under our keys. Then nothing is applied.
	OtherWorkspace string

	// skips reports whether a change must not be made, because its job is blocked or out of scope.
	skips func(adapters.Change) bool
	// profileLost is true if the reminder is blocked because the owner's profile is lost.
	profileLost bool
	// unknownHosts has an error for each old host that this release cannot even open.
	unknownHosts []error
	// hostFault says why the host will not run its jobs.
	hostFault     error
	findings      adapters.Findings
	hostVariables []string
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
	return errors.Join(p.hostFault, joinBlockers(p.Blockers), errors.Join(p.unknownHosts...))
}

// Plan lists the hosts and compares them with the declared jobs. It writes nothing.
func (r *Reconciler) Plan(ctx context.Context, scope Scope) (*Plan, error) {
	record, err := state.InstalledFile(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	plan, err := r.planHere(ctx, r.declareFor(scope), scope)
	if err != nil {
		return nil, err
	}
	if err := r.checkNames(scope.Names, plan.Installed); err != nil {
		return nil, err
	}
	r.warnOfUnknownChannels(record, plan)
	r.planOldHosts(ctx, record.Places, plan, scope)
	r.warnOfTwins(ctx, plan)
	r.warnOfUnheard(plan)
	return plan, nil
}

// planHere plans for the present host alone.
func (r *Reconciler) planHere(ctx context.Context, d Declaration, scope Scope) (*Plan, error) {
	listing, err := r.Target().List(ctx, r.Place.Prefix)
	if err != nil {
		return nil, err
	}
	earlierForm := r.applyTodaysDefaults(listing, scope)
	scope = r.withRenamed(scope)
	renames := r.renames(listing.Jobs, scope)
	d = r.blockIfLost(d, listing.Jobs)
	// The steps below change these two lists, and an apply needs the caller's unchanged for its next plan.
	d.Jobs, d.Blockers = slices.Clone(d.Jobs), slices.Clone(d.Blockers)
	r.applyPauses(&d, listing.Jobs, renames)
	r.keepOffsets(d.Jobs, listing.Jobs, renames)
	d.Jobs = r.spellAsInstalled(d.Jobs, listing.Jobs, scope)
	found, err := r.blockObstructed(ctx, &d)
	if err != nil {
		return nil, err
	}
	listing.Warnings = append(listing.Warnings, errs.Messages(r.blockPutBack(ctx, &d))...)
	listing.Warnings = append(listing.Warnings, found.Warnings...)
	plan := &Plan{Host: r.Target().Info().Name, Desired: d.Jobs, Installed: listing.Jobs, Warnings: listing.Warnings, Advice: d.Advice}
	plan.profileLost, plan.EarlierForm, plan.Unsent = d.Lost != nil, earlierForm, d.AwaitsOwner
	plan.findings, plan.hostVariables = found, listing.HostVariables
	plan.Renames, plan.Successors = renames, r.successors(scope)
	if !scope.RemoveAll {
		plan.hostFault = listing.Fault
	}
	if !scope.TakeOver {
		plan.OtherWorkspace = r.otherWorkspace(listing.Jobs)
	}
	blocked := map[string]bool{r.ReminderKey(): d.profileErr != nil}
	for _, blocker := range d.Blockers {
		blocked[blocker.Key] = true
		if scope.covers(r.Name(blocker.Key)) {
			plan.Blockers = append(plan.Blockers, blocker)
		}
	}
	plan.skips = func(c adapters.Change) bool {
		return blocked[c.Key] || !scope.covers(r.Name(c.Key)) || c.Action == adapters.Remove && (d.profileBroken() || plan.profileLost)
	}
	r.blockRenames(plan, blocked, scope)
	plan.Changes = slices.DeleteFunc(Diff(d.Jobs, listing.Jobs), plan.skips)
	r.leavePastRuns(plan)
	plan.linkRenames()

	changesAJob := slices.ContainsFunc(plan.Changes, func(c adapters.Change) bool { return c.Key != r.ReminderKey() })
	if changesAJob && !r.Config.ListsJobs && !scope.RemoveAll {
		return nil, fmt.Errorf("%s has no `jobs:` key or nothing under it, as if it had been cut short, and %s holds jobs of ours; to remove them, write `jobs: {}`",
			r.Config.Dir.ConfigFile(), plan.Host)
	}
	return plan, nil
}

// applyTodaysDefaults changes the listed jobs to what `reconcile tick` makes of them, and counts those that differ.
func (r *Reconciler) applyTodaysDefaults(listing adapters.Listing, scope Scope) (changed int) {
	if !listing.OnlyArguments || scope.Rewrite {
		return 0
	}
	for i, job := range listing.Jobs {
		listing.Jobs[i].Job = r.Config.WithTodaysDefaults(job.Job)
		if job.EarlierDefaults && len(differences(adapters.Installed{Job: job.Job}, listing.Jobs[i].Job)) > 0 {
			changed++
		}
	}
	return changed
}

// checkNames refuses a name that is neither declared nor installed.
func (r *Reconciler) checkNames(names []string, installed []adapters.Installed) error {
	if len(names) == 0 {
		return nil
	}
	var known []string
	for _, job := range r.Config.Jobs {
		known = append(known, job.Name)
	}
	for _, job := range installed {
		known = append(known, r.Name(job.Key))
	}
	slices.Sort(known)
	known = slices.Compact(known)
	var problems []error
	for _, name := range names {
		if why := r.Config.WhyAbsent(name); why != "" && !slices.Contains(known, name) {
			problems = append(problems, errors.New(why))
		} else if !slices.Contains(known, name) && name != config.ReminderName && name != CourierName {
			problems = append(problems, fmt.Errorf("there is no job %q; %s", name, text.Suggest(name, known)))
		}
	}
	return errors.Join(problems...)
}

// otherWorkspace returns the workspace that installed any of these jobs, if it is not this one and still exists.
func (r *Reconciler) otherWorkspace(installed []adapters.Installed) string {
	for _, job := range installed {
		if job.Workspace != "" && !safefile.Same(string(r.Config.Dir), job.Workspace) && safefile.Exists(workspace.Dir(job.Workspace).ConfigFile()) {
			return job.Workspace
		}
	}
	return ""
}
