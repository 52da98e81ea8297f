// Package foreign is about the jobs on a host that are not ours. It remembers which of them an import has taken over,
// and recognises those that do the same work as one of ours.
package foreign

import (
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Adoptions is agent-state/adopted.json: the foreign jobs that have been taken over.
type Adoptions struct {
	ByID map[string]Adoption `json:"jobs,omitempty"` // by adapters.Foreign.ID
	// Left has, by the commandID of an adopted job, the schedules of the foreign jobs that ran the same command and
	// were left as they were. Earlier releases did not record it.
	Left map[string][]string `json:"left,omitempty"`
}

// Adoption is one job that has been taken over, or is about to be.
type Adoption struct {
	Name string `json:"name"`
	// Done is false from before the job is declared until its original has been switched off. Meanwhile the job is
	// blocked, so that an apply after a crash cannot make both live.
	Done bool `json:"done"`
}

// File is where a workspace keeps them.
func File(dir workspace.Dir) safefile.Store[Adoptions] {
	return safefile.Store[Adoptions]{Path: dir.State("adopted.json")}
}

// Unfinished has the names of the jobs whose adoption is not Done.
func (a Adoptions) Unfinished() map[string]bool {
	names := map[string]bool{}
	for _, adoption := range a.ByID {
		if !adoption.Done {
			names[adoption.Name] = true
		}
	}
	return names
}
