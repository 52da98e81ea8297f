// Package reconciletest makes scratch workspaces for the tests of the packages that build on reconcile.
package reconciletest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// Noon is the time at which a workspace is opened.
var Noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

// Open makes a workspace with this keeptime.yaml, on the given host, and applies nothing.
func Open(t *testing.T, host adapters.Host, source string) *reconcile.Reconciler {
	t.Helper()
	dir, now := workspace.Dir(t.TempDir()), clock.Clock{Fixed: Noon}
	if err := os.WriteFile(dir.ConfigFile(), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Path = []string{t.TempDir()}
	if err := os.WriteFile(filepath.Join(cfg.Path[0], string(workspace.Reconcile)), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	kind := adapters.Kind{Open: func(adapters.Setup) (adapters.Host, error) { return host, nil }}
	return &reconcile.Reconciler{
		Config: cfg, Place: state.Place{Host: "crontab", Prefix: cfg.Prefix()}, Clock: now, Queue: delivery.Queue{Dir: dir, Clock: now},
		Hosts: &hosts.Pool{Config: cfg, Ticker: &tick.Ticker{Clock: now}, Find: func(string) (adapters.Kind, error) { return kind, nil }},
	}
}

// Applied is Open, with the jobs installed.
func Applied(t *testing.T, host adapters.Host, source string) *reconcile.Reconciler {
	t.Helper()
	r := Open(t, host, source)
	if _, err := r.Apply(t.Context(), reconcile.Scope{}); err != nil {
		t.Fatal(err)
	}
	return r
}

// Gateway is an adapters.Gateway in memory, whose runs a test makes up.
type Gateway struct {
	hosttest.Memory
	// Reports are the finished runs of each job, by its name, oldest first.
	Reports map[string][]adapters.Report
}

// Info implements adapters.Host.
func (g *Gateway) Info() adapters.Info {
	return adapters.Info{Name: "gateway", RemembersRuns: 7 * text.Day}
}

// Runs implements adapters.Executor.
func (g *Gateway) Runs(_ context.Context, job adapters.Installed, want adapters.Want) (state adapters.State, runs []adapters.Run, _ error) {
	for _, report := range slices.Backward(g.Reports[job.Name()]) {
		state.Last, runs = cmp.Or(state.Last, &report.Run), append(runs, report.Run)
	}
	return state, runs[:min(want.Runs, len(runs))], nil
}

// ReportsSince implements adapters.Gateway.
func (g *Gateway) ReportsSince(_ context.Context, job adapters.Installed, after time.Time) ([]adapters.Report, error) {
	return slices.DeleteFunc(slices.Clone(g.Reports[job.Name()]), func(report adapters.Report) bool { return !report.Started.After(after) }), nil
}

// Send implements adapters.Gateway. It always fails, so that messages stay in the queue to be looked at.
func (g *Gateway) Send(context.Context, adapters.Delivery, string) error {
	return errors.New("it is down")
}

// Literal implements adapters.Gateway.
func (g *Gateway) Literal(text string) string { return text }

// SilenceHeartbeat implements adapters.Gateway.
func (g *Gateway) SilenceHeartbeat(context.Context, string) (wrong string, err error) { return "", nil }

// CheckHeartbeat implements adapters.Gateway.
func (g *Gateway) CheckHeartbeat(context.Context, string) (wrong, command string, err error) {
	return "", "", nil
}
