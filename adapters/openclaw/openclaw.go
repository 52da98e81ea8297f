// Package openclaw keeps jobs in the scheduler of an OpenClaw gateway.
//
// fields.go lists a job's settings as the gateway stores them, and compare.go finds drift from that. Requests go over a
// direct WebSocket connection, or through the openclaw CLI. docs/openclaw.md gives the host's limits.
package openclaw

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"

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
	LocalToken string            // that of this machine's gateway; used if there is no URL and no Token, with the CLI to fall back on
	DeviceFile string            // holds the key by which the gateway knows this client; made on first use
	Reconcile  string            // the absolute path of the reconcile program, which starts supervised jobs
	ReadOnly   bool              // ask for no right to write, run or send
	Path       []string          // folders searched first for the CLI and its node
	Progress   func(string)      // called with a message before a long wait; may be nil
	Exec       adapters.Executor // has the history that `reconcile exec` keeps; may be nil
	Saved      []byte            // if not nil, the output of `openclaw cron list --all --json`, which stands in for the gateway
}

// Host is the scheduler of one gateway. Only Runs, Wake and Send may be called from several goroutines at once.
type Host struct {
	options        Options
	mayBeElsewhere func() bool

	listed *snapshot            // nil after a write
	ours   map[string]storedJob // by ID, as they were last listed
	// An apply plans twice and a CLI call takes seconds, so these two are asked for only once.
	schedulerOn bool
	agents      *agentList

	mu       sync.Mutex // held during a direct request
	socket   *socket    // nil until the first one
	useCLI   bool
	fallback string // why the direct transport was given up
}

var (
	_ adapters.Gateway  = (*Host)(nil)
	_ adapters.Importer = (*Host)(nil)
)

// New returns a host. It does not contact the gateway until the first request.
func New(options Options) *Host {
	options.URL = cmp.Or(options.URL, strings.TrimSpace(os.Getenv(urlVariable)))
	options.Token = cmp.Or(options.Token, strings.TrimSpace(os.Getenv(tokenVariable)))
	options.Command = cmp.Or(options.Command, "openclaw")
	if options.URL != "" {
		options.LocalToken = ""
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	return &Host{
		options: options, ours: map[string]storedJob{}, useCLI: cmp.Or(options.Token, options.LocalToken) == "" || options.DeviceFile == "",
		mayBeElsewhere: sync.OnceValue(func() bool { return mayBeElsewhere(options.URL) }),
	}
}

// Info implements adapters.Host.
func (h *Host) Info() adapters.Info {
	h.mu.Lock()
	defer h.mu.Unlock()
	info := adapters.Info{
		Name: "openclaw", Transport: "direct", Fallback: h.fallback, MayBeElsewhere: h.mayBeElsewhere(),
		TokenDigest: fmt.Sprintf("%.4x", sha256.Sum256([]byte(h.options.Token))), RemembersRuns: 7 * text.Day,
	}
	if h.useCLI {
		info.Transport = "cli"
	}
	return info
}

// Close releases the connection, if there is one.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.socket.drop(net.ErrClosed)
	return nil
}
