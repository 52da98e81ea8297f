package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func pausesAndResumes(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	u.write("token", gateway.Token)
	config := fmt.Sprintf("host: openclaw\nnamespace: pausing\nopenclaw: {url: %q, token_file: ~/token}\njobs:\n", gateway.URL)
	isEnabled := func(name string) bool {
		t.Helper()
		// With no record of pauses, a job that the gateway has disabled is one to repair.
		must(t, os.Rename(u.path(".keeptime/agent-state/pauses"), u.path("pauses")))
		plan := u.run("reconcile", "plan", name)
		must(t, os.Rename(u.path("pauses"), u.path(".keeptime/agent-state/pauses")))
		return !strings.Contains(plan, "enabled: false → true")
	}
	u.write(".keeptime/keeptime.yaml", config+"  old: {cron: '0 3 1 1 *', command: [/bin/true]}\n")
	u.run("reconcile", "apply")
	u.run("reconcile", "pause", "old", "--until", "+1h")
	contains(t, u.run("reconcile", "check"), "In sync: 2 jobs")

	u.write(".keeptime/keeptime.yaml", config+"  new: {cron: '0 3 1 1 *', command: [/bin/true], renamed_from: old}\n")
	contains(t, u.run("reconcile", "apply", "new"), "renamed from")
	contains(t, u.run("reconcile", "status", "--json"), `"paused":true`, `"transport":"direct"`)
	u.run("reconcile", "deliver")
	if isEnabled("new") {
		t.Error("the paused job is enabled")
	}

	later := time.Now().Add(62 * time.Minute).Format(time.RFC3339)
	u.run("reconcile", "check", "--now", later)
	u.run("reconcile", "deliver", "--now", later)
	u.run("reconcile", "check", "--now", later)
	if !isEnabled("new") {
		t.Error("the courier did not end the pause")
	}

	u.run("reconcile", "pause", "--all")
	if isEnabled("new") {
		t.Error("--all left the job enabled")
	}
	contains(t, u.run("reconcile", "resume", "--all"), "Resumed new.")
	u.run("reconcile", "check")

	// The end of a pause of all jobs enables one that was added meanwhile, and not one that has a pause of its own.
	jobs := config + "  new: {cron: '0 3 1 1 *', command: [/bin/true]}\n"
	u.run("reconcile", "pause", "new")
	u.run("reconcile", "pause", "--all", "--until", "+1h")
	for _, name := range []string{"added", "resumed"} {
		jobs += "  " + name + ": {cron: '0 3 1 1 *', command: [/bin/true]}\n"
	}
	u.write(".keeptime/keeptime.yaml", jobs)
	u.run("reconcile", "apply")
	u.run("reconcile", "resume", "resumed")
	u.run("reconcile", "check")
	if isEnabled("added") || !isEnabled("resumed") {
		t.Error("of the jobs that were added during the pause, only the resumed one should be enabled")
	}
	u.run("reconcile", "deliver", "--now", later)
	u.write(".keeptime/keeptime.yaml", jobs+"  last: {cron: '0 3 1 1 *', command: [/bin/true]}\n")
	u.run("reconcile", "apply", "--now", later)
	u.run("reconcile", "check", "--now", later)
	if isEnabled("new") || !isEnabled("added") || !isEnabled("last") {
		t.Error("after the pause of all, only the job with its own pause should be disabled")
	}
	contains(t, u.run("reconcile", "remove", "--yes"), "5 removed")
}
