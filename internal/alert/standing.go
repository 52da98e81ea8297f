package alert

import (
	"context"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// ack says which failure someone has seen to.
type ack struct {
	Run      time.Time `json:"run,omitzero"`       // the start of the job's last run then
	Failures int       `json:"failures,omitempty"` // failed runs and lost slots
	// Until is set for a job that hangs or that its host has disabled. No next run would end its acknowledgement, so that
	// ends at this time, if the job is still stuck.
	Until time.Time `json:"until,omitzero"`
}

func ackOf(current adapters.State) ack {
	a := ack{Failures: current.Failures + current.Lost.Count}
	if current.Last != nil {
		a.Run = current.Last.Started
	}
	return a
}

// holds reports whether there is an acknowledgement, and the job has neither run nor lost a slot since.
func (a *ack) holds(current adapters.State, now time.Time) bool {
	latest := ackOf(current)
	return a != nil && !latest.Run.After(a.Run) && latest.Failures <= a.Failures && (a.Until.IsZero() || now.Before(a.Until) || !isStuck(current))
}

func isStuck(current adapters.State) bool { return current.AutoDisabled || current.IsRunning() }

// Acknowledge keeps a job out of all alerts until its next run, or for a day if nothing is going to start that.
func Acknowledge(ctx context.Context, dir workspace.Dir, key string, current adapters.State, now time.Time) error {
	files := state.FilesOf(dir, key)
	defer lock(ctx, files.AlertLock())()
	t := loadToChange(files)
	t.Ack = new(ackOf(current))
	if current.IsRunning() {
		t.Ack.Failures++ // this run's own end is no news
	}
	if isStuck(current) {
		t.Ack.Until = now.Add(text.Day)
	}
	return save(files, t)
}

// Standing is why a job raises fewer alerts than its runs would. It has no bearing on whether the job is healthy.
type Standing struct {
	MutedUntil   time.Time // zero unless it is muted
	Acknowledged bool
	Flapping     bool
}

// IsSilenced reports whether someone has asked not to hear of the job.
func (s Standing) IsSilenced() bool { return s.Acknowledged || !s.MutedUntil.IsZero() }

// StandingOf reads a job's standing. It writes nothing.
func StandingOf(dir workspace.Dir, job adapters.Job, current adapters.State, now time.Time) Standing {
	t, _ := load(state.FilesOf(dir, job.Key))
	s := Standing{Acknowledged: t.Ack.holds(current, now), Flapping: t.Flapping && !job.NoAlert}
	if mute := state.MuteOf(dir, job.Key, now); mute.Holds(now) {
		s.MutedUntil = mute.Until
	}
	return s
}
