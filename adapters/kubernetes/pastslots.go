package kubernetes

import (
	"cmp"
	"context"
	"time"

	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/retry"
	"keeptime/internal/schedule"
)

// After a resume or a new schedule, Kubernetes starts the latest slot that is past. Only a CronJob's status could tell
// it not to, and the built-in roles may not write that. So Keeptime lets the controller spend that slot on a Job that
// has no Pod. Making that Job by hand would not do: the controller then fails on the name, and backs off.

const (
	// sinceAnnotation has the time of the latest resume or new schedule. No earlier slot is owed.
	sinceAnnotation = "keeptime/since"
	// managedByEmpty labels the empty Job, and keeps it out of the history.
	managedByEmpty = managedBy + "-skip"
	// controllerWait is how long the controller gets to start the empty Job.
	controllerWait = 10 * time.Second
)

// gainsPastSlots reports whether Kubernetes could at once start a slot that passed during a pause, or that the job did
// not have before.
func gainsPastSlots(current, next cronJob) bool {
	before, after := current.Spec, next.Spec
	moved := before.Schedule != after.Schedule || before.TimeZone != after.TimeZone || before.StartingDeadlineSeconds < after.StartingDeadlineSeconds
	return !after.Suspend && (current.isOff() || moved)
}

// startsEmptyJobs is true of a CronJob that still has the template of spendPastSlot, after a write has failed.
func (c cronJob) startsEmptyJobs() bool {
	return c.Spec.JobTemplate.Metadata.Labels[managedByLabel] == managedByEmpty
}

// isOff reports whether the CronJob runs nothing. So a resume that has failed halfway is still to be done.
func (c cronJob) isOff() bool { return c.Spec.Suspend || c.startsEmptyJobs() }

// restoreTemplate undoes what spendPastSlot does to a Job's template.
func restoreTemplate(template object) {
	jsontree.Merge(template, object{"metadata": object{"labels": ourLabels()}, "spec": object{"completions": nil, "parallelism": nil}})
}

// pastSlot returns the slot that Kubernetes would start now, or the zero time.
func (c cronJob) pastSlot(now time.Time) time.Time {
	slots, err := schedule.Parse(c.Spec.Schedule, c.Spec.TimeZone)
	if err != nil { // a hand edit
		return time.Time{}
	}
	after := cmp.Or(c.Status.LastScheduleTime, c.Metadata.CreationTimestamp)
	if deadline := now.Add(-time.Duration(c.Spec.StartingDeadlineSeconds) * time.Second); deadline.After(after) {
		after = deadline
	}
	return slots.Latest(after, now)
}

// since is the time in the sinceAnnotation, or the zero time.
func (c cronJob) since() time.Time {
	since, _ := time.Parse(time.RFC3339, c.Metadata.Annotations[sinceAnnotation])
	return since
}

// spendPastSlot stores the next form of a CronJob with an empty Job as its template, and waits until the controller has
// started that. It returns what it has stored. If the real template never follows, the empty one is drift.
func (c *cluster) spendPastSlot(ctx context.Context, current, next cronJob) (cronJob, error) {
	slot := next.pastSlot(time.Now())
	if slot.IsZero() || len(current.Status.Active) > 0 { // during a run the controller starts nothing
		return current, nil
	}
	empty := jsontree.Of(next.whole)
	jsontree.Merge(jsontree.At(empty, "spec.jobTemplate"), object{
		"metadata": object{"labels": object{managedByLabel: managedByEmpty}},
		"spec":     object{"completions": 0, "parallelism": 0},
	})
	stored, err := c.replace(ctx, current, empty)
	if err != nil {
		return stored, err
	}
	waiting, cancel := context.WithTimeout(ctx, controllerWait)
	defer cancel()
	for ; waiting.Err() == nil; _ = retry.Sleep(waiting, pollEvery) {
		if found, err := get[cronJob](waiting, c.api, c.api.pathOf(stored.Metadata.Name)); err == nil && !found.Status.LastScheduleTime.Before(slot) {
			return stored, nil
		}
	}
	c.api.warnings.add("the cluster's controller is slow, so the CronJob " + stored.Metadata.Name + " may still start its latest slot")
	return stored, nil
}
