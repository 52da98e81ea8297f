package reconcile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Blocker is a declared job that cannot be installed, and why. Whatever the host holds under its key stays.
type Blocker struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

func (b Blocker) Error() string { return b.Key + " is blocked: " + b.Reason }

func joinBlockers(blockers []Blocker) error {
	joined := make([]error, len(blockers))
	for i, blocker := range blockers {
		joined[i] = blocker
	}
	return errors.Join(joined...)
}

// Declaration is what the workspace wants the host to hold.
type Declaration struct {
	Jobs     []adapters.Job // normalised by the host
	Blockers []Blocker
	Advice   []string
	// AwaitsOwner is the part of the Advice that `remind setup` would settle.
	AwaitsOwner []string
	// FreshClone is set by Validate if this copy of the workspace has no profile, and was never applied to its host.
	FreshClone bool
	// Lost is set if the owner's profile is lost. What that blocks depends on the host's jobs; see blockIfLost.
	Lost error

	profile owner.Profile
	// profileErr is set if the profile is broken, or belongs to another package. Then the reminder stays as it is.
	profileErr error
	// route is where the owner is reached, or nil. routeErr says why that is unknown.
	route    *state.Route
	routeErr error
	// unanswered is true if nothing in the workspace accounts for a reminder.
	unanswered bool
	// needDestination has the keys of the jobs that a lost profile leaves without the destination that their host stores.
	needDestination []string
}

// Err lists the blockers.
func (d Declaration) Err() error { return joinBlockers(d.Blockers) }

// profileBroken reports whether the profile is there but cannot be read. Then no job is removed, since it may
// still be wanted.
func (d Declaration) profileBroken() bool {
	return d.profileErr != nil && !errors.Is(d.profileErr, owner.ErrLost) && !errors.Is(d.profileErr, owner.ErrForeign)
}

// Declare turns keeptime.yaml and the owner's profile into the host's jobs. It does not contact the host.
func (r *Reconciler) Declare() Declaration {
	return r.declare(owner.LoadProfile(r.Config.Dir))
}

func (r *Reconciler) declare(profile owner.Profile, profileErr error) Declaration {
	d := Declaration{Jobs: make([]adapters.Job, 0, len(r.Config.Jobs)), profile: profile, profileErr: profileErr}
	d.route, d.routeErr = owner.RouteWith(r.Config.Dir, profile)
	if d.routeErr != nil {
		d.Blockers = append(d.Blockers, Blocker{Key: r.Place.Prefix + CourierName, Reason: d.routeErr.Error()})
	}
	reminder, halfAdopted, clashes := r.declareReminder(&d), r.halfAdopted(), r.Config.CaseClashes()
	for _, group := range [][]config.Job{r.Config.Jobs, reminder, r.declareCourier(&d)} {
		for _, declared := range group {
			job, err := r.hostJob(declared, &d)
			if other := clashes[declared.Name]; other != "" {
				err = fmt.Errorf("its name differs from %s only in letter case, which this file system ignores, so they would share one history and lock; rename it", other)
			}
			if halfAdopted[declared.Name] {
				err = errHalfAdopted
			}
			if err != nil {
				d.Blockers = append(d.Blockers, Blocker{Key: r.Place.Prefix + declared.Name, Reason: err.Error()})
			} else {
				d.Jobs = append(d.Jobs, job)
				d.Advice = append(d.Advice, r.hostAdvice(job)...)
			}
		}
	}
	return d
}

func (r *Reconciler) declareFor(scope Scope) Declaration {
	if scope.RemoveAll {
		return Declaration{}
	}
	return r.Declare()
}

// hostJob returns a declared job as the host will hold it, or why the host cannot.
func (r *Reconciler) hostJob(declared config.Job, d *Declaration) (adapters.Job, error) {
	target := r.Target()
	job := adapters.Job{
		Key:         r.Place.Prefix + declared.Name,
		Workspace:   string(r.Config.Dir),
		Cron:        declared.Schedule.Cron.String(),
		Zone:        declared.Schedule.Zone.String(),
		Command:     declared.Command,
		Prompt:      declared.Prompt,
		Model:       declared.Model,
		Dir:         declared.Dir,
		Timeout:     declared.Timeout,
		CatchUp:     declared.CatchUp,
		Disabled:    declared.Disabled,
		Delivery:    declared.Deliver,
		Description: declared.Description,
		Stdin:       declared.Stdin,
		Unlimited:   declared.Unlimited,
		Jitter:      declared.Jitter,
		Supervision: declared.Supervision,
		Native:      declared.Native,
		Container:   declared.Container,
	}
	if !declared.DeclaresBackground && target.Scheduler != nil && target.Info().MayBeElsewhere {
		job.KeepBackground = false
	}
	job.Offset = drawOffset(job.Key, job.Jitter)
	job.Env = map[string]string{
		"PATH":                 strings.Join(r.Config.SearchPath(), string(os.PathListSeparator)),
		workspace.EnvWorkspace: job.Workspace,
		workspace.EnvJob:       job.Key,
	}
	if job.Native.Inherit || target.Kind.Containers {
		delete(job.Env, "PATH")
	}
	maps.Copy(job.Env, declared.Env)
	if target.Scheduler == nil {
		return job, target.Err
	}
	if target.ProgramErr != nil {
		return job, target.ProgramErr
	}
	if keys := job.Container.Keys(); len(keys) > 0 && !target.Kind.Containers {
		return job, fmt.Errorf("%s runs no containers, so it has no `%s`; remove that, or set `host: kubernetes`", r.Place.Host, strings.Join(keys, "`, `"))
	}
	if declared.EnvUsesHome && target.Kind.Containers {
		return job, errors.New("its `env` has ~ or $HOME, and the home folder of its container is not known; write the path out")
	}
	if declared.Run != "" {
		program, err := r.findRunner(declared.Run)
		if err != nil {
			return job, err
		}
		job.Command = append([]string{program}, scheduledFlags[declared.Run]...)
	}
	if err := r.setDelivery(&job, declared, d); err != nil {
		return job, err
	}
	if err := r.requireChannel(job.Alert.Channel); err != nil {
		return job, err
	}
	return target.Normalize(job)
}

// findRunner returns the name by which the host's jobs call one of Keeptime's programs.
func (r *Reconciler) findRunner(program workspace.Program) (string, error) {
	if r.Target().Kind.Containers {
		return string(program), nil // the image's PATH has it
	}
	return r.Config.Find(program)
}

// scheduledFlags are those that a runner gets when a host starts it.
var scheduledFlags = map[workspace.Program][]string{
	workspace.Obligations: {"--all-projects", "--announce"},
	workspace.Pulse:       {"--announce"},
	workspace.Reconcile:   {"deliver"},
}

func (r *Reconciler) hostAdvice(job adapters.Job) (advice []string) {
	if host := r.Target(); !job.Disabled {
		for _, warning := range host.Advise(job, r.Clock.Now()) {
			advice = append(advice, r.Name(job.Key)+" "+warning)
		}
	}
	return advice
}
