package e2e

import (
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func checksFromAClone(t *testing.T, gateway *testhost.Gateway) {
	owner, ci := gatewayUser(t, gateway), gatewayUser(t, gateway)
	const config = `host: openclaw
namespace: cloned
openclaw: {token_file: ~/token}
path: [~/bin]
defaults: {cron: "0 3 1 1 *"}
jobs:
  backup: {command: [~/bin/backup], dir: data, env: {OUT: ~/out}, env_file: a.env, deliver: owner}
  watches: {run: obligations-check}
  news:
    prompt: Sum up the news.
    deliver: owner
`
	for _, u := range []*user{owner, ci} {
		u.write("token", gateway.Token)
	}
	owner.write(".keeptime/keeptime.yaml", config)
	owner.run("remind", rhythm(false)...)
	owner.run("reconcile", "apply")
	defer owner.run("reconcile", "remove", "--yes")
	ci.write("jobs.json", string(gateway.CLI(t, "cron", "list", "--all", "--json")))

	ci.write("repo/ops/keeptime.yaml", config)
	ci.write("repo/ops/INTERACTION_CONTRACT.md", owner.read(".keeptime/INTERACTION_CONTRACT.md"))
	ci.write("repo/.git/HEAD", "")
	contains(t, ci.run("reconcile", "check", "--strict", "-w", "repo/ops"), "In sync: 3 jobs", "a clone of "+owner.path(".keeptime"))
	contains(t, ci.exits(1, "reconcile", "apply", "-w", "repo/ops"), "belong to the workspace")

	offline := newUser(t)
	offline.write("ops/keeptime.yaml", config)
	contains(t, offline.run("reconcile", "check", "--strict", "-w", "ops", "--installed", ci.path("jobs.json")), "In sync: 3 jobs")
	contains(t, owner.run("reconcile", "check", "--installed", ci.path("jobs.json")), "In sync: 5 jobs")

	ci.write("repo/ops/keeptime.yaml", strings.NewReplacer("the news", "the sport", "~/out", "~/elsewhere").Replace(config))
	contains(t, ci.exits(2, "reconcile", "check", "-w", "repo/ops", "--annotations"), "2 to update",
		"::error file=ops/keeptime.yaml,line=10,title=reconcile check::~ update cloned:main:news%0A", owner.path("elsewhere"))
}
