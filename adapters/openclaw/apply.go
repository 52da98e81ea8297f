package openclaw

import (
	"context"
	"errors"
	"fmt"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/text"
)

var errUnconfirmed = errors.New("the gateway's reply does not confirm it")

// Apply implements adapters.Host. The gateway has no transactions, so it stops at the first change that fails.
func (h *Host) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	for done, change := range changes {
		if err := h.apply(ctx, change); err != nil {
			private := h.secretsOf(change.Old.Job, change.New)
			return done, private.HideIn(fmt.Errorf("cannot %s %s: %w", change.Action, change.Key, err))
		}
	}
	return len(changes), nil
}

func (h *Host) apply(ctx context.Context, change adapters.Change) error {
	h.listed = nil
	switch change.Action {
	case adapters.Create:
		created, err := h.create(ctx, change.New)
		if next := firstRunAfter(change.Served, change.New, created); err == nil && next != 0 {
			_, err = h.patch(ctx, created.ID, "", jsontree.Object{"state": carriedState{NextRunAtMS: next}})
		}
		return err
	case adapters.Update:
		return h.update(ctx, change.Old, change.New)
	case adapters.Remove:
		return h.remove(ctx, change.Old)
	}
	return errors.ErrUnsupported
}

func (h *Host) create(ctx context.Context, job adapters.Job) (storedJob, error) {
	reply, err := call[struct {
		Created *bool
		Job     storedJob
	}](ctx, h, "cron.add", h.recordOf(job).encode())
	switch {
	case err != nil:
		return storedJob{}, err
	case reply.Created == nil:
		return storedJob{}, errUnconfirmed
	case !*reply.Created:
		// Someone added this key after our listing. cron.add updates only part of an existing job, so plan again.
		return storedJob{}, adapters.ErrStale
	}
	return reply.Job, nil
}

// update replaces the job's settings, after a reset if it needs one.
func (h *Host) update(ctx context.Context, old adapters.Installed, job adapters.Job) error {
	stored, next := h.ours[old.ID], h.recordOf(job)
	if stored.State.AutoDisabled == nil && !next.needsResetFrom(stored.record) {
		_, err := h.patch(ctx, old.ID, old.Revision, next.replacement())
		return err
	}
	placeholder, err := h.patch(ctx, old.ID, old.Revision, resetBefore(next))
	if err != nil {
		return err
	}
	if _, err := h.patch(ctx, old.ID, placeholder.Revision, next.replacement()); err != nil {
		return fmt.Errorf("it will not run until an apply succeeds: %w", err)
	}
	return nil
}

// resetBefore returns a temporary patch that clears what a replacement cannot. It switches the payload to another kind,
// which is the only way to drop its cwd and similar settings. It enables the job, which is the only way to drop the
// mark of an automatic disabling. Its schedule is once a century, so the job does not run in the meantime.
func resetBefore(next record) jsontree.Object {
	const century = 100 * 365 * text.Day
	payload := jsontree.Object{"kind": commandPayload, "argv": []string{"false"}}
	if next.kind == commandPayload {
		payload = jsontree.Object{"kind": promptPayload, "message": "Keeptime is updating this job. Reply NO_REPLY."}
	}
	return jsontree.Object{
		"enabled": true, "payload": payload, "schedule": schedule{Kind: everySchedule, EveryMS: century.Milliseconds()},
		// The old values of these might be invalid for the new payload, and the gateway would then refuse.
		"sessionTarget": isolatedSession, "trigger": nil, "delivery": record{deliveryMode: noDelivery}.replacement()["delivery"],
	}
}

// patch changes a job if it still has the given revision, and returns it as it is then.
func (h *Host) patch(ctx context.Context, id, revision string, patch jsontree.Object) (storedJob, error) {
	params := jsontree.Object{"id": id, "patch": patch}
	if revision != "" {
		params["expectedConfigRevision"] = revision
	}
	reply, err := call[storedJob](ctx, h, "cron.update", params)
	if err == nil && reply.ID != id {
		err = errUnconfirmed
	}
	return reply, err
}

// remove deletes a job without checking its revision. A job's key cannot change, so an edited job is still ours.
func (h *Host) remove(ctx context.Context, old adapters.Installed) error {
	reply, err := call[struct{ Removed bool }](ctx, h, "cron.remove", jsontree.Object{"id": old.ID})
	if err == nil && !reply.Removed {
		return errUnconfirmed
	}
	return err
}

// SetDisabled implements adapters.Scheduler.
func (h *Host) SetDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	switched := job.Job
	switched.Disabled = disabled
	_, err := h.Apply(ctx, []adapters.Change{{Action: adapters.Update, Key: job.Key, Old: job, New: switched}})
	return err
}
