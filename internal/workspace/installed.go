package workspace

import (
	"time"

	"keeptime/internal/safefile"
)

// Installed is what past applies have to tell later runs.
type Installed struct {
	// Places hold, or may still hold, jobs of this workspace.
	Places []Place `json:"places,omitempty"`
	// Since is when each key got its present schedule. No earlier slot counts as missed.
	Since map[string]time.Time `json:"since,omitempty"`
}

// Place is one scheduler, and the keys that are ours on it.
type Place struct {
	Host     HostKind `json:"host"`
	File     string   `json:"file,omitempty"`
	OpenClaw Gateway  `json:"openclaw,omitzero"`
	Prefix   string   `json:"prefix"`
	// ByFlag marks a file named by --crontab-file, which stands beside the declared crontab and does not replace it.
	ByFlag bool `json:"by_flag,omitempty"`
}

// SameHost reports whether two places are on one scheduler.
func (p Place) SameHost(other Place) bool { return p.Host == other.Host && p.File == other.File }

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
