package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func TestOnAGatewayWithTwoAgents(t *testing.T) {
	t.Parallel()
	gateway := testhost.StartFleet(t)
	t.Run("one command turns alerts on, and they name their agent", func(t *testing.T) { alertsAsAnAgent(t, gateway) })
	t.Run("its password is read from its own configuration", func(t *testing.T) { readsPassword(t, gateway) })
	t.Run("an agent that does not exist is refused", func(t *testing.T) { refusesUnknownAgent(t, gateway) })
	t.Run("output and notices reach a channel that the gateway lacks", func(t *testing.T) { relaysToOwnChannel(t, gateway) })
	t.Run("the gateway's channel never stands in for a declared one", func(t *testing.T) { keepsToDeclaredChannel(t, gateway) })
	t.Run("a single run is done only if it ran", func(t *testing.T) { tellsDoneFromMissed(t, gateway) })
	t.Run("every sort of job takes timeout: none", func(t *testing.T) { writesLongestLimit(t, gateway) })
	t.Run("a failure is one message, and its cause is on record", func(t *testing.T) { tellsAFailureOnce(t, gateway) })
	t.Run("runs that hang alert, though they fill the gateway", func(t *testing.T) { alertsWhileFull(t, gateway) })
	t.Run("one command gives one agent the tools and the skills", func(t *testing.T) { registersTools(t, gateway) })
	t.Run("a workspace that is in use is onboarded, and nothing else changes", func(t *testing.T) { onboardsAWorkspaceInUse(t, gateway) })
}

// fleetUser has a workspace on the gateway, in a namespace of its own.
func fleetUser(t *testing.T, gateway *testhost.Gateway, namespace, config string) *user {
	u := gatewayUser(t, gateway)
	u.write("token", gateway.Token)
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nnamespace: %s\ntimezone: UTC\nopenclaw: {token_file: %q}\n"+
		"heartbeat: {verify_agent: false}\n%s", namespace, u.path("token"), strings.ReplaceAll(config, "$HOME", u.home)))
	return u
}

func alertsAsAnAgent(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "fleet", "agent: ops\ndefaults: {cron: '0 3 1 1 *'}\njobs:\n"+
		"  sync: {alert: owner, command: 'false'}\n  news: {deliver: owner, command: echo the news}\n")
	u.run("reconcile", "apply")
	u.exits(1, "reconcile", "run", "sync")
	contains(t, u.exits(1, "reconcile", "alerts", "telegram"), "needs --to")
	contains(t, u.exits(1, "reconcile", "alerts", "slack", "--to", "U1"), "was not accepted")
	received(t, gateway.Telegram, 0)

	u.run("reconcile", "alerts", "telegram", "--to", "12345")
	contains(t, received(t, gateway.Telegram, 2), "✗ sync")
	u.run("reconcile", "check")
	if status := u.run("reconcile", "status"); !strings.Contains(status, "_deliver") || strings.Contains(status, "owner-reminder") {
		t.Errorf("the gateway holds:\n%s", status)
	}
	u.run("reconcile", "run", "news")
	contains(t, received(t, gateway.Telegram, 3), "the news")
	u.run("reconcile", "remove", "--yes")
}

func readsPassword(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nopenclaw: {token_file: %q}\njobs: {}", gateway.Home+"/.openclaw/openclaw.json"))
	contains(t, u.run("reconcile", "status", "--strict"), "(transport: direct)")
}

func refusesUnknownAgent(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "ghost", "agent: opps\ndefaults: {cron: '0 3 1 1 *', command: 'true'}\njobs: {a: {}, b: {agent: Main}, c: {agent: nobody}, d: {agent: default}}\n")
	plan := u.exits(1, "reconcile", "plan")
	contains(t, plan, `a is blocked: OpenClaw has no agent "opps"`, `"ops"`, "+ create ghost:opps:b", `c is blocked: OpenClaw has no agent "nobody"`)
	contains(t, plan, "d is blocked: OpenClaw has no default agent for `agent: default`; name one of main, ops")
}

func relaysToOwnChannel(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "relay", "channels: {inbox: {type: command, command: 'cat >>$HOME/inbox'}}\n"+
		"defaults: {cron: '0 3 1 1 *', env: {HOME: $HOME}}\njobs:\n  news: {deliver: owner, command: echo the news}\n  watches: {run: obligations-check}\n")
	u.run("reconcile", "apply")
	u.run("reconcile", "alerts", "inbox")
	u.run("reconcile", "check")
	gateway.Disable(t, "relay:main:_deliver") // the test takes its turns
	u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", "Water <the> plants.")
	for _, job := range []string{"news", "watches"} {
		gateway.CLI(t, "cron", "run", gateway.JobID(t, "relay:main:"+job), "--wait", "--poll-interval", "200ms")
	}
	u.run("reconcile", "deliver")
	u.run("remind", "setup", "confirm", "--recommended", "--quiet", "none")
	u.run("remind", "request", "add", "--kind", "review", "--prompt", "Ship it?")
	u.run("reconcile", "run", "owner-reminder")
	u.run("reconcile", "deliver")
	for _, message := range []string{"the news", "Water <the> plants.", "Ship it?"} {
		if inbox := u.read("inbox"); strings.Count(inbox, message) != 1 {
			t.Errorf("%q did not arrive once:\n%s", message, inbox)
		}
	}
	u.run("reconcile", "remove", "--yes")
}

func keepsToDeclaredChannel(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "road", "channels: {telegram: {type: command, command: [~/notify]}}\n"+
		"defaults: {cron: '0 3 1 1 *', retries: 1, deliver: {channel: telegram, to: '12345'}}\njobs:\n"+
		"  news: {command: 'yes the news | head -n 2000'}\n  silent: {command: 'echo aside >&2'}\n  turn: {prompt: Hello}\n")
	notify, seen := "#!/bin/sh\ncat >>"+u.path("inbox")+"\n", len(gateway.Telegram.Messages())
	u.write("notify", notify)
	u.run("reconcile", "apply")
	u.run("reconcile", "check")
	gateway.Disable(t, "road:main:_deliver") // the test takes its turns
	must(t, os.Remove(u.path("notify")))
	for _, job := range []string{"news", "silent"} {
		gateway.CLI(t, "cron", "run", gateway.JobID(t, "road:main:"+job), "--wait", "--poll-interval", "200ms")
	}
	contains(t, u.run("reconcile", "deliver"), "1 waiting")
	u.write("notify", notify)
	u.run("reconcile", "deliver")
	if inbox := u.read("inbox"); inbox != strings.Repeat("the news\n", 2000) || len(gateway.Telegram.Messages()) != seen {
		t.Errorf("the declared channel got %d bytes (%.80q), and the gateway's %v", len(inbox), inbox, gateway.Telegram.Messages()[seen:])
	}
	u.run("reconcile", "remove", "--yes")
}

func tellsDoneFromMissed(t *testing.T, gateway *testhost.Gateway) {
	soon, later := time.Now().UTC().Truncate(time.Minute).Add(time.Minute), time.Now().UTC().AddDate(0, 0, 2)
	if time.Until(soon) < 15*time.Second {
		soon = soon.Add(time.Minute)
	}
	u := fleetUser(t, gateway, "single", fmt.Sprintf("defaults: {delete_after_run: true}\njobs:\n"+
		"  ran: {at: %q, script: 'json({})'}\n  lost: {at: %q, command: 'true'}\n", soon.Format(time.RFC3339), later.Format("2006-01-02 15:04")))
	u.run("reconcile", "apply")
	gateway.CLI(t, "cron", "rm", gateway.JobID(t, "single:main:lost"))
	for deadline := soon.Add(time.Minute); !strings.Contains(u.run("reconcile", "status", "ran", "--json"), `"single_run":"done"`) ||
		strings.Contains(string(gateway.CLI(t, "cron", "list", "--all", "--json")), "single:main:ran"); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			t.Fatalf("the gateway did not run and remove the job:\n%s", u.run("reconcile", "status"))
		}
	}
	contains(t, u.run("reconcile", "status", "ran", "--json"), `"single_run":"done"`)

	u.env = append(u.env, "KEEPTIME_NOW="+later.Add(time.Hour).Format(time.RFC3339))
	for range 2 { // the second time, by what the heartbeat has noted
		contains(t, u.exits(2, "reconcile", "status", "lost", "--json", "--strict"), `"single_run":"missed"`, "lost missed its single run")
		contains(t, u.run("reconcile", "status", "ran", "--json"), `"single_run":"done"`)
		if beat := u.run("heartbeat"); !strings.Contains(beat, "lost missed its single run") || strings.Contains(beat, "ran missed") {
			t.Errorf("the heartbeat says %s", beat)
		}
		u.run("reconcile", "apply")
	}
	must(t, os.Remove(u.path(".keeptime/agent-state/single-runs.json")))
	contains(t, u.run("reconcile", "status", "lost", "--json"), `"single_run":"unknown"`)
}

func writesLongestLimit(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "limit", "defaults: {cron: '0 3 1 1 *', timeout: none}\njobs:\n"+
		"  command: {command: 'true'}\n  exec: {command: 'true', retries: 1}\n  prompt: {prompt: Hello}\n  event: {event: Hello}\n  script: {script: 'json({})'}\n")
	u.run("reconcile", "apply")
	u.run("reconcile", "check")
	var listing struct {
		Jobs []struct {
			DeclarationKey string
			Payload        struct{ TimeoutSeconds json.RawMessage }
		}
	}
	must(t, json.Unmarshal(gateway.CLI(t, "cron", "list", "--all", "--json"), &listing))
	got := map[string]string{}
	for _, job := range listing.Jobs {
		if name, ours := strings.CutPrefix(job.DeclarationKey, "limit:main:"); ours {
			got[name] = string(job.Payload.TimeoutSeconds)
		}
	}
	if want := map[string]string{"command": "0", "exec": "0", "prompt": "0", "event": "", "script": "900"}; !maps.Equal(got, want) {
		t.Errorf("the limits are %v, want %v", got, want)
	}
}

func onboardsAWorkspaceInUse(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	const config = "host: openclaw\nnamespace: used\nheartbeat: {verify_agent: false}\njobs:\n  draft: {every: 1h, command: date}  # not ready\n"
	u.write(".keeptime/keeptime.yaml", config)
	contains(t, u.exits(1, "reconcile", "onboard"), "name your own chat")
	contains(t, u.exits(1, "reconcile", "onboard", "12345"), "is not CHANNEL:ID")
	contains(t, u.exits(1, "reconcile", "onboard", "slack:U1"), "the test message was not accepted")
	contains(t, u.exits(1, "reconcile", "onboard", "telegram:12345", "--agent", "ops"), "is for the agent main")
	if got := u.read(".keeptime/keeptime.yaml"); got != config {
		t.Errorf("a refusal changed keeptime.yaml to:\n%s", got)
	}

	contains(t, u.exits(1, "reconcile", "onboard", "telegram:12345", "--allow", "pause"), "Registered the server", "HEARTBEAT_DEGRADED", "draft is to create")
	contains(t, u.read(".keeptime/keeptime.yaml"), "# not ready", "run: heartbeat", "run: obligations-check", "telegram:12345")
	u.run("reconcile", "apply")
	u.run("remind", "setup", "disable")
	contains(t, u.run("reconcile", "onboard"), "Your reminder stays as it is (disabled)", "HEARTBEAT_OK")
	settings, err := os.ReadFile(filepath.Join(gateway.Home, ".openclaw", "openclaw.json"))
	if err != nil || strings.Contains(string(settings), "directPolicy") || !regexp.MustCompile(`(?s)keeptime-main": \{[^}]*"pause"`).Match(settings) {
		t.Errorf("the agent's own heartbeat was changed, or it has lost an allowed tool: %v\n%s", err, settings)
	}
}
