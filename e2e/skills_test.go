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
	t.Parallel()
	u := newUser(t)
	u.write(".keeptime/keeptime.yaml", `
crontab: {file: ~/crontab}
jobs: {heartbeat: {run: heartbeat, every: 2h}}
owner: {channels: ["telegram:12345"]}
channels: {telegram: {type: command, command: "cat >/dev/null"}}
`)
	u.run("reconcile", "init")
	u.run("reconcile", "apply")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readSkills(t), -1) {
		u.sh(block[1])
	}
	contains(t, u.run("remind", "setup", "show"), "10:30")
}

func readSkills(t *testing.T) (all string) {
	for _, name := range skillNames {
		all += readPage(t, "skills/"+name+"/SKILL.md")
	}
	return all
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
