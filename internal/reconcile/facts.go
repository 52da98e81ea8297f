package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/state"
)

// Facts are all that a plan needs to know beside the declared and the installed jobs.
type Facts struct {
	Now   time.Time
	Scope Scope

	// Host is the host's name, and Findings what it has to say about the declared jobs.
	Host string
	adapters.Findings
	DisablesToPause bool
	// OtherWorkspace is a workspace that still exists, and that installed some of the jobs under our keys.
	OtherWorkspace string
	// Foreign are the host's other jobs, as far as it can list them. Adoptions says which of them we have taken over.
	Foreign    []adapters.Foreign
	ForeignErr error
	Adoptions  foreign.Adoptions

	LastApply state.Installed
	// Pauses has the pause of each declared job, by its key and its former keys. PauseOfAll is that of a new job.
	Pauses     map[string]PauseFact
	PauseOfAll PauseFact
	// TookOver has each rename after which the job already uses the files of its former name.
	TookOver map[Rename]bool
	// WasRenamed has the keys of the jobs with jitter that use the files of any former name.
	WasRenamed map[string]bool
	// ChannelErrs says why each channel that an alert goes to cannot be used, if it cannot.
	ChannelErrs map[string]error
}

// PauseFact is a pause, or why it cannot be read.
type PauseFact struct {
	state.Pause
	Err error
}

// Plan compares the declared jobs with those on the host, and on any host that the workspace used before. It writes
// nothing.
func (r *Reconciler) Plan(ctx context.Context, scope Scope) (*Plan, error) {
	record, err := state.InstalledFile(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	plan, err := r.PlanHere(ctx, scope)
	if err != nil {
		return nil, err
	}
	r.planOldHosts(ctx, record, plan)
	return plan, nil
}

// PlanHere is Plan for the present host alone.
func (r *Reconciler) PlanHere(ctx context.Context, scope Scope) (*Plan, error) {
	listing, err := r.Target().List(ctx, r.Place.Prefix)
	if err != nil {
		return nil, err
	}
	plan, err := r.planFrom(ctx, r.declare(listing.Jobs, scope), listing, scope)
	if err != nil {
		return nil, err
	}
	if err := checkNames(r.Config, scope.Names, plan.Installed); err != nil {
		return nil, err
	}
	return plan, nil
}

// PlanOwn is PlanHere for a command that works on installed jobs. It fails if those are another workspace's.
func (r *Reconciler) PlanOwn(ctx context.Context, scope Scope) (*Plan, error) {
	plan, err := r.PlanHere(ctx, scope)
	if err == nil && plan.OtherWorkspace != "" {
		return nil, plan.Err()
	}
	return plan, err
}

func (r *Reconciler) planFrom(ctx context.Context, declared Declaration, listing adapters.Listing, scope Scope) (*Plan, error) {
	facts, err := r.gather(ctx, declared, listing, scope)
	if err != nil {
		return nil, err
	}
	return NewPlan(declared, listing, facts)
}

func (r *Reconciler) gather(ctx context.Context, declared Declaration, listing adapters.Listing, scope Scope) (Facts, error) {
	dir, target := r.Config.Dir, r.Target()
	findings, err := target.Inspect(ctx, declared.Jobs)
	if err != nil {
		return Facts{}, err
	}
	facts := Facts{
		Now: r.Clock.Now(), Scope: scope, Host: target.Info().Name, Findings: findings, DisablesToPause: target.DisablesToPause(),
		OtherWorkspace: hosts.OtherWorkspace(dir, listing.Jobs...), LastApply: state.LastApply(dir),
		TookOver: map[Rename]bool{}, WasRenamed: map[string]bool{}, ChannelErrs: map[string]error{},
	}
	if target.Importer != nil && len(declared.Jobs) > 0 {
		facts.Foreign, facts.ForeignErr = target.Importer.Foreign(ctx)
		facts.Adoptions, _ = foreign.File(dir).Load() // an import reports the damage
	}
	facts.Pauses, facts.PauseOfAll = gatherPauses(declared)
	for former, key := range declared.Config.Successors() {
		facts.TookOver[Rename{former, key}] = state.SharesJobFiles(dir, former, key)
	}
	for i := range declared.Config.Jobs {
		if job := &declared.Config.Jobs[i]; job.Jitter > 0 {
			facts.WasRenamed[job.Key] = state.WasRenamed(dir, job.Key)
		}
	}
	for i := range declared.Jobs {
		for _, channel := range declared.alertChannels(&declared.Jobs[i]) {
			_, isKnown := facts.ChannelErrs[channel]
			if !isKnown && (target.Gateway == nil || r.Channels.Has(channel)) {
				_, facts.ChannelErrs[channel] = r.Channels.Open(channel)
			}
		}
	}
	return facts, nil
}

func gatherPauses(declared Declaration) (byKey map[string]PauseFact, ofAll PauseFact) {
	dir := declared.Config.Dir
	if !state.HasPauses(dir) {
		return nil, PauseFact{}
	}
	keys := slices.Collect(maps.Keys(declared.Config.Successors()))
	for i := range declared.Jobs {
		keys = append(keys, declared.Jobs[i].Key)
	}
	byKey = map[string]PauseFact{}
	for _, key := range keys {
		pause, err := state.PauseOf(dir, key)
		byKey[key] = PauseFact{pause, err}
	}
	all, err := state.LoadPauseOfAll(dir)
	return byKey, PauseFact{all.Pause, err}
}

// checkNames refuses a name that is neither declared nor installed.
func checkNames(cfg *config.Config, names []string, installed []adapters.Installed) error {
	if len(names) == 0 {
		return nil
	}
	var known []string
	for _, job := range cfg.Jobs {
		known = append(known, job.Name())
	}
	for _, job := range installed {
		known = append(known, cfg.NameOf(job.Key))
	}
	slices.Sort(known)
	known = slices.Compact(known)
	var problems []error
	for _, name := range names {
		switch {
		case slices.Contains(known, name), name == config.ReminderName, name == DeliverJobName:
		case cfg.WhyAbsent(name) != "":
			problems = append(problems, errors.New(cfg.WhyAbsent(name)))
		default:
			problems = append(problems, fmt.Errorf("there is no job %q; %s", name, text.Suggest(name, known)))
		}
	}
	return errors.Join(problems...)
}
