package tick

import (
	"context"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/runlog"
)

// logRuns copies to the job's log each run of the history that is over and is not there yet. What the log cannot take,
// as on a full disk, is tried again with the next change.
func (j *task) logRuns(h *history) error {
	log := runlog.Of(j.queue.Dir, j.Key)
	for i, e := range slices.Backward(h.Runs) {
		if e.Logged || e.Outcome == adapters.Running {
			continue
		}
		if err := log.Add(e.Run); err != nil {
			return err
		}
		h.Runs[i].Logged = true
	}
	return nil
}

// Remember puts runs that a gateway started without Keeptime into the job's history and log, since the gateway forgets
// them sooner. They come oldest first. One that the history has already is left out.
func (t *Ticker) Remember(ctx context.Context, job adapters.Job, runs []adapters.Run) error {
	j := t.gather(job)
	for batch := range slices.Chunk(runs, keptRuns) { // a run has to reach the log before later ones push it out
		_, _, err := j.updateHistory(ctx, func(h *history) {
			for _, run := range batch {
				if !slices.ContainsFunc(h.Runs, func(e entry) bool { return e.Started.Equal(run.Started) }) {
					h.add(entry{Run: run})
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
