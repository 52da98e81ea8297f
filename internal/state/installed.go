// Package state keeps the records under agent-state that several parts of Keeptime share: what was applied, which jobs
// are paused, and which files are a job's.
package state

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Installed is what `reconcile apply` records for later runs, in agent-state/installed.json.
type Installed struct {
	// Places hold, or may still hold, jobs of this workspace.
	Places []Place `json:"places,omitempty"`
	// Owner, Channels and Path are copies, for use while the profile or keeptime.yaml cannot be read. They keep the
	// quiet window in force and messages going out. Package sender decodes the channels.
	Owner    *Route                     `json:"owner,omitempty"`
	Channels map[string]json.RawMessage `json:"channels,omitempty"`
	Path     []string                   `json:"path,omitempty"`
	// Requests is a copy too, so that a half-edited keeptime.yaml hides no request.
	Requests config.RequestSource `json:"requests,omitzero"`
	// Since is when each job, by key, got its present schedule. No earlier slot counts as missed.
	Since map[string]time.Time `json:"since,omitempty"`
	// Removed are keys in Since whose jobs an apply has set out to remove.
	Removed []string `json:"removed,omitempty"`
	// Heartbeats are the keys of the enabled jobs that run the heartbeat, whatever they are called. It is nil in a
	// record from a release that did not keep them; HeartbeatKeys allows for that.
	Heartbeats []string `json:"heartbeats,omitzero"`
	// Inputs has, by key, the names under `after` of each enabled job. With them one job can tell whether another will run.
	Inputs map[string][]string `json:"inputs,omitempty"`
	// Handovers has, by key, where the host before the last retirement stopped serving each job.
	Handovers map[string]Handover `json:"handovers,omitempty"`
	// Moves are the IDs of the archives through which the workspace has come here, oldest first.
	Moves []string `json:"moves,omitempty"`
}

// WasRemoved reports whether a job that is created under this key is a new one, and not one that is put back or moved.
// With no record at all, nothing shows that a job was ever removed.
func (i Installed) WasRemoved(key string) bool {
	return len(i.Places) > 0 && i.Since[key].IsZero() || slices.Contains(i.Removed, key)
}

// WasInstalledBy reports whether a job has had its present schedule since a time, or longer.
func (i Installed) WasInstalledBy(key string, at time.Time) bool {
	since, ok := i.Since[key]
	return ok && !since.After(at)
}

// HeartbeatKeys returns the keys of the installed jobs that run the heartbeat. If they were never recorded, it asks the
// declared jobs, and goes by the name for an installed job that they do not mention. config may be nil.
func (i Installed) HeartbeatKeys(cfg *config.Config) []string {
	if i.Heartbeats != nil {
		return i.Heartbeats
	}
	keys := []string{}
	for key := range i.Since {
		isHeartbeat := strings.HasSuffix(key, ":"+string(workspace.Heartbeat))
		if job, declared := cfg.Job(key); declared {
			isHeartbeat = cfg.RunsHeartbeat(job)
		}
		if isHeartbeat {
			keys = append(keys, key)
		}
	}
	return keys
}

// InstalledFile returns the file that holds the record.
func InstalledFile(d workspace.Dir) safefile.Store[Installed] {
	return safefile.Store[Installed]{Path: d.State("installed.json")}
}

// LastApply returns the record, or an empty one if the file is damaged. `reconcile` and `heartbeat` report the damage.
func LastApply(d workspace.Dir) Installed {
	record, _ := InstalledFile(d).Load()
	return record
}

// LastRoute is the Owner of LastApply, without the work of decoding an entry for each job.
func LastRoute(d workspace.Dir) *Route {
	record, _ := safefile.Store[struct {
		Owner *Route `json:"owner"`
	}]{Path: InstalledFile(d).Path}.Load()
	return record.Owner
}

// Route is where the owner is reached, and the hours during which they are not.
type Route struct {
	adapters.Delivery
	Zone  string `json:"timezone"` // "" if the owner has named none, and so has no quiet window
	Quiet string `json:"quiet_window"`
}

// NoQuietWindow is the Quiet of an owner who may be sent messages at any hour.
const NoQuietWindow = "none"

// IsQuiet reports whether an instant lies in the owner's quiet window. A window that cannot be read counts as quiet.
func (r Route) IsQuiet(now time.Time) bool {
	zone, zoneErr := schedule.LoadZone(r.Zone)
	window, windowErr := english.ParseWindow(r.Quiet)
	return r.Quiet != NoQuietWindow && (zoneErr != nil || windowErr != nil || window.Contains(now.In(zone)))
}

// Fingerprint tells destinations apart without showing them.
func (r Route) Fingerprint() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(r.Channel+"\n"+r.To+"\n"+r.Account)))
}
