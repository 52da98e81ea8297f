package kubernetes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// Apply implements adapters.Host.
func (c *cluster) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	done, err := c.applyAll(ctx, changes)
	for _, change := range changes[:done] {
		if change.Action != adapters.Update {
			continue
		}
		if err := c.deleteStuck(ctx, change.Old); err != nil {
			c.api.warnings.add("a Job that cannot start may be holding up its CronJob: " + err.Error())
			break
		}
	}
	c.tryPods(ctx, changes[:done])
	return done, err
}

// deleteStuck deletes the Jobs of an updated CronJob that cannot start. They keep the former settings, so they would
// hold up every later slot.
func (c *cluster) deleteStuck(ctx context.Context, job adapters.Installed) error {
	all, err := c.executions(ctx, job)
	for _, e := range all {
		stuck, obstacle := e.job.Metadata, e.obstacle(time.Now())
		if _, ended := e.end(); ended || obstacle == "" {
			continue
		}
		if failure := c.api.delete(ctx, c.api.jobPath()+"/"+stuck.Name, stuck.UID, stuck.ResourceVersion); failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		// It was the only record of that failure.
		c.api.warnings.add(fmt.Sprintf("%s lost a run, which `reconcile run %[1]s` makes up: the Job %s could not start, and was deleted (%s)",
			job.Name(), stuck.Name, obstacle))
	}
	return err
}

// applyAll makes the changes. Neighbouring creations share one kubectl, which carries on after a refusal. Those that
// were made then move to the front of their group, so that the count that is returned names them.
func (c *cluster) applyAll(ctx context.Context, changes []adapters.Change) (int, error) {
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
	output, _ := c.api.run(ctx, timeout, input, "create", "--validate=false", "-o", "json", "-f", "-")
	created := map[string]cronJob{}
	for answers := json.NewDecoder(bytes.NewReader(output)); ; {
		var stored cronJob
		if answers.Decode(&stored) != nil {
			break
		}
		created[stored.Metadata.Name] = stored
	}
	var made, failed []adapters.Change
	for _, change := range changes {
		if stored, ok := created[nameOf(change.Key)]; ok {
			c.noteAdmitted(ctx, c.newCronJob(change.New), stored)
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
		err = c.api.delete(ctx, c.api.pathOf(nameOf(change.Old.Key)), change.Old.ID, change.Old.Revision)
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
	sent := c.newCronJob(job)
	stored, err := decode[cronJob](c.api.send(ctx, "create", c.api.cronJobPath(), sent))
	if err == nil {
		c.noteAdmitted(ctx, sent, stored)
	}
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
	sent := current.updated(c.render(job), old.Container)
	stored, err := c.put(ctx, current, sent)
	if err == nil {
		c.noteAdmitted(ctx, sent, stored)
	}
	return err
}

// SetDisabled implements adapters.Scheduler.
func (s scheduler) SetDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	current, err := s.listed(job)
	if err != nil {
		return err
	}
	next := jsontree.Of(current.whole)
	jsontree.Set(next, "spec.suspend", disabled)
	if current.startsEmptyJobs() {
		restoreTemplate(jsontree.At(next, "spec.jobTemplate"))
	}
	_, err = s.put(ctx, current, next)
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

// put stores the next form of a CronJob, without starting a slot that is past.
func (c *cluster) put(ctx context.Context, current cronJob, whole object) (cronJob, error) {
	var next cronJob
	if err := jsontree.Convert(whole, &next); err != nil {
		return next, err
	}
	if c.volume == "" && gainsPastSlots(current, next) { // with a volume, tick knows which slots are owed
		var err error
		if current, err = c.spendPastSlot(ctx, current, next); err != nil {
			return current, err
		}
		ctx = context.WithoutCancel(ctx) // the real template has to follow
		jsontree.Set(whole, "metadata.annotations."+sinceAnnotation, time.Now().UTC().Format(time.RFC3339))
	}
	return c.replace(ctx, current, whole)
}

// replace overwrites a CronJob, unless someone has edited it. The controller's changes to its status do not count.
func (c *cluster) replace(ctx context.Context, current cronJob, next object) (cronJob, error) {
	const mostAttempts = 4
	path, revision := c.api.pathOf(current.Metadata.Name), current.Metadata.ResourceVersion
	for attempt := 1; ; attempt++ {
		jsontree.Set(next, "metadata.resourceVersion", revision)
		stored, err := decode[cronJob](c.api.send(ctx, "replace", path, next))
		if !errors.Is(err, errConflict) || attempt == mostAttempts {
			return stored, err
		}
		found, readErr := get[cronJob](ctx, c.api, path)
		revision, found.Metadata.ResourceVersion = found.Metadata.ResourceVersion, current.Metadata.ResourceVersion
		if readErr != nil || !reflect.DeepEqual(found.Metadata, current.Metadata) {
			return stored, err
		}
	}
}
