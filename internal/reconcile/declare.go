package reconcile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"keeptime/adapters"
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
	warnings []string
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
	target := r.target(r.Place)
	for _, declared := range r.Config.Jobs {
		job, err := r.job(declared)
		if err = errors.Join(err, target.Unpinned); err == nil {
			job, err = target.Host.Normalize(job)
		}
		if err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			d.blockers = append(d.blockers, Blocker{Key: r.Place.Prefix + declared.Name, Reason: reason})
		} else {
			d.jobs = append(d.jobs, job)
		}
	}
	return d
}

func (r *Reconciler) job(declared workspace.Job) (adapters.Job, error) {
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
		"PATH":                 strings.Join(r.Config.SearchPath(), string(os.PathListSeparator)),
		workspace.EnvWorkspace: job.Workspace,
		workspace.EnvJob:       job.Key,
	}
	maps.Copy(job.Env, declared.Env)
	if declared.Deliver.Owner {
		return job, errors.New("it delivers to the owner, who has not confirmed a channel")
	}
	if declared.Run != "" {
		program, err := r.Config.Find(declared.Run)
		if err != nil {
			return job, fmt.Errorf("%w", err)
		}
		job.Command = []string{program}
	}
	return job, nil
}
