package openclaw

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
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
	h.listed.Store(nil)
	switch change.Action {
	case adapters.Create:
		_, err := h.create(ctx, change.New)
		return err
	case adapters.Update:
		return h.update(ctx, change.Old, change.New)
	case adapters.Remove:
		return h.remove(ctx, change.Old)
	}
	return errors.ErrUnsupported
}

func (h *Host) create(ctx context.Context, job adapters.Job) (written, error) {
	reply, err := call[struct {
		Created *bool   `json:"created"`
		Job     written `json:"job"`
	}](ctx, h, "cron.add", h.newJob(job))
	switch {
	case err != nil:
		return written{}, err
	case reply.Created == nil:
		return written{}, errUnconfirmed
	case !*reply.Created:
		// Someone added this key after our listing. cron.add updates only part of an existing job, so plan again.
		return written{}, adapters.ErrStale
	}
	return reply.Job, nil
}

// written is what Keeptime reads of a job in the reply to a write.
type written struct {
	ID       string      `json:"id"`
	Revision string      `json:"configRevision"`
	State    storedState `json:"state"`
}

// update replaces the job's definition, after a reset if it needs one.
func (h *Host) update(ctx context.Context, old adapters.Installed, job adapters.Job) error {
	if !h.needsReset(old, job) {
		_, err := patch(ctx, h, old.ID, old.Revision, h.replaceWith(job))
		return err
	}
	parked, err := patch(ctx, h, old.ID, old.Revision, h.resetBefore(job))
	if err != nil {
		return err
	}
	if _, err := patch(ctx, h, old.ID, parked.Revision, h.replaceWith(job)); err != nil {
		return fmt.Errorf("it will not run until an apply succeeds: %w", err)
	}
	return nil
}

// needsReset reports whether the job has something that an ordinary update would leave in place.
func (h *Host) needsReset(old adapters.Installed, job adapters.Job) bool {
	before, after := h.payloadOf(old.Job, true), h.payloadOf(job, true)
	dropsPart := before.Cwd != "" && after.Cwd == "" || after.lacksAnyOf(before.extras)
	return before.Kind == after.Kind && dropsPart || slices.ContainsFunc(old.Deviations, func(d adapters.Difference) bool { return d.NeedsReset })
}

type patches interface {
	reset | definition | switchPatch | statePatch
}

type patchRequest[Patch patches] struct {
	ID       string `json:"id"`
	Revision string `json:"expectedConfigRevision,omitempty"`
	Patch    Patch  `json:"patch"`
}

// patch changes a job if it still has the given revision, and returns it as it is then.
func patch[Patch patches](ctx context.Context, h *Host, id, revision string, p Patch) (written, error) {
	reply, err := call[written](ctx, h, "cron.update", patchRequest[Patch]{id, revision, p})
	if err == nil && reply.ID != id {
		err = errUnconfirmed
	}
	return reply, err
}

// remove deletes a job without checking its revision. A job's key cannot change, so an edited job is still ours.
func (h *Host) remove(ctx context.Context, old adapters.Installed) error {
	reply, err := call[struct {
		Removed bool `json:"removed"`
	}](ctx, h, "cron.remove", map[string]string{"id": old.ID})
	if err == nil && !reply.Removed {
		return errUnconfirmed
	}
	return err
}

// SetDisabled implements adapters.Scheduler.
func (h *Host) SetDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	switched := job.Job
	switched.Disabled = disabled
	_, err := h.Apply(ctx, []adapters.Change{{Action: adapters.Update, Key: job.Key, Old: job, New: switched, Fields: job.Deviations}})
	return err
}
