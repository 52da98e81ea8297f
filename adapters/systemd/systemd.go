// Package systemd keeps jobs as timers and services of the user's systemd manager.
package systemd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path"
	"runtime"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/tick/args"
)

// Options configure a Host.
type Options struct {
	Program string // the absolute path of the reconcile program that the services call
}

// Host is the user's systemd manager. It is not safe for concurrent use.
type Host struct {
	options Options
	// lingerFolder is where logind keeps a file for each user whose manager runs without a login.
	lingerFolder string

	// These are from the latest listing: the user's own folder of units, and what has been read since, by key.
	folder string
	pairs  map[string]pair
}

var errNotLinux = errors.New("only Linux has systemd; set another `host` in keeptime.yaml")

// New returns the host. It reads nothing yet.
func New(options Options) *Host {
	return &Host{options: options, lingerFolder: "/var/lib/systemd/linger"}
}

// Info implements adapters.Host.
func (h *Host) Info() adapters.Info {
	return adapters.Info{Name: "the user's systemd", WakesRarely: true}
}

// Normalize implements adapters.Host.
func (h *Host) Normalize(job adapters.Job) (adapters.Job, error) {
	switch program := h.options.Program; {
	case runtime.GOOS != "linux":
		return job, errNotLinux
	case job.MailOutput:
		return job, errors.New("systemd sends no mail, so it cannot keep `mail: output`; use `deliver` with an email channel")
	case !path.IsAbs(program) || args.Escape(program) != program || strings.ContainsAny(program, `'"`):
		return job, fmt.Errorf("a systemd service cannot call %q; install reconcile under a plain absolute path", program)
	}
	job, err := args.Normalize(job)
	if err == nil {
		_, err = render(h.options.Program, job)
	}
	return job, err
}

// List implements adapters.Host.
func (h *Host) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	folder, err := unitFolder(ctx)
	if err != nil {
		return adapters.Listing{}, err
	}
	keys, err := keysIn(ctx, folder, prefix)
	if err != nil {
		return adapters.Listing{}, err
	}
	h.folder, h.pairs = folder, map[string]pair{}
	pairs, err := h.read(ctx, keys)
	if err != nil {
		return adapters.Listing{}, err
	}
	listing := adapters.Listing{HostVariables: managerVariables()}
	for _, p := range pairs {
		if p.isOurs() {
			job := p.installed(h.options.Program)
			job.HostVariables = listing.HostVariables
			listing.Jobs = append(listing.Jobs, job)
			listing.Warnings = append(listing.Warnings, p.warnings()...)
		}
	}
	return listing, nil
}

// read returns the pair of each key, and remembers it.
func (h *Host) read(ctx context.Context, keys []string) ([]pair, error) {
	pairs, err := readPairs(ctx, h.folder, keys)
	for _, p := range pairs {
		h.pairs[p.key] = p
	}
	return pairs, err
}

// managerVariables are those by which a job reaches the manager.
func managerVariables() []string {
	var variables []string
	for _, name := range []string{"XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"} {
		if value := os.Getenv(name); value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

// Inspect implements adapters.Host.
func (h *Host) Inspect(ctx context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	obstacles, err := h.obstacles(ctx, jobs)
	return adapters.Findings{Warnings: h.warnOfNoLingering(jobs), Obstacles: obstacles}, err
}

// warnOfNoLingering warns when the manager runs only while the user is logged in.
func (h *Host) warnOfNoLingering(jobs []adapters.Job) []string {
	if !slices.ContainsFunc(jobs, func(job adapters.Job) bool { return !job.Disabled }) {
		return nil
	}
	me, err := user.Current()
	if err != nil || safefile.Exists(path.Join(h.lingerFolder, me.Username)) {
		return nil
	}
	return []string{"lingering is off, so jobs run only while you are logged in; run `loginctl enable-linger`"}
}
