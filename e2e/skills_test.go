package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

var skillNames = []string{"keeptime-obligations", "keeptime-pulse", "keeptime-rhythm"}

func TestSkillsShowCommandsThatWork(t *testing.T) {
	for _, name := range skillNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write(".keeptime/keeptime.yaml", `
crontab: {file: ~/crontab}
jobs: {heartbeat: {run: heartbeat, every: 2h}}
owner: {channels: ["telegram:12345"]}
channels: {telegram: {type: command, command: "cat >/dev/null"}}
pulse: {onedrive: ~/OneDrive, answers: manual}
`)
			u.run("reconcile", "init")
			u.run("reconcile", "apply")
			u.write("OneDrive/Bob Stone's files - pending/.keep", "")
			u.write("OneDrive/Documents/Pulse/projects/acme-cloud-migration.yaml", "project: Acme Cloud Migration\nstatus: active\n")
			u.write("OneDrive/Documents/Pulse/jobs/pending/question.yaml",
				"{type: agent_request, request_id: REQUEST_ID, from_handle: bob, task: When is the plan due, created_at: 2026-04-01T09:00:00Z}\n")

			skill, err := os.ReadFile(filepath.Join("../skills", name, "SKILL.md"))
			must(t, err)
			blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(skill), -1)
			if len(blocks) == 0 {
				t.Fatal("it shows no command")
			}
			for _, block := range blocks {
				t.Log(u.run("/bin/sh", "-ec", block[1]))
			}
		})
	}
}

func TestOpenClawAcceptsTheSkills(t *testing.T) {
	t.Parallel()
	openclaw := testhost.OpenClaw(t)
	u := newUser(t, "PATH="+strings.Join([]string{bin, filepath.Dir(openclaw), os.Getenv("PATH")}, ":"), "OPENCLAW_NO_RESPAWN=1")
	// The CLI asks a gateway first, so it is given a port at which there is none.
	u.write(".openclaw/openclaw.json", fmt.Sprintf(`{"gateway": {"mode": "local", "port": %d}, "logging": {"file": %q},
		"update": {"checkOnStart": false}, "telemetry": {"enabled": false}, "models": {"catalogRefresh": {"enabled": false}}}`,
		testhost.FreePort(t), u.path("openclaw.log")))
	must(t, os.CopyFS(u.path(".openclaw/skills"), os.DirFS("../skills")))

	o := finish(u.command(openclaw, "skills", "list", "--json"))
	var list struct {
		Skills []struct {
			Name, Description string
			Eligible          bool
		}
	}
	if err := json.Unmarshal([]byte(o.stdout), &list); err != nil || o.exit != 0 {
		t.Fatalf("exit %d, %v\n%s%s", o.exit, err, o.stdout, o.stderr)
	}
	var ready []string
	for _, skill := range list.Skills {
		if strings.HasPrefix(skill.Name, "keeptime-") && skill.Eligible && skill.Description != "" {
			ready = append(ready, skill.Name)
		}
	}
	if slices.Sort(ready); !slices.Equal(ready, skillNames) {
		t.Errorf("ready are %q, want %q\n%s", ready, skillNames, o.stderr)
	}
}
