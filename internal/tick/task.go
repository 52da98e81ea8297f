package tick

import (
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/child"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// task is one job, with the facts about it that a tick gathers at its start.
type task struct {
	adapters.Job
	timetable
	slotsErr error // why the job's schedule does not parse
	pause    state.Pause
	pauseErr error
	applied  time.Time // when the job got its schedule, or the zero time
	now      time.Time
	// wasRemoved is true for a job that the last apply does not know, such as one of a trial with --crontab-file.
	wasRemoved bool

	// mustNotLinger is true if the host has room for only so many runs, so that waiting here would hold up others.
	mustNotLinger bool

	ticker *Ticker
	files  state.JobFiles
	queue  delivery.Queue
	live   *live
}

func (t *Ticker) gather(job adapters.Job) *task {
	dir := workspace.Dir(job.Workspace)
	j := &task{Job: job, now: t.Clock.Now(), ticker: t, files: state.FilesOf(dir, job.Key), queue: delivery.Queue{Dir: dir, Clock: t.Clock}}
	if t.Queue != nil {
		j.queue = t.Queue(dir)
	}
	j.pause, j.pauseErr = state.PauseOf(dir, job.Key)
	j.live = &live{folder: j.files.Live().Path()}
	applied := t.lastApply(dir)
	since := applied.Since[job.Key]
	j.wasRemoved = applied.WasRemoved(job.Key)
	if hasOnlyMoved := since.Equal(applied.Handovers[job.Key].Until); !hasOnlyMoved {
		j.applied = since
	}
	if end := j.pause.End(); end.After(since) {
		since = end
	}
	j.timetable, j.slotsErr = timetableOf(job, since)
	j.late += args.WakeDelay(j.now)
	if until := applied.Handovers[job.Key].Until; !until.IsZero() && !clock.InFuture(until, j.now) {
		j.handedOver = until.Add(job.Offset.Truncate(time.Minute))
	}
	return j
}

func (t *Ticker) lastApply(dir workspace.Dir) state.Installed {
	return t.applied.get(dir, func() state.Installed { return state.LastApply(dir) })
}

// isPaused is also true if the pause cannot be read, because someone once wanted the job stopped.
func (j *task) isPaused() bool { return j.pauseErr != nil || j.pause.Holds(j.now) }

func (j *task) isPostponed() bool {
	return j.ticker.Policy != nil && j.ticker.Policy.Postpones(j.Job, j.now)
}

// decide says whether to run the job for a slot, which may be the zero time.
func (j *task) decide(h *history, slot time.Time) Decision {
	switch {
	case j.isPaused():
		return Paused
	case j.isReady(h), j.isDue(h, slot, j.now) && (onTime(slot, j.now) || !j.isPostponed()):
		return Due
	}
	return NotDue
}

func (j *task) checkWorkspace() error {
	if safefile.Exists(j.Workspace) {
		return nil
	}
	return fmt.Errorf("%s: its workspace %s is gone; run `reconcile apply` from where it is now, or delete this job from its host", j.Key, j.Workspace)
}

// tidy records what has happened since the last tick: a run that was killed, a clock that was set back and, if
// countMissed is set, slots that were missed. It queues any alert that is due, or returns it for the host to mail.
func (j *task) tidy(ctx context.Context, h history, countMissed bool) (forMail string, err error) {
	change := func(h *history) (changed bool) {
		wasAhead := h.forgetFuture(j.now)
		wasKilled := h.unfinished() != nil && !j.files.RunLock().IsLocked()
		if wasKilled {
			h.interrupt()
		}
		missed := countMissed && j.recordMissed(h, j.now)
		return wasAhead || wasKilled || missed
	}
	if change(&h) {
		var kept bool
		h, kept, err = j.updateHistory(ctx, func(current *history) { change(current) })
		if !kept {
			return "", err // a run that looks killed may only have been unable to record its end, so nobody is alerted
		}
	} else {
		j.moveHistoryHome(ctx)
	}

	// The time limit also holds for the processes of a run whose tick was killed.
	current := j.stateOf(&h)
	if last := current.Last; last != nil && last.Outcome == adapters.Interrupted && j.now.Sub(last.Started).Abs() > j.LongestRun() {
		if j.processes().Alive() && !j.files.RunLock().IsLocked() {
			j.processes().Kill(KillAfter(j.Job))
		}
	}
	forMail, alertErr := alert.Update(ctx, j.queue, j.Job, current)
	return forMail, errors.Join(err, alertErr)
}

// tidyRuns is tidy for a caller that is owed no slots, and has no mail.
func (j *task) tidyRuns(ctx context.Context) error {
	h, _ := j.loadHistory() // a run and `status` report damage
	_, err := j.tidy(ctx, h, false)
	return err
}

// processes finds those that a run of the job has started. They can outlive a tick that is killed.
func (j *task) processes() child.Tracker { return processesOf(j.files) }

func processesOf(files state.JobFiles) child.Tracker { return child.Tracker(files.Processes().Path()) }

func (j *task) delivers() bool { return j.Delivery != adapters.Delivery{} }

// flush sends what waits in the queue, and notes why a message of this job still does. A destination that has just
// started to fail is an error, so that the host reports it once. A job that neither delivers nor alerts sends nothing.
func (j *task) flush(ctx context.Context, ticked *Ticked) error {
	if !j.delivers() && j.NoAlert {
		return nil
	}
	digestErr := j.gatherAlerts(ctx)
	flushed, err := j.queue.Flush(ctx)
	err = errors.Join(digestErr, err)
	for _, failure := range flushed.NewFailures {
		err = errors.Join(err, fmt.Errorf("a message is kept, and will be tried again: %w", failure))
	}
	ticked.Unsent = j.unsentReason(flushed.Waiting)
	if ticked.Run != nil {
		ticked.Run.DeliveryError = ticked.Unsent
	}
	return err
}

func (j *task) unsentReason(waiting []delivery.Message) string {
	for _, m := range waiting {
		if m.Job == j.Key && m.Error != "" {
			return m.Error
		}
	}
	return ""
}
