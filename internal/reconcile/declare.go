package reconcile

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Blocker is a declared job that cannot be installed, and why. Whatever the host holds under its key stays.
type Blocker struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

func (b Blocker) Error() string { return b.Key + " is blocked: " + b.Reason }

// declaration is what the workspace wants the host to hold.
type declaration struct {
	jobs     []adapters.Job
	blockers []Blocker
	advice   []string
	profile  owner.Profile
	// profileErr is set if the profile is broken or foreign. Then the reminder stays as it is.
	profileErr error
}

// profileBroken is true when nothing may be removed, since what is wanted is not wholly known.
func (d declaration) profileBroken() bool {
	return d.profileErr != nil && !errors.Is(d.profileErr, owner.ErrForeign)
}

func blocked(blockers []Blocker) error {
	errs := make([]error, len(blockers))
	for i, blocker := range blockers {
		errs[i] = blocker
	}
	return errors.Join(errs...)
}

// declare works offline.
func (r *Reconciler) declare() declaration {
	var d declaration
	jobs := append(slices.Clip(r.Config.Jobs), r.declareReminder(&d)...)
	target, path := r.Target(), strings.Join(r.Config.SearchPath(), string(os.PathListSeparator))
	d.jobs = make([]adapters.Job, 0, len(jobs))
	for _, declared := range jobs {
		job, err := r.job(declared, path)
		if err == nil {
			err = r.route(&job, declared, &d)
		}
		if err = cmp.Or(target.Unpinned, err); err == nil {
			job, err = target.Host.Normalize(job)
		}
		if err != nil {
			d.blockers = append(d.blockers, Blocker{Key: r.Place.Prefix + declared.Name, Reason: err.Error()})
		} else {
			d.jobs = append(d.jobs, job)
		}
	}
	return d
}

func (r *Reconciler) job(declared workspace.Job, path string) (adapters.Job, error) {
	job := adapters.Job{
		Key:       r.Place.Prefix + declared.Name,
		Workspace: string(r.Config.Dir),
		Cron:      declared.Schedule.Cron.String(),
		Zone:      declared.Schedule.Zone.String(),
		Command:   declared.Command,
		Prompt:    declared.Prompt,
		Model:     declared.Model,
		Dir:       declared.Dir,
		Timeout:   declared.Timeout,
		CatchUp:   declared.CatchUp,
		Disabled:  declared.Disabled,
		Delivery:  adapters.Delivery{Channel: declared.Deliver.Channel, To: declared.Deliver.To, Account: declared.Deliver.Account},
	}
	job.Env = map[string]string{
		"PATH":                 path,
		workspace.EnvWorkspace: job.Workspace,
		workspace.EnvJob:       job.Key,
	}
	maps.Copy(job.Env, declared.Env)
	if declared.Run == "" {
		return job, nil
	}
	program, err := r.Config.Find(declared.Run)
	job.Command = append([]string{program}, map[workspace.Program][]string{
		workspace.Obligations: {"--all-projects", "--announce"},
		workspace.Pulse:       {"--announce"},
	}[declared.Run]...)
	return job, err
}
