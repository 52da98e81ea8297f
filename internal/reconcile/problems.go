package reconcile

import (
	"fmt"
	"os"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/text"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// overdueAfter leaves room for the tick that catches up, which comes every 15 minutes.
const overdueAfter = 20 * time.Minute

// Problems says in what ways the host is failing to run a job that it holds.
func (r *Reconciler) Problems(job adapters.Installed, state adapters.State) []string {
	name, last := r.Name(job.Key), state.Last
	problems := r.pauseProblems(job)
	if state.AutoDisabled {
		problems = append(problems, name+" was disabled by its host after repeated failures")
	}
	// A host may disable a single run once it has been tried, and that must not hide how it went.
	at, isPast := pastRun(job.Job, r.Clock.Now())
	if job.Disabled && (!isPast || !ranSince(last, at)) || r.IsPausedAt(job.Key, r.Clock.Now()) {
		return problems
	}
	allowed := overdueAfter
	if last != nil && last.Outcome == adapters.Running {
		allowed += job.LongestRun()
	}
	if !isPast && !state.Due.IsZero() && r.Clock.Now().Sub(state.Due) > allowed {
		problems = append(problems, fmt.Sprintf("%s is overdue since %s; is the scheduler running?", name, LocalTime(state.Due, job.Zone)))
	}
	wasOwed := isPast && r.wasInstalledBy(job.Key, at) && !r.IsPausedAt(job.Key, at)
	if wasOwed && !ranSince(last, at) && !mayStillStart(job.Job, at.Add(job.Jitter+overdueAfter), r.Clock.Now()) {
		problems = append(problems, fmt.Sprintf("%s missed its single run at %s; start it with `reconcile run %[1]s`, give it a new `at`, or delete it",
			name, LocalTime(at, job.Zone)))
	}
	if last == nil {
		return problems
	}
	if alert.IsStuck(job.Job, last, r.Clock.Now()) {
		problems = append(problems, fmt.Sprintf("%s has been running since %s, and has blocked %d or more of its slots; stop it, or give it a shorter `timeout`",
			name, LocalTime(last.Started, job.Zone), alert.MostBlockedSlots))
	}
	if last.Outcome.Bad() {
		problems = append(problems, name+" "+last.String()+r.whyUnalerted(job))
	}
	// A job that shares the heartbeat's minutes is running at every look. The job that asks is left out, or one that
	// fails on any problem could never recover.
	if last.Outcome == adapters.Running && state.Failures > 0 && job.Key != os.Getenv(workspace.EnvJob) {
		problems = append(problems, name+" is running again after "+text.Count(state.Failures, "failed run")+r.whyUnalerted(job))
	}
	if last.DeliveryError != "" && !r.wasResent(job.Job, *last) {
		problems = append(problems, name+"'s message was not delivered: "+last.DeliveryError)
	}
	if last.MonitorError != "" {
		problems = append(problems, name+"'s monitor was not told: "+last.MonitorError)
	}
	return problems
}

// whyUnalerted is the end of a sentence about a failure, if the job's alerts have nowhere to go yet.
func (r *Reconciler) whyUnalerted(job adapters.Installed) string {
	if !job.Alert.Owner || owner.KnownRoute(r.Config.Dir) != nil {
		return ""
	}
	return "; nobody is alerted until `reconcile alerts CHANNEL` is run"
}
