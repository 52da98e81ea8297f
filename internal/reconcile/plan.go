package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// Target is a scheduler, opened.
type Target struct {
	Host     adapters.Host
	Executor adapters.Executor
	// BeginListing lets the host work on the next List in the background. It is nil on a host that cannot.
	BeginListing func(ctx context.Context)
	// Unpinned says why no job can be installed here, though jobs can be listed and removed.
	Unpinned error
	// Send delivers a message outside any job.
	Send func(ctx context.Context, to adapters.Delivery, message string) error
	// CheckHeartbeat judges the agent's own heartbeat. It is nil on a host that has no agents.
	CheckHeartbeat func(ctx context.Context, agent string) (wrong, command string, err error)
	// Transport says how the host was reached, and why if not as configured. It is nil on a host that has one way.
	Transport func() (name, fallback string)
}

// Reconciler converges one workspace into one place.
type Reconciler struct {
	Config *workspace.Config
	Place  workspace.Place
	Open   func(workspace.Place) Target
	Clock  clock.Clock

	targets map[workspace.Place]Target
}

func (r *Reconciler) target(place workspace.Place) Target {
	if _, open := r.targets[place]; !open {
		if r.targets == nil {
			r.targets = map[workspace.Place]Target{}
		}
		r.targets[place] = r.Open(place)
	}
	return r.targets[place]
}

// Target is the scheduler that the jobs belong on.
func (r *Reconciler) Target() Target { return r.target(r.Place) }

// Scope says what to plan for. The zero value is every declared job.
type Scope struct {
	Names     []string // only these jobs
	RemoveAll bool     // plan as if none were declared
	TakeOver  bool     // claim jobs that another workspace installed
	ForgetOld bool     // give up on former hosts that cannot be reached
}

// Plan is what it would take to bring the hosts in line.
type Plan struct {
	Host      string
	Desired   []adapters.Job
	Installed []adapters.Installed
	Changes   []adapters.Change
	Blockers  []Blocker
	Warnings  []string // about the hosts
	Advice    []string // about the declaration
	Former    []Former
	// Rival is another workspace, still there, that installed jobs under our keys. Nothing may be applied.
	Rival string

	leaves func(adapters.Change) bool // true of a change that is blocked or out of scope
}

// Pending counts the changes on all hosts.
func (p *Plan) Pending() int {
	n := len(p.Changes)
	for _, former := range p.Former {
		n += len(former.Changes)
	}
	return n
}

// Err says what stands between this plan and a host that is in sync.
func (p *Plan) Err() error {
	if p.Rival != "" {
		return fmt.Errorf("the installed jobs belong to the workspace %s, which still exists; "+
			"give --take-over to make them this one's, or give this workspace another `agent`", p.Rival)
	}
	return blocked(p.Blockers)
}

// Plan lists the hosts and compares. It writes nothing.
func (r *Reconciler) Plan(ctx context.Context, scope Scope) (*Plan, error) {
	former, err := r.formerPlaces()
	if err != nil {
		return nil, err
	}
	plan, _, err := r.firstPlan(ctx, scope)
	if err != nil {
		return nil, err
	}
	r.planFormer(ctx, former, plan, scope)
	return plan, nil
}

// firstPlan declares while it waits for the host.
func (r *Reconciler) firstPlan(ctx context.Context, scope Scope) (*Plan, declaration, error) {
	target := r.Target()
	if target.BeginListing != nil {
		target.BeginListing(ctx)
	}
	var d declaration
	if !scope.RemoveAll {
		d = r.declare()
	}
	listing, err := target.Host.List(ctx, r.Place.Prefix)
	if err != nil {
		return nil, d, err
	}
	plan, err := r.compare(d, listing, scope)
	return plan, d, err
}

func (r *Reconciler) compare(d declaration, listing adapters.Listing, scope Scope) (*Plan, error) {
	plan := &Plan{Host: r.Target().Host.Name(), Desired: d.jobs, Installed: listing.Jobs, Warnings: listing.Warnings, Advice: d.advice}
	if !scope.TakeOver {
		plan.Rival = r.rival(listing.Jobs)
	}
	held := map[string]bool{r.ReminderKey(): d.profileErr != nil}
	for _, blocker := range d.blockers {
		if held[blocker.Key] = true; scope.covers(r.Name(blocker.Key)) {
			plan.Blockers = append(plan.Blockers, blocker)
		}
	}
	plan.leaves = func(c adapters.Change) bool {
		return held[c.Key] || !scope.covers(r.Name(c.Key)) || c.Action == adapters.Remove && d.profileBroken()
	}
	plan.Changes = slices.DeleteFunc(Diff(d.jobs, listing.Jobs), plan.leaves)
	if !r.Config.HasJobsKey && !scope.RemoveAll && slices.ContainsFunc(plan.Changes, func(c adapters.Change) bool { return c.Key != r.ReminderKey() }) {
		return nil, fmt.Errorf("%s has no `jobs:` key, as if it had been cut short, and %s holds jobs of ours; to remove them, write `jobs: {}`", r.Config.Dir.ConfigFile(), plan.Host)
	}
	return plan, nil
}

func (s Scope) covers(name string) bool { return len(s.Names) == 0 || slices.Contains(s.Names, name) }

// Name is the last part of one of our keys.
func (r *Reconciler) Name(key string) string { return strings.TrimPrefix(key, r.Place.Prefix) }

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
	var errs []error
	for _, name := range names {
		if !slices.Contains(known, name) && name != workspace.ReminderName {
			errs = append(errs, fmt.Errorf("there is no job %q; %s", name, text.Suggest(name, known)))
		}
	}
	return errors.Join(errs...)
}

func (r *Reconciler) rival(installed []adapters.Installed) string {
	for _, job := range installed {
		if job.Workspace != "" && !safefile.Same(string(r.Config.Dir), job.Workspace) && safefile.Exists(workspace.Dir(job.Workspace).ConfigFile()) {
			return job.Workspace
		}
	}
	return ""
}
