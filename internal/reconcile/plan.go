package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/runner"
	"keeptime/internal/safefile"
	"keeptime/internal/text"
	"keeptime/internal/workspace"
)

// Target is a scheduler, opened.
type Target struct {
	Host     adapters.Host
	Executor adapters.Executor
	// Unpinned says why no job can be installed here, though jobs can be listed and removed.
	Unpinned error
}

// Reconciler converges one workspace into one place.
type Reconciler struct {
	Config *workspace.Config
	Place  workspace.Place
	Open   func(workspace.Place) Target
	Clock  runner.Clock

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
	Warnings  []string
	Former    []Former
	// Rival is another workspace, still there, that installed jobs under our keys. Nothing may be applied.
	Rival string
}

// Former is a host that the workspace has left, with the removals that remain to be made there.
type Former struct {
	Place   workspace.Place
	Host    string
	Changes []adapters.Change
	Err     error // it could not be listed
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
	plan, err := r.planHere(ctx, r.declareFor(scope), scope)
	if err != nil || len(scope.Names) > 0 {
		return plan, err
	}
	return plan, r.planFormer(ctx, plan, scope)
}

func (r *Reconciler) declareFor(scope Scope) declaration {
	if scope.RemoveAll {
		return declaration{}
	}
	return r.declare()
}

func (r *Reconciler) planHere(ctx context.Context, d declaration, scope Scope) (*Plan, error) {
	host := r.Target().Host
	listing, err := host.List(ctx, r.Place.Prefix)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Host: host.Name(), Desired: d.jobs, Installed: listing.Jobs, Warnings: slices.Concat(d.warnings, listing.Warnings)}
	if !scope.TakeOver {
		plan.Rival = r.rival(listing.Jobs)
	}
	inScope := func(key string) bool { return len(scope.Names) == 0 || slices.Contains(scope.Names, r.Name(key)) }
	isBlocked := map[string]bool{}
	for _, blocker := range d.blockers {
		if isBlocked[blocker.Key] = true; inScope(blocker.Key) {
			plan.Blockers = append(plan.Blockers, blocker)
		}
	}
	plan.Changes = slices.DeleteFunc(Diff(d.jobs, listing.Jobs), func(c adapters.Change) bool { return isBlocked[c.Key] || !inScope(c.Key) })
	return plan, nil
}

// Name is the last part of one of our keys.
func (r *Reconciler) Name(key string) string { return strings.TrimPrefix(key, r.Place.Prefix) }

// checkNames refuses a name that is neither declared nor installed.
func (r *Reconciler) checkNames(names []string, installed []adapters.Installed) error {
	var known []string
	for _, job := range r.Config.Jobs {
		known = append(known, job.Name)
	}
	for _, job := range installed {
		known = append(known, r.Name(job.Key))
	}
	slices.Sort(known)
	var errs []error
	for _, name := range names {
		if !slices.Contains(known, name) && name != workspace.ReminderName {
			errs = append(errs, fmt.Errorf("there is no job %q; %s", name, text.Suggest(name, slices.Compact(slices.Clone(known)))))
		}
	}
	return errors.Join(errs...)
}

func (r *Reconciler) rival(installed []adapters.Installed) string {
	for _, job := range installed {
		if job.Workspace != "" && !r.Config.Dir.Is(job.Workspace) && safefile.Exists(workspace.Dir(job.Workspace).ConfigFile()) {
			return job.Workspace
		}
	}
	return ""
}

// planFormer looks at the places that earlier applies wrote to.
func (r *Reconciler) planFormer(ctx context.Context, plan *Plan, scope Scope) error {
	record, err := r.Config.Dir.Installed().Load()
	if err != nil {
		return err
	}
	for _, place := range record.Places {
		sameHost := place.SameHost(r.Place)
		besides := place.Host == r.Place.Host && (place.ByFlag || r.Place.ByFlag)
		if sameHost && place.Prefix == r.Place.Prefix || besides && !sameHost {
			continue
		}
		former, warning := r.lookBack(ctx, place, scope)
		plan.Former = append(plan.Former, former)
		if warning != "" {
			plan.Warnings = append(plan.Warnings, warning)
		}
	}
	return nil
}

var errOtherKeys = errors.New("its keys are no longer ours")

func (r *Reconciler) lookBack(ctx context.Context, place workspace.Place, scope Scope) (Former, string) {
	host := r.target(place).Host
	former := Former{Place: place, Host: host.Name()}
	listing, err := host.List(ctx, place.Prefix)
	switch rival := r.rival(listing.Jobs); {
	case err != nil && scope.ForgetOld:
		return former, ""
	case err != nil:
		former.Err = err
		return former, fmt.Sprintf("could not remove our jobs from the old host, %s, so they may still run there: %v. "+
			"If that host is gone for good, run `reconcile apply --forget-old-host`", former.Host, err)
	case len(listing.Jobs) == 0, rival != "" && place.Prefix != r.Place.Prefix:
		return former, ""
	case rival != "" && !scope.TakeOver:
		return former, fmt.Sprintf("the jobs on the old host, %s, were left there: they belong to the workspace %s", former.Host, rival)
	case place.Prefix != r.Place.Prefix:
		former.Err = errOtherKeys
		return former, fmt.Sprintf("%s still holds %s under %s, which this workspace used before; to be rid of them, "+
			"put the old agent and namespace back and run `reconcile remove --yes`", former.Host, text.Count(len(listing.Jobs), "job"), place.Prefix)
	}
	former.Changes = Diff(nil, listing.Jobs)
	return former, ""
}
