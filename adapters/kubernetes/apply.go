package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// Apply implements adapters.Host. Neighbouring creations share one kubectl, which carries on after a refusal. Apply
// then moves those that were made to the front of their group, so that the count that it returns names them.
func (c *cluster) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	done := 0
	for done < len(changes) {
		rest := changes[done:]
		creations := slices.IndexFunc(rest, func(change adapters.Change) bool { return change.Action != adapters.Create })
		if creations < 0 {
			creations = len(rest)
		}
		if creations > 1 {
			made := c.createAll(ctx, rest[:creations])
			done += made
			if made == creations {
				continue
			}
		}
		// After a batch, this repeats the first creation that failed, to learn why.
		change := changes[done]
		if err := c.applyOne(ctx, change); err != nil {
			return done, fmt.Errorf("cannot %s %s: %w", change.Action, change.Key, err)
		}
		done++
	}
	return done, nil
}

// createAll returns how many CronJobs it has created, and puts their changes first.
func (c *cluster) createAll(ctx context.Context, changes []adapters.Change) int {
	var input []byte
	for _, change := range changes {
		encoded, _ := json.Marshal(c.newCronJob(change.New)) // it holds only text and numbers
		input = append(append(input, encoded...), '\n')
	}
	timeout := requestTimeout + time.Duration(len(changes))*time.Second
	output, _ := c.api.run(ctx, timeout, input, "create", "--validate=false", "-o", "name", "-f", "-")
	created := map[string]bool{}
	for _, line := range strings.Fields(string(output)) {
		created[strings.TrimPrefix(line, "cronjob.batch/")] = true
	}
	var made, failed []adapters.Change
	for _, change := range changes {
		if created[nameOf(change.Key)] {
			made = append(made, change)
		} else {
			failed = append(failed, change)
		}
	}
	copy(changes, slices.Concat(made, failed))
	return len(made)
}

func (c *cluster) applyOne(ctx context.Context, change adapters.Change) error {
	var err error
	switch change.Action {
	case adapters.Create:
		err = c.create(ctx, change.New)
	case adapters.Update:
		err = c.update(ctx, change.Old, change.New)
	case adapters.Remove:
		err = c.remove(ctx, change.Old)
	default:
		err = errors.ErrUnsupported
	}
	switch {
	case errors.Is(err, errConflict), errors.Is(err, errNotFound) && change.Action != adapters.Create:
		return adapters.ErrStale
	case errors.Is(err, errInvalid):
		return fmt.Errorf("%w: %w", adapters.ErrRejected, err)
	}
	return err
}

func (c *cluster) newCronJob(job adapters.Job) object {
	return cronJob{}.updated(c.render(job), adapters.Container{})
}

// create never replaces a CronJob that has the same name.
func (c *cluster) create(ctx context.Context, job adapters.Job) error {
	_, err := c.api.send(ctx, "create", c.api.cronJobPath(), c.newCronJob(job))
	if !errors.Is(err, errExists) {
		return err
	}
	found, err := get[cronJob](ctx, c.api, c.api.pathOf(nameOf(job.Key)))
	if err != nil {
		return err
	}
	if obstacle := found.obstacleTo(job.Key); obstacle != "" {
		return fmt.Errorf("%w: %s", adapters.ErrRejected, obstacle)
	}
	return adapters.ErrStale
}

// update writes Keeptime's fields anew, and keeps those that others have added.
func (c *cluster) update(ctx context.Context, old adapters.Installed, job adapters.Job) error {
	current, err := c.listed(old)
	if err != nil {
		return err
	}
	whole := current.updated(c.render(job), old.Container)
	var next cronJob
	if err := jsontree.Convert(whole, &next); err != nil {
		return err
	}
	return c.put(ctx, current, whole, gainsPastSlots(current, next))
}

// gainsPastSlots reports whether Kubernetes could at once start a slot that passed during a pause, or that the job did
// not have before.
func gainsPastSlots(current, next cronJob) bool {
	before, after := current.Spec, next.Spec
	moved := before.Schedule != after.Schedule || before.TimeZone != after.TimeZone || before.StartingDeadlineSeconds < after.StartingDeadlineSeconds
	return !after.Suspend && (before.Suspend || moved)
}

// SetDisabled implements adapters.Scheduler.
func (s scheduler) SetDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	current, err := s.listed(job)
	if err != nil {
		return err
	}
	next := jsontree.Of(current.whole)
	jsontree.Set(next, "spec.suspend", disabled)
	err = s.put(ctx, current, next, !disabled)
	if errors.Is(err, errConflict) || errors.Is(err, errNotFound) {
		return adapters.ErrStale
	}
	return err
}

// listed returns the CronJob from which the latest listing read a job.
func (c *cluster) listed(job adapters.Installed) (cronJob, error) {
	found := c.cronJobs[nameOf(job.Key)]
	if found.Metadata.UID != job.ID || found.Metadata.ResourceVersion != job.Revision {
		return cronJob{}, adapters.ErrStale
	}
	return found, nil
}

// put replaces a CronJob, if it is still at the current revision. With skipPastSlots, it first marks every slot up to
// now as handled.
func (c *cluster) put(ctx context.Context, current cronJob, next object, skipPastSlots bool) error {
	path := c.api.pathOf(current.Metadata.Name)
	if skipPastSlots {
		handled := jsontree.Of(current.whole)
		jsontree.Merge(handled, object{
			"apiVersion": "batch/v1", "kind": "CronJob", // the items of a list have neither
			"status": object{"lastScheduleTime": time.Now().UTC().Truncate(time.Second)},
		})
		revision, err := c.api.send(ctx, "replace", path+"/status", handled)
		if err != nil {
			return err
		}
		jsontree.Set(next, "metadata.resourceVersion", revision)
	}
	_, err := c.api.send(ctx, "replace", path, next)
	return err
}

// remove deletes a CronJob and its Jobs, if it is still at the listed revision.
func (c *cluster) remove(ctx context.Context, old adapters.Installed) error {
	options := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"DeleteOptions","propagationPolicy":"Background",`+
		`"preconditions":{"uid":%q,"resourceVersion":%q}}`, old.ID, old.Revision)
	_, err := c.api.run(ctx, requestTimeout, options, "delete", "--raw", c.api.pathOf(nameOf(old.Key)), "-f", "-")
	return err
}
