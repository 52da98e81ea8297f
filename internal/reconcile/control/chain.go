package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/fault"
	"keeptime/internal/base/retry"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// Step is a job further down a chain, and what `reconcile run` did about it.
type Step struct {
	Found
	Ran *adapters.Run // nil if it did not run
	// WaitingFor and Held say why it did not. If both are empty, its host has started it, or will.
	WaitingFor []string
	Held       bool // it is disabled or paused
}

func followersOf(name string, installed []adapters.Installed) (followers []adapters.Installed) {
	for i := range installed {
		if slices.Contains(installed[i].After, name) {
			followers = append(followers, installed[i])
		}
	}
	return followers
}

// Chain returns the jobs that follow this one, directly or not. Each comes after those of them that it follows.
func (job Found) Chain() (steps []Step) {
	seen := map[string]bool{job.Key: true}
	var visit func(name string)
	visit = func(name string) {
		for _, follower := range slices.Backward(followersOf(name, job.others)) {
			if !seen[follower.Key] {
				seen[follower.Key] = true
				visit(follower.Name())
				steps = append(steps, Step{Found: Found{Installed: follower, Name: follower.Name(), executor: job.executor, local: job.local}})
			}
		}
	}
	visit(job.Name)
	slices.Reverse(steps)
	return steps
}

// RunChain runs each of the steps that is ready when its turn comes, and notes in it what happened.
func RunChain(ctx context.Context, steps []Step) error {
	var problems []error
	for i := range steps {
		step := &steps[i]
		if ctx.Err() == nil && step.local.IsReady(step.Job) {
			run, err := step.Run(ctx, tick.Request{IfReady: true}, false)
			problems = append(problems, err)
			if run != nil && run.Outcome != adapters.Skipped {
				step.Ran = run
				continue
			}
		}
		current, _, err := step.local.Runs(ctx, step.Installed, adapters.Want{})
		problems = append(problems, err)
		if !current.IsRunning() {
			step.WaitingFor, step.Held = current.WaitingFor, len(current.WaitingFor) == 0 && current.Due.IsZero()
		}
	}
	return errors.Join(problems...)
}

// WakeFollowers has the host wake the jobs that a job's success has made ready, so that they start at once and with their
// own settings. It goes by the last apply, and not by keeptime.yaml. If it fails, their next wake-up starts them.
func WakeFollowers(ctx context.Context, ticker *tick.Ticker, job adapters.Job) error {
	dir := workspace.Dir(job.Workspace)
	record := state.LastApply(dir)
	pool := &hosts.Pool{Config: &config.Config{Dir: dir, Path: record.Path}, Ticker: ticker}
	defer pool.Close()
	// A file that was named with --crontab-file counts only if there is no other place.
	places := slices.DeleteFunc(slices.Clone(record.Places), func(place state.Place) bool { return place.ByFlag })
	if len(places) == 0 {
		places = record.Places
	}
	if len(places) == 0 {
		return nil
	}
	target := pool.Open(places[len(places)-1])
	if target.Waker == nil {
		return nil
	}
	listing, err := target.List(ctx, job.Sibling(""))
	followers := followersOf(job.Name(), listing.Jobs)
	problems := make([]error, len(followers))
	var waking sync.WaitGroup
	for i, follower := range followers {
		waking.Go(func() {
			defer fault.Recover(&problems[i])
			problems[i] = wake(ctx, target.Waker, ticker, follower)
		})
	}
	waking.Wait()
	if err := errors.Join(append(problems, err)...); err != nil {
		return fmt.Errorf("the jobs after %s start at their next wake-up: %w", job.Name(), err)
	}
	return nil
}

// wake tries again until the job has started, because a host ignores the request while a wake-up of its own is ending.
func wake(ctx context.Context, host adapters.Waker, ticker *tick.Ticker, job adapters.Installed) error {
	const tries, looksPerTry, pause = 3, 40, 50 * time.Millisecond
	for look := 0; look < tries*looksPerTry && ticker.IsReady(job.Job); look++ {
		if look%looksPerTry == 0 {
			if err := host.Wake(ctx, job); err != nil {
				return err
			}
		}
		if err := retry.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}
