// Package heartbeat refreshes the health snapshot. It never delivers, asks or repairs.
package heartbeat

import (
	"encoding/json"
	"fmt"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// Status is the verdict of a check, or of all of them.
type Status string

// The verdicts.
const (
	OK       Status = "ok"
	Degraded Status = "degraded"
)

// DefaultStaleAfter lets a two-hourly heartbeat miss one turn.
const DefaultStaleAfter = 5 * time.Hour

// Check is one thing that the heartbeat looked at.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
}

// Snapshot is agent-state/system-health.json.
type Snapshot struct {
	Version    int       `json:"version"`
	CheckedAt  time.Time `json:"checked_at"`
	StaleAfter string    `json:"stale_after"`
	Overall    Status    `json:"overall_status"`
	Checks     []Check   `json:"checks"`
}

func path(dir workspace.Dir) string { return dir.State("system-health.json") }

// Load returns the last snapshot, or nil if there has been none.
func Load(dir workspace.Dir) (*Snapshot, error) {
	data, err := safefile.ReadOptional(path(dir), safefile.StoreLimit)
	if err != nil || data == nil {
		return nil, err
	}
	var snapshot Snapshot
	source, _, err := text.Decode(data)
	if err == nil {
		err = safefile.DecodeJSON(source, &snapshot)
	}
	if newer := safefile.CheckVersion(snapshot.Version); newer != nil {
		return &snapshot, fmt.Errorf("%s: %w", path(dir), newer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w; `heartbeat` writes a new one", path(dir), err)
	}
	return &snapshot, nil
}

// save replaces even a damaged snapshot, which holds nothing that the checks have not just found out again.
func (s *Snapshot) save(dir workspace.Dir) error {
	if old, err := Load(dir); old != nil && err != nil {
		return err
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(path(dir), append(data, '\n'))
}

func (s *Snapshot) add(checks ...Check) {
	for _, check := range checks {
		if s.Checks = append(s.Checks, check); check.Status != OK {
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

// Stale reports whether the heartbeat should have replaced this snapshot by now.
func (s *Snapshot) Stale(now time.Time) bool {
	after, err := text.ParseDuration(s.StaleAfter)
	if err != nil {
		after = DefaultStaleAfter
	}
	return now.Sub(s.CheckedAt) > after
}
