// Package openclaw keeps jobs in the scheduler of an OpenClaw gateway.
//
// write.go and read.go convert jobs to and from the gateway's form. A transport carries the requests: either a direct
// WebSocket connection or the openclaw CLI. docs/reference/openclaw.md lists the mapping and the host's limits.
package openclaw

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// Options say how to reach the gateway: directly if there is a token and a DeviceFile, or else through the CLI. With
// none set, the CLI's own configuration decides.
type Options struct {
	Agent      string            // the workspace's, in whose name messages are sent
	Command    string            // default "openclaw"
	URL        string            // default $OPENCLAW_GATEWAY_URL, then this machine's gateway
	Token      string            // default $OPENCLAW_GATEWAY_TOKEN
	DeviceFile string            // holds the key by which the gateway knows this client; made on first use
	Reconcile  string            // the absolute path of the reconcile program, which starts supervised jobs
	ReadOnly   bool              // ask for no right to write, run or send
	Path       []string          // folders searched first for the CLI and its node
	Progress   func(string)      // called with a message before each rate-limit wait; may be nil
	Exec       adapters.Executor // has the history that `reconcile exec` keeps; may be nil
}

// Host is the scheduler of one gateway.
type Host struct {
	cli       cli
	token     string
	agent     string
	reconcile string
	exec      adapters.Executor
	progress  func(string)

	mayBeElsewhere func() bool

	schedulerOn atomic.Bool
	agents      atomic.Pointer[roster]   // nil until they have been asked for
	listed      atomic.Pointer[snapshot] // nil after a write

	mu        sync.Mutex
	transport transport
	fallback  string                    // why the direct transport was given up
	states    map[string]adapters.State // by job ID, as last listed
}

var (
	_ adapters.Gateway  = (*Host)(nil)
	_ adapters.Importer = (*Host)(nil)
)

// New returns a host. It does not contact the gateway until the first request.
func New(options Options) *Host {
	options.URL = cmp.Or(options.URL, strings.TrimSpace(os.Getenv(urlVariable)))
	options.Token = cmp.Or(options.Token, strings.TrimSpace(os.Getenv(tokenVariable)))
	host := &Host{
		cli: newCLI(options), token: options.Token, agent: strings.ToLower(options.Agent), reconcile: options.Reconcile,
		exec: options.Exec, progress: options.Progress, states: map[string]adapters.State{},
		mayBeElsewhere: sync.OnceValue(func() bool { return mayBeElsewhere(options.URL) }),
	}
	host.transport = host.cli
	if options.Token != "" && options.DeviceFile != "" {
		host.transport = newDirect(options)
	}
	if host.progress == nil {
		host.progress = func(string) {}
	}
	return host
}

// Info implements adapters.Host. The transport is "direct" or "cli".
func (h *Host) Info() adapters.Info {
	h.mu.Lock()
	defer h.mu.Unlock()
	token := sha256.Sum256([]byte(h.token))
	return adapters.Info{
		Name: "openclaw", Transport: h.transport.name(), Fallback: h.fallback, TokenDigest: hex.EncodeToString(token[:4]),
		MayBeElsewhere: h.mayBeElsewhere(), RemembersRuns: 7 * text.Day,
	}
}

// Close releases the connection, if there is one.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.transport.close()
}

// List implements adapters.Host.
func (h *Host) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	listed, err := h.listAll(ctx, prefix)
	if err != nil {
		return adapters.Listing{}, err
	}

	var listing adapters.Listing
	for _, raw := range listed.jobs {
		key := declarationKey(raw)
		if key == "" || !strings.HasPrefix(key, prefix) {
			continue
		}
		var stored storedJob
		err := json.Unmarshal(raw, &stored)
		if err == nil && stored.ID == "" {
			err = errors.New("it has no id")
		}
		if err != nil {
			return adapters.Listing{}, fmt.Errorf("cannot read OpenClaw's job %q: %w", key, err)
		}
		private := append(h.secretsOf(stored.job()), h.secrets(stored.Delivery.To)...)
		job := stored.installed(h.reconcile, private)
		listing.Jobs = append(listing.Jobs, job)
		state := stored.state(job, private)
		if state.Last != nil {
			*state.Last = h.withExecsRecord(ctx, job, *state.Last, private)
		}
		h.mu.Lock()
		h.states[job.ID] = state
		h.mu.Unlock()
	}
	listing.Fault = h.schedulerFault(ctx)
	return listing, nil
}

// snapshot is every job of the gateway, and the prefix of those that were asked for.
type snapshot struct {
	jobs   []json.RawMessage
	prefix string
}

// lastListing asks the gateway only if nothing has been listed since the last write.
func (h *Host) lastListing(ctx context.Context) (*snapshot, error) {
	if listed := h.listed.Load(); listed != nil {
		return listed, nil
	}
	return h.listAll(ctx, "")
}

func (h *Host) listAll(ctx context.Context, prefix string) (*snapshot, error) {
	var jobs []json.RawMessage
	err := h.withRetries(ctx, func(t transport) (err error) {
		jobs, err = t.listJobs(ctx)
		return err
	})
	if err != nil {
		return nil, h.secrets().HideIn(fmt.Errorf("cannot list OpenClaw's jobs: %w", err))
	}
	listed := &snapshot{jobs, prefix}
	h.listed.Store(listed)
	return listed, nil
}

// declarationKey returns a job's key, or "" if it has none. It decodes nothing else, so that someone else's job
// cannot break the listing.
func declarationKey(job json.RawMessage) string {
	var keyed struct {
		DeclarationKey string `json:"declarationKey"`
	}
	if json.Unmarshal(job, &keyed) != nil {
		return ""
	}
	return keyed.DeclarationKey
}
