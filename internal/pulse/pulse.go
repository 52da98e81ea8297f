// Package pulse passes questions and answers between teammates' agents, as files in folders that OneDrive shares.
//
// Each command is a method of Pulse that returns plain data, which a Renderer words. Only a shared.Response can be sent
// as an answer, and that is made from approved text or from the owner's own words.
package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/pulse/project"
)

// Pulse is one person's installation. Call Locate before any other method.
type Pulse struct {
	Config    *config.Config
	Settings  Settings
	Clock     clock.Clock
	DryRun    bool
	Announcer delivery.Announcer
	// Flags are those that a command needs to find this installation.
	Flags []string

	root, home, handle string
	rootErr            error // why there is no OneDrive root
	state              state
}

// state is what Pulse remembers in its home.
type state struct {
	Handle string `json:"handle"`
	// Name is the full name that requests carry, so that a reply does not go to someone with the same first name.
	Name string `json:"name,omitempty"`
	// NeedsApproval is false in a home that a release without approvals set up. Upgraded is true once upgradeHome has
	// run on such a home.
	NeedsApproval bool `json:"needs_approval,omitempty"`
	Upgraded      bool `json:"upgraded,omitempty"`
	// Incomplete is when each file in the inbox that cannot be read yet was first seen.
	Incomplete map[string]time.Time `json:"incomplete,omitempty"`
}

// Locate finds the OneDrive root, Pulse's home and the handle. It writes nothing.
func (p *Pulse) Locate() (err error) {
	userHome, homeErr := os.UserHomeDir()
	p.root = p.Settings.OneDrive
	if p.root == "" {
		p.root, err = findRoot(runtime.GOOS, userHome, os.Getenv)
	}
	switch {
	case err != nil:
		return err
	case p.root != "" && !isFolder(p.root):
		return fmt.Errorf("the OneDrive folder %s is missing; is OneDrive running and signed in?", p.root)
	case p.root == "" && homeErr != nil && p.Settings.Home == "":
		return errors.New("there is no home folder to look for OneDrive in; set HOME, or give --onedrive")
	case p.root == "" && len(p.Settings.Teammates) == 0:
		p.rootErr = errors.New("no OneDrive folder was found, so no teammate can be reached; give --onedrive, or set pulse.onedrive or pulse.teammates in keeptime.yaml")
	}
	p.home = cmp.Or(p.Settings.Home, homeUnder(cmp.Or(p.root, userHome)))
	p.state, err = p.stateFile().Load()
	p.handle = cmp.Or(p.Settings.Handle, p.state.Handle)
	if err == nil && p.handle != "" {
		p.handle, err = parseHandle(p.handle)
	}
	return err
}

// CheckFolders fails if this machine lacks the OneDrive folder, or Pulse's home. It writes nothing.
func (p *Pulse) CheckFolders() error {
	if err := p.Locate(); err != nil {
		return err
	}
	return cmp.Or(p.rootErr, p.requireSetup())
}

func (p *Pulse) path(parts ...string) string { return filepath.Join(p.home, filepath.Join(parts...)) }
func (p *Pulse) pending() string             { return p.path("jobs", "pending") }
func (p *Pulse) completed() string           { return p.path("jobs", "completed") }
func (p *Pulse) orphans() string             { return p.path(".broadcast-orphans") }

// private returns a path under .keeptime in Pulse's home, which is never shared with teammates.
func (p *Pulse) private(parts ...string) string { return p.path(".keeptime", filepath.Join(parts...)) }

// StatePath is the file with what Pulse remembers in its home.
func (p *Pulse) StatePath() string { return p.private("state.json") }

func (p *Pulse) stateFile() jsonFile[state] { return fileAt[state](p, p.StatePath()) }

func (p *Pulse) now() time.Time { return p.Clock.Now().In(p.Config.Local()) }
func (p *Pulse) today() string  { return p.now().Format(time.DateOnly) }

func (p *Pulse) editor() project.Editor { return project.Editor{Now: p.now(), DryRun: p.DryRun} }

func (p *Pulse) requireSetup() error {
	if p.handle != "" && isFolder(p.pending()) {
		return nil
	}
	return errors.Join(fmt.Errorf("Pulse is not set up in %s; run `pulse-poll setup`", p.home), p.rootErr)
}

// lock keeps two runs on this machine from working at once. The file ends in .tmp so that OneDrive does not sync it
// or hold it open.
func (p *Pulse) lock(ctx context.Context) (unlock func(), err error) {
	if p.DryRun {
		return func() {}, nil
	}
	return safefile.Lock(ctx, p.private("lock.tmp"), safefile.LockWait)
}
