package systemd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// edit is a change together with the units that it was found to fit.
type edit struct {
	pair
	want    texts // empty for a removal
	enabled bool
}

// Apply implements adapters.Host. It never starts or stops a service, so no job runs because of it, and a job that is
// running goes on. If it fails halfway, what it left shows as drift.
func (h *Host) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	if len(changes) == 0 {
		return 0, nil
	}
	folder, err := unitFolder(ctx)
	if err != nil {
		return 0, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return 0, err
	}
	unlock, err := safefile.LockFolder(ctx, folder)
	if err != nil {
		return 0, err
	}
	defer unlock()

	var keys []string
	for _, change := range changes {
		keys = append(keys, change.Key)
	}
	pairs, err := readPairs(ctx, folder, keys)
	if err != nil {
		return 0, err
	}
	edits, refusal := h.prepare(changes, pairs)
	if err := carryOut(ctx, edits); err != nil {
		return 0, err
	}
	return len(edits), refusal
}

// prepare returns the edits up to the first change that cannot be made, and why that one cannot.
func (h *Host) prepare(changes []adapters.Change, pairs []pair) ([]edit, error) {
	var edits []edit
	for i, change := range changes {
		p := pairs[i]
		if p.revision() != change.Old.Revision {
			return edits, adapters.ErrStale
		}
		if change.Action == adapters.Remove {
			edits = append(edits, edit{pair: p})
			continue
		}
		obstacle := p.obstacle()
		if !change.New.Disabled { // a drop-in must not keep a job from being switched off
			obstacle = cmp.Or(obstacle, p.override())
		}
		if obstacle != "" {
			return edits, fmt.Errorf("%w: %s", adapters.ErrRejected, obstacle)
		}
		want, err := render(safefile.PreferLink(change.Old.Launcher, h.program), change.New)
		if err != nil {
			return edits, fmt.Errorf("%w: %w", adapters.ErrRejected, err)
		}
		edits = append(edits, edit{pair: p, want: want, enabled: !change.New.Disabled})
	}
	return edits, nil
}

// carryOut makes all of the edits with one reload, since a reload is slow.
func carryOut(ctx context.Context, edits []edit) error {
	if len(edits) == 0 {
		return nil
	}
	var stop, start, failed []string
	for _, e := range edits {
		if e.timer.active == "active" && !e.keepsTimer() && e.timer.foreignFile() == "" {
			stop = append(stop, e.timer.name)
		}
		if e.needsTimer() && !e.keepsTimer() {
			start = append(start, e.timer.name)
		}
		for _, u := range []unit{e.service, e.timer} {
			if u.active == "failed" && !e.enabled && u.foreignFile() == "" {
				failed = append(failed, u.name)
			}
		}
	}
	_ = forUnits(ctx, "reset-failed", failed) // this only tidies the manager's list of failed units
	if err := forUnits(ctx, "stop", stop); err != nil {
		return err
	}

	// From here on timers are stopped. One file that cannot be written must not keep the other jobs from starting again.
	var problems []error
	for _, e := range edits {
		problems = append(problems, e.writeFiles())
	}
	_, err := systemctl(ctx, "daemon-reload")
	if err != nil {
		return errors.Join(append(problems, err)...)
	}
	for i, e := range edits {
		if problems[i] == nil {
			problems[i] = e.enable()
		}
	}
	return errors.Join(append(problems, forUnits(ctx, "start", start))...)
}

func (e edit) needsTimer() bool { return e.enabled && e.want.timer != "" }

// keepsTimer reports whether the timer can go on as it is, and so lose no slot during the apply. Any other is stopped
// and disabled before the reload, because a timer that the manager remembers fires for a new time that has just passed.
func (e edit) keepsTimer() bool {
	return e.needsTimer() && e.timer.active == "active" && e.timer.fault(e.want.timer, true) == ""
}

func (e edit) writeFiles() error {
	if e.timer.kind != foreign && !e.keepsTimer() {
		if err := errors.Join(e.timer.disable(), e.timer.write(e.want.timer)); err != nil {
			return err
		}
	}
	if e.service.kind == foreign {
		return nil
	}
	if !e.enabled {
		if err := e.service.disable(); err != nil {
			return err
		}
	}
	return e.service.write(e.want.service)
}

func (e edit) enable() error {
	if e.needsTimer() {
		if err := e.timer.enable(); err != nil {
			return err
		}
	}
	if e.enabled {
		return e.service.enable()
	}
	return nil
}
