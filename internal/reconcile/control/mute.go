package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
)

// MuteRequest says whose alerts to mute, and for how long.
type MuteRequest struct {
	Names  []string      // with none, every job, and any that is added meanwhile
	For    time.Duration // 0 ends a mute
	DryRun bool
}

// MuteResult says whose mute has changed.
type MuteResult struct {
	Jobs  []string
	All   bool
	Until time.Time // zero if mutes were ended
	// AllUntil is the end of the mute of all jobs, if that holds and the request was for some jobs only.
	AllUntil time.Time
}

// SetMute starts or ends mutes. It does not ask the host, which may be the very thing that is under maintenance.
func SetMute(r *reconcile.Reconciler, request MuteRequest) (result MuteResult, err error) {
	dir, now := r.Config.Dir, r.Clock.Now().UTC().Truncate(time.Second)
	var known []string
	for key := range state.LastApply(dir).Since {
		known = append(known, r.Name(key))
	}
	known = slices.Compact(slices.Sorted(slices.Values(append(known, r.Config.JobNames()...))))
	for _, name := range request.Names {
		if !slices.Contains(known, name) {
			return result, fmt.Errorf("there is no job %q; %s", name, text.Suggest(name, known))
		}
	}
	if request.For > 0 {
		result.Until = now.Add(request.For)
	}
	set := func(key string) (changed bool) {
		record := state.MuteRecord(dir, key)
		if old, _ := record.Load(); request.For == 0 && !old.Holds(now) { // a damaged one mutes nothing
			return false
		}
		if !request.DryRun {
			err = errors.Join(err, record.SaveInWorkspace(state.Mute{Since: now, Until: now.Add(request.For)}))
		}
		return true
	}
	names := request.Names
	if len(names) == 0 {
		result.All = set("")
		if request.For == 0 {
			names = known
		}
	} else if all := state.MuteOf(dir, "", now); all.Holds(now) {
		result.AllUntil = all.Until
	}
	for _, name := range names {
		if set(r.Config.Prefix() + name) {
			result.Jobs = append(result.Jobs, name)
		}
	}
	return result, err
}

// AckResult names the jobs that were acknowledged, and those that have no failure to acknowledge.
type AckResult struct{ Failing, Working []string }

// Acknowledge keeps failing jobs out of all alerts until their next run.
func Acknowledge(ctx context.Context, r *reconcile.Reconciler, names []string, dryRun bool) (result AckResult, err error) {
	plan, err := r.PlanOwn(ctx, reconcile.Scope{Names: names})
	if err != nil {
		return result, err
	}
	for _, name := range names {
		job, found := adapters.Find(plan.Installed, r.Config.Prefix()+name)
		if !found {
			return result, notInstalled(name, plan)
		}
		current, runs, err := r.Target().Runs(ctx, job, adapters.Want{Runs: 1, Output: true})
		if err != nil {
			return result, err
		}
		isDegraded := len(runs) > 0 && health.WithVerdict(runs[0], runs[0].Output).Outcome.Bad()
		if !isDegraded && !current.AutoDisabled && health.FailureOf(job.Job, current, r.Clock.Now()).Kind == "" {
			result.Working = append(result.Working, name)
			continue
		}
		if !dryRun {
			if err := alert.Acknowledge(ctx, r.Config.Dir, job.Key, current, r.Clock.Now()); err != nil {
				return result, err
			}
		}
		result.Failing = append(result.Failing, name)
	}
	return result, nil
}
