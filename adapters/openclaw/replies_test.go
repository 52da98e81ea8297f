package openclaw_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
)

func TestAnOldGatewayIsNamed(t *testing.T) {
	for version, old := range map[string]bool{"2026.7.35": true, "2026.8.1-beta.1": true, "2026.8.2": false, "2026.10.1": false, "dev": false} {
		host, _ := fakeGateway(t, func(request) string {
			return fmt.Sprintf(`"ok": true, "payload": {"protocol": 4, "server": {"version": %q}, "jobs": []}`, version)
		})
		_, err := host.List(t.Context(), "k:")
		if (err != nil) != old || old && !strings.Contains(err.Error(), "older than 2026.8.2") {
			t.Errorf("%s gave %v", version, err)
		}
	}
	const refusal = `{"ok": false, "error": {"code": "INVALID_REQUEST", "message": "at root: unexpected property 'declarationKey'"}}`
	_, err := newFake(t, refusal).Apply(t.Context(), creations("a"))
	expectError(t, err, "older than OpenClaw 2026.8.2")
	if errors.Is(err, adapters.ErrRejected) {
		t.Errorf("the job is blamed for %v", err)
	}
}

func TestSupervisionNeedsAnInstalledReconcile(t *testing.T) {
	job := yearly("k:main:a")
	job.Retries = 1
	_, err := openclaw.New(openclaw.Options{}).Normalize(job)
	expectError(t, err, "no permanent path")
}

func TestTheLastLineOfExecGivesTheCause(t *testing.T) {
	job := adapters.Installed{Job: yearly("k:main:a"), ID: "1", Launcher: reconcile}
	_, runs, err := newFake(t, `{"entries": [{"status": "error", "error": "command exited with code 1", "durationMs": 2000,
		"summary": "stdout:\nstarting\na failed after 1.5s (exit 3, 2 attempts): disk: full\n\nstderr:\nnoise"}]}`).Runs(t.Context(), job, adapters.Want{Runs: 1})
	if err != nil || len(runs) != 1 || runs[0].String() != "failed after 2s (exit 3, 2 attempts): disk: full" {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestReportsArePagedBackToTheirTime(t *testing.T) {
	const newest = 1000
	host, _ := fakeGateway(t, afterHello(func(r request) string {
		var entries []string
		for i := range r.Params.Limit {
			entries = append(entries, fmt.Sprintf(`{"runAtMs": %d}`, newest-r.Params.Offset-i))
		}
		return `"ok": true, "payload": {"hasMore": true, "entries": [` + strings.Join(entries, ",") + `]}`
	}))
	for after, want := range map[int64]int{999: 1, 900: 100, 0: 1000} {
		reports, err := host.ReportsSince(t.Context(), adapters.Installed{}, time.UnixMilli(after))
		if err != nil || len(reports) != want || reports[want-1].Started.UnixMilli() != newest {
			t.Errorf("after %d there are %d reports, %v", after, len(reports), err)
		}
	}
}

func TestTheHeartbeatRemedySparesOtherAgents(t *testing.T) {
	const (
		silent  = `{"every":"2h","target":"none","directPolicy":"block"}`
		onlyUs  = `openclaw config set agents.entries.main.heartbeat '` + silent + `' --strict-json --merge`
		withOps = `openclaw config set agents.entries '{"main":{"heartbeat":` + silent + `},"ops":{"heartbeat":{}}}' --strict-json --merge`
		both    = `"entries": {"main": {}, "ops": {}}`
	)
	for agents, want := range map[string]string{
		``: onlyUs,
		`"defaults": {"heartbeat": ` + silent + `}`: "",
		`"defaults": {"heartbeat": {"target": "none", "directPolicy": "block"}}, "entries": {"main": {"heartbeat": {"every": "2h"}}}`: "",
		`"defaults": {"heartbeat": ` + silent + `}, "entries": {"main": {}, "ops": {"heartbeat": {}}, "off": {}}`:                     onlyUs,
		`"defaults": {"heartbeat": {"every": "30m"}}, ` + both:                                                                        withOps,
		`"defaults": {"heartbeat": {"agentId": "ops"}}, ` + both:                                                                      withOps,
		`"defaults": {"systemAgent": {"agentId": "ops"}}, ` + both:                                                                    withOps,
		`"defaults": {"systemAgent": {"agentId": "main"}}, ` + both:                                                                   onlyUs,
		`"entries": {"main": {}, "ops": {"default": true}}`:                                                                           withOps,
	} {
		wrong, command, err := newFake(t, `{"valid": true, "sourceConfig": {"agents": {`+agents+`}}}`).CheckHeartbeat(t.Context(), "Main")
		if err != nil || command != want || (wrong == "") != (want == "") {
			t.Errorf("%s gave %q, %q, %v", agents, wrong, command, err)
		}
	}
}
