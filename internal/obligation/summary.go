package obligation

import (
	"errors"
	"fmt"
	"slices"

	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// This file has what the owner's reminder and the heartbeat need to know of the obligations. It writes nothing.

// Summary lists the obligations that can still fire.
type Summary struct {
	Active    []string // their names
	Approvals []owner.Approval
}

// Summarize reads every project's store, as the scheduled check does. What could be read comes with an error too.
func (c Checker) Summarize() (summary Summary, err error) {
	c.AllProjects = true
	stores, listErr := store.Projects()
	files, err := c.Read(stores...)
	for _, f := range files {
		for _, o := range f.Active() {
			if o.Err != nil || o.IsOver(f.Now) {
				continue
			}
			summary.Active = append(summary.Active, o.Label())
			if o.AwaitsApproval() {
				summary.Approvals = append(summary.Approvals, Approval(f, o))
			}
		}
	}
	return summary, errors.Join(listErr, err)
}

// Jobs returns the enabled jobs that check a store, whether or not they are installed.
func (c Checker) Jobs(s store.Store) []config.Job {
	return slices.DeleteFunc(slices.Clone(c.Config.Jobs), func(job config.Job) bool {
		checks := job.Starts(workspace.Obligations) && (job.Run == "" || s.IsProjects())
		return job.Disabled || !checks
	})
}

// Unattended says, of each store that has active obligations and that no job checks, how to fix that.
func (c Checker) Unattended() (problems []string) {
	c.AllProjects = true
	var stores []store.Store
	if c.Config.Dir.IsMain() {
		stores, _ = store.Projects() // with no such folder there are none
	} else {
		problems = c.unattendedInDefault()
	}
	known, _ := c.inUseByWorkspace().Load() // a check reports damage
	for _, path := range known.Paths {
		if s := store.At(path); !slices.Contains(stores, s) {
			stores = append(stores, s)
		}
	}
	for _, s := range stores {
		files, err := c.Read(s)
		for _, other := range store.CountElsewhere(files...) {
			if other.Workspace.IsGone() {
				problems = append(problems, other.String())
			}
		}
		job := "`obligations: {run: obligations-check, every: 15m}`"
		if !s.IsProjects() {
			job = "a job with the command `obligations-check " + s.Flag() + " --announce`"
		}
		switch {
		case len(c.Jobs(s)) > 0:
		case err != nil:
			problems = append(problems, fmt.Sprintf("no job checks %s, which cannot be read; declare %s", s.Path, job))
		case len(files[0].Active()) > 0:
			problems = append(problems, fmt.Sprintf("no job checks the %s in %s; declare %s", text.Count(len(files[0].Active()), "active obligation"), s.Path, job))
		}
	}
	return problems
}

// unattendedInDefault speaks for the default workspace, which may have no heartbeat. A job of this workspace that checks
// every project seems to cover its entries, but leaves them out.
func (c Checker) unattendedInDefault() (problems []string) {
	checksAll := func(job config.Job) bool { return job.Run == workspace.Obligations && !job.Disabled }
	dir, _ := workspace.Locate("")
	cfg, err := config.Load(dir)
	if err != nil || !slices.ContainsFunc(c.Config.Jobs, checksAll) {
		return nil
	}
	for _, problem := range (Checker{Config: cfg, Clock: c.Clock}).Unattended() {
		problems = append(problems, "for the workspace "+string(dir)+", "+problem)
	}
	return problems
}
