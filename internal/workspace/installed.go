package workspace

import (
	"fmt"
	"hash/crc32"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/schedule"
)

// Installed is what past applies have to tell later runs.
type Installed struct {
	LastApply
	// Since is when each key got its present schedule. No earlier slot counts as missed.
	Since map[string]time.Time `json:"since,omitempty"`
}

// LastApply is the part of Installed that is not about single jobs.
type LastApply struct {
	// Places hold, or may still hold, jobs of this workspace.
	Places []Place `json:"places,omitempty"`
	// Owner and Channels stand in while the profile or keeptime.yaml cannot be read, so that the quiet window still
	// holds and messages still go out.
	Owner    *Route             `json:"owner,omitempty"`
	Channels map[string]Channel `json:"channels,omitempty"`
	Path     []string           `json:"path,omitempty"`
}

// Route is where the owner is reached, and when not.
type Route struct {
	Channel string `json:"channel"`
	To      string `json:"to"`
	Account string `json:"account,omitempty"`
	Zone    string `json:"timezone"`
	Quiet   string `json:"quiet_window"`
}

// IsQuiet reports whether the owner's quiet window holds at an instant. If that cannot be told, it does.
func (r Route) IsQuiet(now time.Time) bool {
	zone, zoneErr := schedule.LoadZone(r.Zone)
	window, windowErr := schedule.ParseWindow(r.Quiet)
	return zoneErr != nil || windowErr != nil || window.Contains(now.In(zone))
}

// Delivery is the route as a sender takes it.
func (r Route) Delivery() adapters.Delivery {
	return adapters.Delivery{Channel: r.Channel, To: r.To, Account: r.Account}
}

// Fingerprint tells destinations apart without showing them.
func (r Route) Fingerprint() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(r.Channel+"\n"+r.To+"\n"+r.Account)))
}

// Place is one scheduler, and the keys that are ours on it.
type Place struct {
	Host        HostKind `json:"host"`
	File        string   `json:"file,omitempty"`
	OpenClaw    Gateway  `json:"openclaw,omitzero"`
	Prefix      string   `json:"prefix"`
	TokenDigest string   `json:"token_digest,omitempty"` // of the token that reached the gateway
	// ByFlag marks a file named by --crontab-file, which stands beside the declared crontab and does not replace it.
	ByFlag bool `json:"by_flag,omitempty"`
}

// SameHost reports whether two places are known to be on one scheduler. Two URLs may still name one gateway.
func (p Place) SameHost(other Place) bool {
	return p.Host == other.Host && p.OpenClaw.URL == other.OpenClaw.URL && safefile.Same(p.File, other.File)
}

// IsUserCrontab is true of the crontab that is reached through the crontab program.
func (p Place) IsUserCrontab() bool { return p.Host == Crontab && p.File == "" }

// Place is where the jobs belong. crontabFile is the absolute value of --crontab-file, or "".
func (c *Config) Place(crontabFile string) Place {
	switch {
	case c.Host == OpenClaw:
		return Place{Host: OpenClaw, OpenClaw: c.OpenClaw, Prefix: c.Prefix()}
	case crontabFile != "" && crontabFile != c.CrontabFile:
		return Place{Host: Crontab, File: crontabFile, Prefix: c.Prefix(), ByFlag: true}
	}
	return Place{Host: Crontab, File: c.CrontabFile, Prefix: c.Prefix()}
}

// Installed is the store of that record.
func (d Dir) Installed() safefile.Store[Installed] {
	return safefile.Store[Installed]{Path: d.State("installed.json")}
}

// LastApply is empty if the record is damaged, which plan and heartbeat report.
func (d Dir) LastApply() LastApply {
	last, _ := safefile.Store[LastApply]{Path: d.Installed().Path}.Load()
	return last
}
