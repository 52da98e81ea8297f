// Package pulse passes questions and answers between teammates' agents, as files in folders that OneDrive shares.
package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
)

// Pulse is one person's installation.
type Pulse struct {
	Config    *config.Config
	Settings  Settings
	Clock     clock.Clock
	DryRun    bool
	Announcer delivery.Announcer
	// Flags are those that a command needs to find this installation.
	Flags []string

	root, home, handle string
	rootErr            error // why there is no root
	state              state
	folded             map[string]bool // see marks.go
}

// state is what Pulse remembers between runs.
type state struct {
	Handle string `json:"handle"`
	// Name is the full name that requests carry, so that a reply does not go to a namesake.
	Name string `json:"name,omitempty"`
	// NeedsApproval is false in a home that was set up when projects answered without it.
	NeedsApproval bool `json:"needs_approval,omitempty"`
	// OrphansCheckedFor is the fingerprint of the projects when the orphans were last read.
	OrphansCheckedFor string `json:"orphans_checked_for,omitempty"`
	// Incomplete is when each file in the inbox that cannot be read yet was first seen.
	Incomplete map[string]time.Time `json:"incomplete,omitempty"`
}

// Locate finds the OneDrive root, Pulse's home and the handle. It writes nothing.
func (p *Pulse) Locate() error {
	settings := p.Settings
	userHome, homeErr := os.UserHomeDir()
	p.root = settings.OneDrive
	if p.root == "" {
		var err error
		p.root, err = findRoot(runtime.GOOS, userHome, os.Getenv)
		if err != nil {
			return err
		}
	}
	switch {
	case p.root != "" && !isFolder(p.root):
		return fmt.Errorf("the OneDrive folder %s is missing; is OneDrive running and signed in?", p.root)
	case p.root == "" && homeErr != nil && settings.Home == "":
		return errors.New("there is no home folder to look for OneDrive in; set HOME, or give --onedrive")
	case p.root == "" && len(settings.Teammates) == 0:
		p.rootErr = errors.New("no OneDrive folder was found, so no teammate can be reached; give --onedrive, or set pulse.onedrive or pulse.teammates in keeptime.yaml")
	}
	p.home = cmp.Or(settings.Home, homeUnder(cmp.Or(p.root, userHome)))
	var err error
	p.state, err = p.store().Load()
	if err != nil {
		return err
	}
	p.handle = cmp.Or(settings.Handle, p.state.Handle)
	if p.handle != "" {
		p.handle, err = parseHandle(p.handle)
	}
	return err
}

func homeUnder(root string) string { return filepath.Join(root, "Documents", "Pulse") }

// findRoot returns the OneDrive folder, or "" if there is none. It tries groups of likely places in order.
func findRoot(goos, userHome string, getenv func(string) string) (string, error) {
	var tiers [][]string
	switch {
	case goos == "windows":
		tiers = [][]string{{getenv("OneDriveCommercial")}, {getenv("OneDrive")}}
	case userHome == "":
	case goos == "darwin":
		tiers = [][]string{children(filepath.Join(userHome, "Library", "CloudStorage"), "OneDrive-"), children(userHome, "OneDrive - ")}
		fallthrough
	default:
		tiers = append(tiers, []string{filepath.Join(userHome, "OneDrive")})
	}
	for _, roots := range tiers {
		roots = slices.DeleteFunc(roots, func(root string) bool { return !isFolder(root) })
		// With several accounts, prefer the one that already has Pulse, and then the work account.
		for _, unlikely := range []func(string) bool{
			func(root string) bool { return !isFolder(homeUnder(root)) },
			func(root string) bool {
				return strings.HasSuffix(root, "Personal") || strings.Contains(root, "SharedLibraries")
			},
		} {
			if likely := slices.DeleteFunc(slices.Clone(roots), unlikely); len(likely) > 0 {
				roots = likely
			}
		}
		if len(roots) > 1 {
			return "", fmt.Errorf("there are several OneDrive folders (%s); choose one with --onedrive or pulse.onedrive", strings.Join(roots, ", "))
		} else if len(roots) == 1 {
			return roots[0], nil
		}
	}
	return "", nil
}

func children(folder, prefix string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (p *Pulse) path(parts ...string) string { return filepath.Join(p.home, filepath.Join(parts...)) }
func (p *Pulse) pending() string             { return p.path("jobs", "pending") }
func (p *Pulse) completed() string           { return p.path("jobs", "completed") }

// private returns a path under .keeptime in Pulse's home, which is never shared with teammates.
func (p *Pulse) private(parts ...string) string { return p.path(".keeptime", filepath.Join(parts...)) }

// StateFile is the path of what Pulse remembers between runs.
func (p *Pulse) StateFile() string { return p.store().Path }

func (p *Pulse) store() safefile.Store[state] {
	return safefile.Store[state]{Path: p.private("state.json")}
}

func (p *Pulse) now() time.Time { return p.Clock.Now().In(p.Config.Local()) }
func (p *Pulse) today() string  { return p.now().Format(time.DateOnly) }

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
