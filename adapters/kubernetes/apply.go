package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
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
		object, _ := json.Marshal(c.render(change.New)) // it holds only text and numbers
		input = append(append(input, object...), '\n')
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

// create never replaces a CronJob that has the same name.
func (c *cluster) create(ctx context.Context, job adapters.Job) error {
	_, err := send(ctx, c.api, "create", c.api.cronJobPath(), c.render(job))
	if !errors.Is(err, errExists) {
		return err
	}
	found, err := get[cronJob](ctx, c.api, c.api.pathOf(nameOf(job.Key)))
	switch {
	case err != nil:
		return err
	case found.Metadata.Annotations[keyAnnotation] != job.Key:
		return fmt.Errorf("%w: %s", adapters.ErrRejected, nameTaken(job.Key))
	case !found.Metadata.DeletionTimestamp.IsZero():
		return fmt.Errorf("%w: the CronJob %s is still being deleted", adapters.ErrRejected, found.Metadata.Name)
	}
	return adapters.ErrStale
}

// update replaces the spec, if the CronJob is still at the listed revision. Other people's labels and annotations stay.
func (c *cluster) update(ctx context.Context, old adapters.Installed, job adapters.Job) error {
	// A pause writes the installed job back, and that may need a volume which keeptime.yaml no longer names.
	if _, err := c.Normalize(job); err != nil {
		return fmt.Errorf("%w: %w", adapters.ErrRejected, err)
	}
	next := c.render(job)
	path := c.api.pathOf(next.Metadata.Name)
	current := c.cronJobs[next.Metadata.Name]
	if current.Metadata.UID != old.ID || current.Metadata.ResourceVersion != old.Revision {
		return adapters.ErrStale
	}
	// Kubernetes would at once start a slot that passed during a pause, or that the job did not have before.
	moved := current.Spec.Schedule != next.Spec.Schedule || current.Spec.TimeZone != next.Spec.TimeZone ||
		current.Spec.StartingDeadlineSeconds < next.Spec.StartingDeadlineSeconds
	if !next.Spec.Suspend && (current.Spec.Suspend || moved) {
		current.APIVersion, current.Kind = next.APIVersion, next.Kind
		current.Status.LastScheduleTime = time.Now().UTC().Truncate(time.Second)
		stored, err := send(ctx, c.api, "replace", path+"/status", current)
		if err != nil {
			return err
		}
		current = stored
	}
	ours := next.Metadata
	next.Metadata = current.Metadata
	next.Metadata.Labels = merged(current.Metadata.Labels, ours.Labels)
	next.Metadata.Annotations = merged(current.Metadata.Annotations, ours.Annotations)
	_, err := send(ctx, c.api, "replace", path, next)
	return err
}

func merged(theirs, ours map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, theirs)
	maps.Copy(all, ours)
	return all
}

// remove deletes a CronJob and its Jobs, if it is still at the listed revision.
func (c *cluster) remove(ctx context.Context, old adapters.Installed) error {
	options := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"DeleteOptions","propagationPolicy":"Background",`+
		`"preconditions":{"uid":%q,"resourceVersion":%q}}`, old.ID, old.Revision)
	_, err := c.api.run(ctx, requestTimeout, options, "delete", "--raw", c.api.pathOf(nameOf(old.Key)), "-f", "-")
	return err
}
