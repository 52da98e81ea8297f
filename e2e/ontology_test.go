package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

const theirReminder = "business-ontology:main:owner-reminder"

// ontologyWorkspace makes the files of business-ontology: a confirmed rhythm, and a store with one open request.
func ontologyWorkspace(u *user) {
	u.write(".keeptime/agent-state/managed-scheduling.json", `{"managed_by": "business-ontology", "agent_id": "main", "owner_reminder": {
		"configured": true, "declaration_key": "`+theirReminder+`", "cadence": "yearly", "cron": "0 3 1 1 *", "timezone": "UTC",
		"channel": "telegram", "delivery_target": "12345", "quiet_window": "none", "language": "en",
		"confirmation_ref": "m1", "confirmed_at": "2026-01-01T00:00:00Z"}}`)
	u.run("/usr/bin/sqlite3", u.path(".keeptime/agent-state/operational-store.sqlite"),
		`CREATE TABLE human_requests (request_id, kind, status, prompt, recommended_answer, blocks_json, asked_at, due_at);
		INSERT INTO human_requests VALUES ('h-1', 'review', 'open', 'Accept the model?', 'Yes', '{"blocks": []}', '2026-01-01T00:00:00Z', NULL);
		SELECT 'made'`)
}

func TestATakeoverThatIsKilledIsFinished(t *testing.T) {
	t.Parallel()
	for step := 1; ; step++ {
		u := newUser(t)
		ontologyWorkspace(u)
		u.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\nchannels: {telegram: {type: command, command: [cat]}}\njobs: {}\n")
		u.write("crontab", "0 3 1 1 * python3 /opt/owner_reminder.py --workspace "+u.path(".keeptime")+"\n")
		live := func() (count int) {
			for line := range strings.Lines(u.read("crontab")) {
				if strings.Contains(line, "reminder") && !strings.HasPrefix(line, "#") {
					count++
				}
			}
			return count
		}
		attempt := func(fault string, args ...string) error {
			cmd := u.command("reconcile", args...)
			cmd.Env = append(slices.Clone(u.env), "KEEPTIME_FAULT="+fault)
			return cmd.Run()
		}
		killed := attempt(fmt.Sprint("kill:", step), "import", "--adopt") != nil
		_ = attempt("", "apply") // it may refuse, but must not add a second reminder
		if live() != 1 {
			t.Fatalf("after a kill at write %d:\n%s", step, u.read("crontab"))
		}
		u.run("reconcile", "import", "--adopt")
		u.run("reconcile", "check")
		contains(t, u.run("remind"), "Accept the model?")
		if contains(t, u.read("crontab"), "keeptime:main:owner-reminder"); live() != 1 {
			t.Fatalf("once finished, after a kill at write %d:\n%s", step, u.read("crontab"))
		}
		if !killed {
			if step == 1 {
				t.Fatal("the import was never killed")
			}
			return
		}
	}
}

func takesOverRhythm(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	ontologyWorkspace(u)
	u.write("token", gateway.Token)
	u.write(".keeptime/keeptime.yaml", "host: openclaw\nnamespace: heir\nopenclaw: {token_file: ~/token}\njobs: {}\n")
	const otherAgents = "business-ontology:other:owner-reminder"
	for _, key := range []string{theirReminder, otherAgents} {
		gateway.CLI(t, "cron", "add", "--name", "Reminder", "--declaration-key", key, "--cron", "0 3 1 1 *", "--tz", "UTC", "--session", "isolated",
			"--command-argv", `["python3", "owner_reminder.py"]`, "--announce", "--channel", "telegram", "--to", "12345")
	}
	contains(t, u.run("reconcile", "import", "--adopt", "owner-reminder"), "+ adopt owner-reminder")
	var listing struct {
		Jobs []struct {
			DeclarationKey string
			Enabled        bool
		}
	}
	must(t, json.Unmarshal(gateway.CLI(t, "cron", "list", "--all", "--json"), &listing))
	enabled := map[string][]bool{}
	for _, job := range listing.Jobs {
		enabled[job.DeclarationKey] = append(enabled[job.DeclarationKey], job.Enabled)
	}
	for key, want := range map[string]bool{theirReminder: false, otherAgents: true, "heir:main:owner-reminder": true} {
		if !slices.Equal(enabled[key], []bool{want}) {
			t.Errorf("the jobs with the key %s are enabled: %v", key, enabled[key])
		}
	}
	u.run("reconcile", "check")
	contains(t, u.run("reconcile", "import", "owner-reminder"), "Nothing to import")
	contains(t, u.run("remind", "--explain"), "Accept the model?")

	const heartbeat = "agents.entries.main.heartbeat"
	gateway.CLI(t, "config", "set", heartbeat, `{"every": "9h", "isolatedSession": true, "lightContext": true}`, "--strict-json", "--merge")
	_, remedy, _ := strings.Cut(u.run("heartbeat"), "(run: ")
	u.run("/bin/sh", "-c", strings.TrimSuffix(remedy, ")\n")+" 2>&1")
	contains(t, string(gateway.CLI(t, "config", "get", heartbeat, "--json")), `"2h"`, `"isolatedSession": true`, `"lightContext": true`)
	contains(t, u.run("reconcile", "remove", "--yes"), "1 removed")
}
