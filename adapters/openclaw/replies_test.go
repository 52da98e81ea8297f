package openclaw_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// recorded is the history that `reconcile exec` keeps.
type recorded struct {
	adapters.Executor
	state adapters.State
	runs  []adapters.Run
}

func (r recorded) Runs(context.Context, adapters.Installed, adapters.Want) (adapters.State, []adapters.Run, error) {
	state := r.state
	if state.Last != nil {
		state.Last = new(*state.Last)
	}
	return state, slices.Clone(r.runs), nil
}

func TestTheCauseComesFromExecsRecordOrElseFromTheLastLine(t *testing.T) {
	entry := func(at int, fields string) string {
		return fmt.Sprintf(`{"runAtMs": %d, "durationMs": 1000, "status": "error", %s}`, at, fields)
	}
	const exited = `"error": "command exited with code 1", "summary": "out\nlast", "diagnostics": {"entries": [{"source": "exec", "exitCode": 1}]}`
	fake := newFake(t, `{"entries": [`+entry(9000, exited)+","+entry(6000, `"error": "timed out"`)+","+entry(3000, exited)+`]}`)
	own := func(at int64) adapters.Run {
		return adapters.Run{Started: time.UnixMilli(at), Outcome: adapters.Failed, ExitCode: 3, Attempts: 2, Error: "disk full " + token}
	}
	host := openclaw.New(openclaw.Options{Path: []string{fake.dir}, Token: token, Exec: recorded{runs: []adapters.Run{own(9500), own(6500), own(2999)}}})
	_, runs, err := host.Runs(t.Context(), adapters.Installed{Job: yearly("k:main:a"), Launcher: reconcile}, adapters.Want{Runs: 3})
	const want = "[failed after 1s (exit 3, 2 attempts): disk full [hidden] failed after 1s: timed out failed after 1s (exit 1): last]"
	if err != nil || fmt.Sprint(runs) != want {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestOnlyAJobThatDeliversTakesItsOutputFromExec(t *testing.T) {
	for channel, want := range map[string]string{"": "printed", "telegram": "recorded"} {
		fake := newFake(t, `{"entries": [{"runAtMs": 1, "status": "ok", "summary": "printed"}]}`)
		host := openclaw.New(openclaw.Options{Path: []string{fake.dir}, Exec: recorded{runs: []adapters.Run{{Started: time.UnixMilli(1), Output: "recorded"}}}})
		job := adapters.Installed{Job: adapters.Job{Delivery: adapters.Delivery{Channel: channel}}, Launcher: reconcile}
		if _, runs, err := host.Runs(t.Context(), job, adapters.Want{Runs: 1}); err != nil || runs[0].Output != want {
			t.Errorf("got %+v, %v, want %s", runs, err, want)
		}
	}
}

func TestAReportHasAMessageOnlyIfThereWasOneToDeliver(t *testing.T) {
	reports, err := newFake(t, `{"entries": [{"runAtMs": 4, "summary": "a", "deliveryStatus": "delivered"}, {"runAtMs": 3, "summary": "b"},
		{"runAtMs": 2, "summary": "NO_REPLY"}, {"runAtMs": 1, "summary": "c", "error": "c"}]}`).ReportsSince(t.Context(), adapters.Installed{}, time.Time{})
	var got []string
	for _, report := range reports {
		got = append(got, fmt.Sprintf("%s:%t", report.Message, report.Delivered))
	}
	if err != nil || fmt.Sprint(got) != "[:false :false b:false a:true]" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnOriginalIsSwitchedOnAgainOnlyAfterARefusal(t *testing.T) {
	const original = `{"id": "1", "enabled": true, "configRevision": "r"}`
	adoption := adapters.Adoption{Original: adapters.Foreign{ID: "1", Revision: "r"}, Successor: yearly("k:main:a")}
	for _, c := range []struct {
		replies []string
		fails   bool
		last    string
	}{
		{[]string{`{"jobs": []}`, original, original, created}, false, "cron.add"},
		{[]string{`{"jobs": []}`, original, original, `{"ok": false, "error": {"message": "no"}}`, original}, true, `"enabled":true}`},
		{[]string{`{"jobs": []}`, original, original, "cut off"}, true, "cron.add"},
		{[]string{`{"jobs": [{"declarationKey": "k:main:a"}]}`, original, original}, false, `"enabled":false}`},
		{[]string{`{"jobs": []}`, `{"id": "1", "configRevision": "edited"}`}, true, "cron.get"},
	} {
		fake := newFake(t, c.replies...)
		err := fake.Adopt(t.Context(), []adapters.Adoption{adoption})
		if calls := fake.calls(); (err != nil) != c.fails || len(calls) != len(c.replies) || !strings.Contains(calls[len(calls)-1], c.last) {
			t.Errorf("%q gave %v after the calls %q", c.replies, err, calls)
		}
	}
}

func TestAJobOfAnAgentThatTheGatewayLacksIsBlocked(t *testing.T) {
	byDefault, bySession := yearly("k:main:b"), yearly("k:main:c")
	byDefault.Native.Agent = adapters.DefaultAgent
	bySession.Native = adapters.Native{Agent: adapters.DefaultAgent, SessionKey: "agent:main:x"}
	fake := newFake(t, `{"agents": [{"id": "Main"}], "selectionRequired": true}`)
	found, err := fake.Inspect(t.Context(), []adapters.Job{yearly("k:main:a"), yearly("k:ops:a"), byDefault, bySession})
	if err != nil || len(found.Obstacles) != 2 || found.Obstacles["k:ops:a"] == "" || found.Obstacles["k:main:b"] == "" {
		t.Errorf("got %q, %v", found.Obstacles, err)
	}
}

func TestASchedulerThatIsOffIsAFault(t *testing.T) {
	host, _ := fakeGateway(t, func(request) string { return `"ok": true, "payload": {"protocol": 4, "jobs": [], "enabled": false}` })
	listing, _ := host.List(t.Context(), "k:")
	expectError(t, listing.Fault, "scheduler is off")
}

func TestAMessageIsEscapedAndSentInTheAgentsName(t *testing.T) {
	fake := newFake(t, `{}`)
	host := openclaw.New(openclaw.Options{Path: []string{fake.dir}, Agent: "ops"})
	err := host.Send(t.Context(), adapters.Delivery{Channel: "telegram", To: chat, Account: "bot"}, "MEDIA:/x")
	for _, want := range []string{`"agentId":"ops"`, `"accountId":"bot"`, `MEDIA\\:`} {
		if err != nil || !strings.Contains(fake.calls()[0], want) {
			t.Errorf("no %s in %q, %v", want, fake.calls(), err)
		}
	}
}

func TestARunningOriginalIsWaitedFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fake := newFake(t, `{"jobs": []}`, `{"id": "1", "enabled": true, "state": {"runningAtMs": 1}}`)
	host := openclaw.New(openclaw.Options{Path: []string{fake.dir}, Progress: func(string) { cancel() }})
	if err := host.Adopt(ctx, []adapters.Adoption{{Original: adapters.Foreign{ID: "1"}}}); !errors.Is(err, context.Canceled) || len(fake.calls()) != 2 {
		t.Errorf("got %v after the calls %q", err, fake.calls())
	}
}

func TestTheCLIGetsTheAddressAndTokenInItsEnvironment(t *testing.T) {
	program := filepath.Join(t.TempDir(), "openclaw")
	script := "#!/bin/sh\n[ \"$OPENCLAW_GATEWAY_URL $OPENCLAW_GATEWAY_TOKEN\" = 'wss://a.example " + token + "' ] && echo {}\n"
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := openclaw.New(openclaw.Options{Command: program, URL: "wss://a.example", Token: token}).Send(t.Context(), adapters.Delivery{}, ""); err != nil {
		t.Error(err)
	}
}

func TestARefusedLoginIsExplainedAndBlamesNoJob(t *testing.T) {
	for code, want := range map[string]string{
		"PAIRING_REQUIRED": "devices approve r1", "AUTH_RATE_LIMITED": "too many", "AUTH_TOKEN_MISMATCH": "refused the token",
		"PROTOCOL_MISMATCH": "does not speak", "OTHER": "refused the connection",
	} {
		host, _ := fakeGateway(t, func(request) string {
			return fmt.Sprintf(`"ok": false, "error": {"code": "INVALID_REQUEST", "details": {"code": %q, "requestId": "r1"}}`, code)
		})
		_, err := host.Apply(t.Context(), creations("a"))
		expectError(t, err, want)
		if errors.Is(err, adapters.ErrRejected) {
			t.Errorf("the job is blamed for %v", err)
		}
	}
}

func TestARunByHandGivesItsOwnResult(t *testing.T) {
	fake := newFake(t, `{"runId": "r7"}`, `{"entries": [{"status": "ok", "summary": "done"}]}`, `{"reason": "invalid"}`)
	if run, err := fake.Run(t.Context(), adapters.Installed{}); err != nil || run.Output != "done" || !strings.Contains(fake.calls()[1], "r7") {
		t.Errorf("got %+v, %v", run, err)
	}
	_, err := fake.Run(t.Context(), adapters.Installed{})
	expectError(t, err, "did not start it: invalid")
}

func TestAPauseSwitchesTheJobOff(t *testing.T) {
	fake := newFake(t, `{"id": "1"}`)
	if err := fake.SetDisabled(t.Context(), adapters.Installed{Job: yearly("k:main:a"), ID: "1"}, true); err != nil || !strings.Contains(fake.calls()[0], `"enabled":false`) {
		t.Errorf("got %v from the calls %q", err, fake.calls())
	}
}

func TestAJobThatIsNewOnTheGatewayKeepsItsFailure(t *testing.T) {
	failed := adapters.Run{Started: time.UnixMilli(2000), Outcome: adapters.Failed, Error: "disk full " + token}
	earlier := recorded{state: adapters.State{Last: new(failed), Failures: 1}, runs: []adapters.Run{failed, {Started: time.UnixMilli(1000), Outcome: adapters.OK}}}
	for _, c := range []struct {
		entries string
		want    adapters.Want
		runs    string
	}{
		{`[]`, adapters.Want{Runs: 9}, "[failed after 0s: disk full [hidden] ran in 0s]"},
		{`[]`, adapters.Want{Runs: 1}, "[failed after 0s: disk full [hidden]]"},
		{`[{"runAtMs": 3000, "status": "ok"}]`, adapters.Want{Runs: 1}, "[ran in 0s]"},
		{`[{"runAtMs": 3000, "status": "ok"}]`, adapters.Want{Runs: 1, OldFailures: true}, "[ran in 0s failed after 0s: disk full [hidden]]"},
	} {
		host := openclaw.New(openclaw.Options{Path: []string{newFake(t, `{"entries": `+c.entries+`}`).dir}, Token: token, Exec: earlier})
		state, runs, err := host.Runs(t.Context(), adapters.Installed{Job: yearly("k:main:a"), Launcher: reconcile}, c.want)
		if err != nil || fmt.Sprint(runs) != c.runs || state.Failures != 1 || state.Last.Error != "disk full [hidden]" {
			t.Errorf("%+v: got %+v, %v, %v", c, state, runs, err)
		}
	}
}
