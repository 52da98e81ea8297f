package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
)

// Record notes in installed.json what a plan is about to do. The caller holds the Lock.
func (r *Reconciler) Record(ctx context.Context, plan *Plan) error {
	var rescheduled []adapters.Job
	for _, change := range plan.Changes {
		if change.Action == adapters.Update && plan.restartsSchedule(change) && change.Old.Workspace == string(r.Config.Dir) {
			rescheduled = append(rescheduled, change.Old.Job)
		}
	}
	r.Target().Settle(ctx, rescheduled...)
	return state.InstalledFile(r.Config.Dir).Update(ctx, func(record *state.Installed) error {
		recordPlace(record, r.Place.WithTokenDigest(r.Target().Info().TokenDigest))
		if !plan.scope.RemoveAll && !plan.declared.profileIsBroken() {
			r.recordCopies(record, plan)
		}
		// A trial with --crontab-file must not change what the real crontab has to catch up.
		if r.Place.ByFlag && slices.ContainsFunc(record.Places, func(p state.Place) bool { return !p.ByFlag }) {
			return nil
		}
		recordStarts(record, plan)
		recordHeartbeats(record, plan, r.Config)
		recordInputs(record, plan)
		recordRemoved(record, plan)
		return r.prepareFiles(ctx, record, plan)
	})
}

func recordPlace(record *state.Installed, here state.Place) {
	i := slices.IndexFunc(record.Places, func(p state.Place) bool { return hosts.Same(p, here) && p.Prefix == here.Prefix })
	if i < 0 {
		record.Places = append(record.Places, here)
	} else if !here.ByFlag {
		record.Places[i] = here
	}
}

// recordCopies keeps what messages need while keeptime.yaml or the profile cannot be read.
func (r *Reconciler) recordCopies(record *state.Installed, plan *Plan) {
	if plan.scope.ForgetOld {
		record.Channels = nil
	}
	var inUse []string
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	for _, message := range waiting {
		inUse = append(inUse, message.Channel)
	}
	r.Channels.Record(record, inUse)
	record.Path, record.Requests = r.Config.Path, r.Config.Requests
	if profile := plan.declared.Profile; profile.Confirmed() {
		record.Owner = &profile.Route
	} else if !plan.declared.ProfileIsLost() {
		record.Owner = nil
	}
}

// recordStarts notes when each job got its present schedule.
func recordStarts(record *state.Installed, plan *Plan) {
	now := plan.facts.Now.UTC().Truncate(time.Second)
	if record.Since == nil {
		record.Since = map[string]time.Time{}
	}
	for _, job := range plan.Installed {
		if since := record.Since[job.Key]; since.IsZero() || clock.InFuture(since, now) {
			record.Since[job.Key] = now
		}
	}
	for _, change := range plan.Changes {
		if plan.restartsSchedule(change) {
			record.Since[change.Key] = now
			if handover := record.Handovers[change.Key]; handover.Pending && handover.Until.Before(now) {
				record.Since[change.Key] = handover.Until
			}
		}
		if change.Action == adapters.Remove && plan.wantsPastRun(change.Key) {
			delete(record.Since, change.Key) // it was recorded for another schedule
		}
	}
}

// restartsSchedule reports whether what came before a change should not count: the slots that were missed or, for a job
// that follows others, their successes.
func (p *Plan) restartsSchedule(c adapters.Change) bool {
	switch {
	case c.Action != adapters.Update:
		return c.Action == adapters.Create
	case c.Old.Disabled, c.Old.Cron != c.New.Cron, c.Old.Workspace != c.New.Workspace:
		return true
	case len(c.New.After) == 0:
		return c.Old.Zone != c.New.Zone || c.Old.Offset != c.New.Offset
	}
	isNewlyFollowed := func(name string) bool {
		followed, _ := p.declared.Config.Job(c.New.Sibling(name))
		return !slices.ContainsFunc(c.Old.After, func(old string) bool { return old == name || slices.Contains(followed.RenamedFrom, old) })
	}
	return slices.ContainsFunc(c.New.After, isNewlyFollowed)
}

// recordHeartbeats notes which of the jobs that are being applied run the heartbeat.
func recordHeartbeats(record *state.Installed, plan *Plan, cfg *config.Config) {
	keys := record.HeartbeatKeys(cfg)
	for _, declared := range plan.declared.Config.Jobs {
		if plan.touches(declared.Key) {
			keys = slices.DeleteFunc(keys, func(key string) bool { return key == declared.Key })
			if cfg.RunsHeartbeat(declared) && !declared.Disabled {
				keys = append(keys, declared.Key)
			}
		}
	}
	slices.Sort(keys)
	record.Heartbeats = keys
}

// recordInputs notes which jobs each of those that are being applied follows.
func recordInputs(record *state.Installed, plan *Plan) {
	if record.Inputs == nil {
		record.Inputs = map[string][]string{}
	}
	maps.DeleteFunc(record.Inputs, func(key string, _ []string) bool { return plan.touches(key) })
	for _, job := range plan.Desired {
		if plan.touches(job.Key) && len(job.After) > 0 && !job.Disabled {
			record.Inputs[job.Key] = job.After
		}
	}
}

// recordRemoved notes which jobs are going for good. A job that is later created under such a key is a new one.
func recordRemoved(record *state.Installed, plan *Plan) {
	isWanted := func(key string) bool {
		_, wanted := plan.Wanted(key)
		return wanted
	}
	for _, change := range plan.Changes {
		if change.Action == adapters.Remove && !isWanted(change.Key) {
			record.Removed = append(record.Removed, change.Key)
		}
	}
	record.Removed = slices.DeleteFunc(record.Removed, func(key string) bool { return isWanted(key) && plan.touches(key) })
	slices.Sort(record.Removed)
	record.Removed = slices.Compact(record.Removed)
}

// prepareFiles settles what each job that is about to be created starts with: its predecessor's history, pause and
// messages if it is renamed, its own if it is only put back or moved, and none if it is new.
func (r *Reconciler) prepareFiles(ctx context.Context, record *state.Installed, plan *Plan) error {
	for _, change := range plan.Changes {
		var err error
		switch {
		case change.Action != adapters.Create:
		case change.Former != "":
			err = r.takeOver(ctx, record, plan, change)
		case plan.facts.LastApply.WasRemoved(change.Key):
			err = state.ResetJob(r.Config.Dir, change.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeOver gives a renamed job all that is kept under its former key.
func (r *Reconciler) takeOver(ctx context.Context, record *state.Installed, plan *Plan, change adapters.Change) error {
	from, to := change.Former, change.Key
	old, isInstalled := adapters.Find(plan.Installed, from)
	if since := plan.facts.LastApply.Since[to]; !isInstalled && !since.IsZero() && plan.facts.TookOver[Rename{from, to}] {
		record.Since[to] = since // an earlier apply has done the rest
		return nil
	}
	if isInstalled && !plan.restartsSchedule(adapters.Change{Action: adapters.Update, Old: old, New: change.New}) {
		record.Since[to] = record.Since[from]
	}
	if err := state.PassJobFiles(r.Config.Dir, from, to); err != nil {
		return err
	}
	return r.Queue.Rename(ctx, from, to)
}

// forgetRemoved drops the records of jobs that no host holds any more. When in doubt it keeps them, because catching
// up depends on them, and so does the warning of a heartbeat that never ran.
func (r *Reconciler) forgetRemoved(ctx context.Context, done *Plan) error {
	file := state.InstalledFile(r.Config.Dir)
	record, err := file.Load()
	if err != nil {
		return err
	}
	gone := record.Since
	for _, key := range done.keysInUse() {
		delete(gone, key)
	}
	for _, place := range record.Places {
		if len(gone) == 0 || isOld(place, r.Place) { // an old host is on record only while jobs may remain there
			return nil
		}
		if hosts.Same(place, r.Place) {
			continue
		}
		listing, err := r.Hosts.Open(place).List(ctx, place.Prefix)
		if err != nil {
			clear(gone)
		}
		for _, job := range listing.Jobs {
			delete(gone, job.Key)
		}
	}
	isGone := func(key string) bool { return !gone[key].IsZero() }
	return file.Update(ctx, func(record *state.Installed) error {
		maps.DeleteFunc(record.Since, func(key string, _ time.Time) bool { return isGone(key) })
		record.Heartbeats = slices.DeleteFunc(record.Heartbeats, isGone)
		record.Removed = slices.DeleteFunc(record.Removed, isGone)
		return nil
	})
}

// keysInUse lists the keys whose records have to stay: those of installed and declared jobs, and the former keys of jobs
// that have yet to take over.
func (p *Plan) keysInUse() (keys []string) {
	for i := range p.Installed {
		keys = append(keys, p.Installed[i].Key)
	}
	for i := range p.Desired {
		keys = append(keys, p.Desired[i].Key)
	}
	for i := range p.declared.Config.Jobs {
		keys = append(keys, p.declared.Config.Jobs[i].Key)
	}
	for former, key := range p.Successors {
		if !p.holds(key) {
			keys = append(keys, former)
		}
	}
	return keys
}
