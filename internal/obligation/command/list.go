package command

import (
	"cmp"
	"context"
	"slices"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/state"
)

// ListRequest asks for the active obligations, and with All for the closed and archived ones too.
type ListRequest struct {
	All bool `json:"all,omitempty" jsonschema:"also list those that have ended"`
}

// Listing is the result of List.
type Listing struct {
	Obligations []Listed       `json:"obligations"` // the active ones first
	Others      []OtherProject `json:"other_projects,omitempty"`
	Unscheduled string         `json:"unscheduled,omitempty"` // why no job checks some of them

	Elsewhere []store.Elsewhere `json:"-"`
	Lost      bool              `json:"-"` // a store has lost its obligations
	Warnings  []string          `json:"-"`
}

// Listed is an obligation in brief.
type Listed struct {
	Index   int          `json:"index,omitempty"` // 0 unless it is active
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Project string       `json:"project,omitempty"`
	Status  store.Status `json:"status"`
	// State is the Status in a word for people.
	State      string `json:"state"`
	Message    string `json:"message,omitempty"`
	Condition  string `json:"condition,omitempty"`
	NextEval   string `json:"next_eval,omitempty"`
	FiredCount int    `json:"fired_count"`
	MaxFires   *int   `json:"max_fires"`
	Pending    bool   `json:"pending_approval,omitempty"`
	Failure    string `json:"failure,omitempty"` // why its latest scheduled check failed

	// When is the pattern, the next firing and the end in words, for an entry that repeats on the calendar.
	When       string    `json:"when,omitempty"`
	NextFiring time.Time `json:"next_firing,omitzero"`
}

// List returns what could be read, even with an error. It also archives the entries that are old enough.
func List(ctx context.Context, c obligation.Checker, r ListRequest) (Listing, error) {
	files, err := c.Read(c.Stores...)
	listing := Listing{Obligations: []Listed{}, Others: OtherProjects(c)}
	report := obligation.Report{Warnings: errs.Messages(state.CheckActive(c.Config.Dir))}
	var closed []Listed
	for _, f := range files {
		if f.Archive() > 0 {
			if err := f.Update(ctx, func(f *store.File) error { f.Archive(); return nil }); err != nil {
				report.Warnings = append(report.Warnings, text.OneLine("Could not archive old obligations: "+err.Error()))
			}
		}
		if len(f.Active()) > 0 {
			_, problem := nextCheck(c, f.Store, f.Now)
			listing.Unscheduled = cmp.Or(problem, listing.Unscheduled)
		}
		for _, o := range f.Entries {
			if !o.IsListed() {
				closed = append(closed, brief(f.Store, o))
				continue
			}
			listing.Obligations = append(listing.Obligations, listActive(f, o, len(listing.Obligations)+1))
			if o.Err != nil {
				report.CannotEvaluate(o, o.Err, c.Announcer.Language())
			}
			report.Warnings = append(report.Warnings, o.StrayKeys()...)
		}
		for _, a := range f.Archived {
			closed = append(closed, Listed{ID: a.ID, Name: a.Name, Project: f.Project, Status: "archived", State: "archived"})
		}
	}
	if r.All {
		listing.Obligations = append(listing.Obligations, closed...)
	}
	c.TrackAll(ctx, files, &report)
	listing.Elsewhere, listing.Lost, listing.Warnings = store.CountElsewhere(files...), report.Lost, report.Warnings
	return listing, err
}

func brief(s store.Store, o *store.Obligation) Listed {
	return Listed{
		ID: o.ID, Name: o.Label(), Project: s.Project, Status: o.Status, State: stateOf(o), Message: o.OneLine(),
		Condition: conditionInWords(o.Condition), FiredCount: o.FiredCount, MaxFires: o.MaxFires, Pending: o.AwaitsApproval(),
	}
}

func listActive(f *store.File, o *store.Obligation, index int) Listed {
	e := brief(f.Store, o)
	e.Index, e.NextEval = index, nextEvalInWords(o, f.Now)
	if o.Newer == nil {
		e.NextFiring = o.NextFiring(f.Now)
	}
	if o.Repeat != nil && o.Repeat.Repeat().Interval() == 0 {
		e.When = timingInWords(o, f.Now)
	}
	if o.Err != nil {
		e.Condition = "(cannot be read)"
	}
	if o.Notes.Result.Outcome == store.Failed && o.Condition.HasQuery() {
		e.Failure = ResultInWords(o, f.Now.Location())
	}
	return e
}

// OtherProject is a project that a command is not about, and the number of its active entries.
type OtherProject struct {
	Project string `json:"project"`
	Active  int    `json:"active"`
}

// OtherProjects finds those that have active entries. A store that cannot be read is left to its own commands.
func OtherProjects(c obligation.Checker) (others []OtherProject) {
	projects, _ := store.Projects()
	files, _ := c.Read(slices.DeleteFunc(projects, func(project store.Store) bool {
		return slices.ContainsFunc(c.Stores, func(s store.Store) bool { return s.Path == project.Path })
	})...)
	for _, f := range files {
		if active := len(f.Active()); active > 0 {
			others = append(others, OtherProject{f.Project, active})
		}
	}
	return others
}
