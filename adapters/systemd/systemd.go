// Package systemd keeps jobs as timers and services of the user's systemd manager.
package systemd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/tick/args"
)

// Host is the user's systemd manager. It is not safe for concurrent use.
type Host struct {
	program string // the absolute path of the reconcile program that the services call

	// These are from the latest listing: the manager's version, the user's own folder of units, and what has been read
	// since, by key.
	version, folder string
	pairs           map[string]pair
}

var errNotLinux = errors.New("only Linux has systemd; set another `host` in keeptime.yaml")

// Info implements adapters.Host.
func (h *Host) Info() adapters.Info {
	return adapters.Info{Name: "the user's systemd", WakesRarely: true}
}

// Normalize implements adapters.Host.
func (h *Host) Normalize(job adapters.Job) (adapters.Job, error) {
	switch program := h.program; {
	case runtime.GOOS != "linux":
		return job, errNotLinux
	case job.MailOutput:
		return job, errors.New("systemd sends no mail, so it cannot keep `mail: output`; use `deliver` with an email channel")
	case !path.IsAbs(program) || args.Escape(program) != program || strings.ContainsAny(program, `'"`):
		return job, fmt.Errorf("a systemd service cannot call %q; install reconcile under a plain absolute path", program)
	}
	job, err := args.Normalize(job)
	if err == nil {
		_, err = render(h.program, job)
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
	version, err := systemctl(ctx, "show", "--property=Version", "--value")
	if err != nil {
		return adapters.Listing{}, err
	}
	h.version, h.folder, h.pairs = version, folder, map[string]pair{}
	pairs, err := h.read(ctx, keys)
	if err != nil {
		return adapters.Listing{}, err
	}
	listing := adapters.Listing{HostVariables: managerVariables()}
	for _, p := range pairs {
		if p.isOurs() {
			job := p.installed(h.program)
			job.HostVariables = listing.HostVariables
			listing.Jobs = append(listing.Jobs, job)
			listing.Warnings = append(listing.Warnings, p.warnings()...)
			listing.Advice = append(listing.Advice, p.advice()...)
		}
	}
	return listing, nil
}

// Wake implements adapters.Waker.
func (h *Host) Wake(ctx context.Context, job adapters.Installed) error {
	_, err := systemctl(ctx, "start", "--no-block", "--", unitName(job.Key)+".service")
	return err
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
