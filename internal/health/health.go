// Package health says when a job is failing, and stores the snapshot of the system's health, which the heartbeat writes
// and the reminder reads.
package health

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Status is the verdict of a check, or of all of them.
type Status string

// The verdicts.
const (
	OK       Status = "ok"
	Degraded Status = "degraded"
)

// defaultStaleAfter lets a two-hourly heartbeat miss one run.
const defaultStaleAfter = 5 * time.Hour

// Check is one thing that the heartbeat looked at.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
}

// Snapshot is the heartbeat's last findings.
type Snapshot struct {
	Version    int       `json:"version"`
	CheckedAt  time.Time `json:"checked_at"`
	StaleAfter string    `json:"stale_after"`
	Overall    Status    `json:"overall_status"`
	Checks     []Check   `json:"checks"`
	// ForAlert has the problems that the heartbeat's own alert reports: those that are not left to a job's alert.
	ForAlert []Problem `json:"for_alert,omitempty"`
}

// Problem is one thing that a check has found.
type Problem struct {
	// ID stays the same for as long as the problem lasts, however its Reason changes, so that it is news only once.
	ID string `json:"id,omitempty"`
	// Parts name what the problem is made of, if that can change. A part that joins is news, and one that goes is not.
	Parts  []string `json:"parts,omitempty"`
	Reason string   `json:"reason"`
	Remedy string   `json:"remedy"`
}

// IDs are those of the problem and of each of its parts.
func (p Problem) IDs() []string {
	ids := []string{p.ID}
	for _, part := range p.Parts {
		ids = append(ids, p.ID+"#"+part)
	}
	return ids
}

// Load returns the last snapshot, or nil if there has been none.
func Load(dir workspace.Dir) (*Snapshot, error) {
	file := path(dir)
	data, err := safefile.ReadOptional(file, safefile.StoreLimit)
	if err != nil || data == nil {
		return nil, err
	}
	var snapshot Snapshot
	source, _, err := text.Decode(data)
	if err == nil {
		err = safefile.DecodeJSON([]byte(source), &snapshot)
	}
	if newer := safefile.CheckVersion(snapshot.Version); newer != nil {
		return &snapshot, fmt.Errorf("%s: %w", file, newer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w; `heartbeat` writes a new one", file, err)
	}
	return &snapshot, nil
}

// Save replaces the stored snapshot, even a damaged one, since the checks have just been made again. It refuses to
// replace one in a newer format.
func (s *Snapshot) Save(dir workspace.Dir) error {
	if old, err := Load(dir); old != nil && err != nil {
		return err
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(path(dir), append(data, '\n'))
}

// Add records checks. Any that is not ok makes the whole snapshot degraded.
func (s *Snapshot) Add(checks ...Check) {
	for _, check := range checks {
		s.Checks = append(s.Checks, check)
		if check.Status != OK {
			s.Overall = Degraded
		}
	}
}

// Problems are the reasons of the checks that are not ok.
func (s *Snapshot) Problems() []string {
	var problems []string
	for _, check := range s.Checks {
		if check.Status != OK {
			problems = append(problems, check.Name+": "+check.Reason)
		}
	}
	return problems
}

// Stale reports whether the heartbeat should have replaced this snapshot by now. One from the future counts as stale,
// because its age is not known.
func (s *Snapshot) Stale(now time.Time) bool {
	after, err := text.ParseDuration(s.StaleAfter)
	if err != nil {
		after = defaultStaleAfter
	}
	return now.Sub(s.CheckedAt) > after || clock.InFuture(s.CheckedAt, now)
}

// StaleAfter is how long a snapshot that is taken now stays fresh. It is longer for a heartbeat that has been declared
// to run less often than usual.
func StaleAfter(jobs []config.Job, now time.Time) time.Duration {
	after := defaultStaleAfter
	for _, job := range jobs {
		if job.Run == workspace.Heartbeat && !job.Disabled {
			nextRun := job.Schedule.Next(now)
			if nextRun.IsZero() {
				continue
			}
			secondRun := cmp.Or(job.Schedule.Next(nextRun), nextRun).Add(job.Jitter)
			after = max(after, secondRun.Sub(now).Truncate(time.Hour)+time.Hour)
		}
	}
	return after
}

// FirstIsOverdue reports whether a heartbeat job has been installed for so long that there should be a snapshot.
// A job that claims to have been installed in the future may have been there for any time, so it counts too.
func FirstIsOverdue(dir workspace.Dir, now time.Time) bool {
	record := state.LastApply(dir)
	cfg, _ := config.Load(dir) // nil while keeptime.yaml is half edited
	var jobs []config.Job
	if cfg != nil {
		jobs = cfg.Jobs
	}
	return slices.ContainsFunc(record.HeartbeatKeys(cfg), func(key string) bool {
		since, installed := record.Since[key]
		return installed && (now.Sub(since) > StaleAfter(jobs, since) || clock.InFuture(since, now))
	})
}
