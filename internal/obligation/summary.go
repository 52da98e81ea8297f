package obligation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/owner"
)

// Summary is what the owner's reminder needs to know of the obligations.
type Summary struct {
	Active    []string // their names
	Approvals []owner.Approval
}

// Summarize reads every project's store, as the scheduled check does. It writes nothing, and what could be read comes
// with an error too.
func (w Watcher) Summarize() (Summary, error) {
	w.AllProjects = true
	stores, err := Selection{All: true}.Stores()
	var summary Summary
	for _, store := range stores {
		l, loadErr := w.read(store)
		if loadErr != nil {
			err = errors.Join(err, loadErr)
			continue
		}
		for _, o := range l.live() {
			summary.Active = append(summary.Active, o.label())
			if l.awaitsApproval(o) {
				summary.Approvals = append(summary.Approvals, l.approval(o))
			}
		}
	}
	return summary, err
}

// live returns the active entries that can still fire.
func (l *ledger) live() []*obligation {
	return slices.DeleteFunc(l.open(), func(o *obligation) bool { return o.err != nil || isExpired(o, l.now) })
}

func (l *ledger) awaitsApproval(o *obligation) bool {
	return l.memory.Notes[o.id].Pending == o.proposal()
}

func (l *ledger) approval(o *obligation) owner.Approval {
	approve := o.id
	if l.memory.Notes[o.id].Replaced {
		approve += " --code " + o.code()
	}
	return owner.Approval{
		ID: o.id, Name: o.label(), Action: o.action.command(),
		Approve:      "obligations-check approve " + approve + " " + l.flag(),
		Decline:      "obligations-check decline " + o.id + " " + l.flag(),
		NoticePrefix: l.noticePrefix(o, "awaiting-approval"),
	}
}

// otherProject is a project that a command is not about, and the number of its active entries.
type otherProject struct {
	Project string `json:"project"`
	Active  int    `json:"active"`
}

// otherProjects finds those that have active entries. A store that cannot be read is left to its own commands.
func (w Watcher) otherProjects() (others []otherProject, line string) {
	stores, _ := Selection{All: true}.Stores()
	var names []string
	for _, store := range stores {
		if slices.ContainsFunc(w.Stores, func(s Store) bool { return s.Path == store.Path }) {
			continue
		}
		if l, err := w.read(store); err == nil && len(l.open()) > 0 {
			others = append(others, otherProject{store.Project, len(l.open())})
			names = append(names, fmt.Sprintf("%s (%d)", store.Project, len(l.open())))
		}
	}
	return others, "Other projects have active obligations: " + strings.Join(names, ", ") + ". See `obligations-check list --all-projects`."
}
