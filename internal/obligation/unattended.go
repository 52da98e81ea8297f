package obligation

import (
	"fmt"
	"slices"

	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// Unattended says of each store of this workspace that has active obligations, and that no job checks, how to mend that.
func (w Watcher) Unattended() (problems []string) {
	var stores []Store
	w.AllProjects = true
	if w.Config.Dir.IsMain() {
		stores, _ = Selection{All: true}.Stores() // with no such folder there are none
	}
	// A workspace that checks every project leaves out the default one's entries, and that may have no heartbeat.
	checksAll := func(job config.Job) bool { return job.Run == workspace.Obligations && !job.Disabled }
	usual, _ := workspace.Locate("")
	if other, err := config.Load(usual); err == nil && !w.Config.Dir.IsMain() && slices.ContainsFunc(w.Config.Jobs, checksAll) {
		for _, problem := range (Watcher{Config: other, Clock: w.Clock}).Unattended() {
			problems = append(problems, "for the workspace "+string(usual)+", "+problem)
		}
	}
	known, _ := w.workspaceRoster().Load() // a check reports damage
	for _, path := range known.Paths {
		if !slices.ContainsFunc(stores, func(s Store) bool { return s.Path == path }) {
			stores = append(stores, storeAt(path))
		}
	}
	for _, store := range stores {
		l, err := w.read(store)
		if err == nil {
			problems = append(problems, elsewhere([]*ledger{l}, true)...)
		}
		if len(w.checkers(store)) > 0 {
			continue
		}
		job := "`obligations: {run: obligations-check, every: 15m}`"
		if !store.isProjects() {
			job = "a job with the command `obligations-check " + store.flag() + " --announce`"
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("no job checks %s, which cannot be read; declare %s", store.Path, job))
		} else if active := len(l.open()); active > 0 {
			problems = append(problems, fmt.Sprintf("no job checks the %s in %s; declare %s", text.Count(active, "active obligation"), store.Path, job))
		}
	}
	return problems
}
