package tick

import (
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// isPaused is also true if the pause cannot be read, because someone once wanted the job stopped.
func isPaused(job adapters.Job, now time.Time) bool {
	pause, err := state.PauseOf(workspace.Dir(job.Workspace), job.Key)
	return err != nil || pause.Holds(now)
}

// pauseEnd is when the job's latest pause ended, or the zero time. No earlier slot is owed.
func pauseEnd(job adapters.Job) time.Time {
	pause, _ := state.PauseOf(workspace.Dir(job.Workspace), job.Key) // tickPaused reports damage
	return pause.End()
}

// tickPaused is Tick for a paused job, which still sends what is waiting. A pause that cannot be read is an error at
// each of the job's slots.
func (t *Ticker) tickPaused(ctx context.Context, job adapters.Job, atSlot, dryRun bool) (Ticked, error) {
	var problems []error
	pause, err := state.PauseOf(workspace.Dir(job.Workspace), job.Key)
	if err != nil && atSlot {
		problems = append(problems, fmt.Errorf("%s did not run: %w", job.Key, err))
	}
	if dryRun {
		return Ticked{Paused: true}, errors.Join(problems...)
	}
	problems = append(problems, t.tidyRuns(ctx, job), alert.PausedHeartbeat(ctx, t.courier(job), job, pause))
	unsent, err := t.flush(ctx, job, false)
	return Ticked{Paused: true, Unsent: unsent}, errors.Join(append(problems, err)...)
}
