package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func movesHouse(t *testing.T, gateway *testhost.Gateway) {
	old, fresh, outside := gatewayUser(t, gateway), gatewayUser(t, gateway), newUser(t)
	now := time.Now().UTC().Truncate(time.Minute)
	ago := func(minutes time.Duration) string { return now.Add(-minutes * time.Minute).Format(time.RFC3339) }
	dailyAt := func(minutes time.Duration) string { return now.Add(-minutes * time.Minute).Format("4 15 * * *") }
	inHalfAYear := fmt.Sprintf("0 3 15 %d *", now.AddDate(0, 6, 0).Month()) // so no slot comes or is missed, whatever today is
	expect := func(file string, counts map[string]int) {
		t.Helper()
		for words, want := range counts {
			if got := strings.Count(outside.read(file), words); got != want {
				t.Errorf("%q occurs %d times, want %d, in:\n%s", words, got, want, outside.read(file))
			}
		}
	}

	// The home has an imported job, a secret, a pause, a request, two reminders, and a message that could not be sent.
	const script = "#!/bin/sh\necho \"hello from $PWD, with $WORD\"\n"
	old.write("bin/greet", script)
	old.write("token", gateway.Token)
	old.write("crontab", fmt.Sprintf("PATH=%s:/usr/bin:/bin\nWORD=w\n%s greet\n", old.path("bin"), inHalfAYear))
	old.write(".keeptime/keeptime.yaml", strings.NewReplacer("OUT", outside.home, "EARLY", dailyAt(120), "LATE", dailyAt(60), "FAR", inHalfAYear).Replace(`namespace: house
timezone: UTC
crontab: {file: ~/crontab}
openclaw: {token_file: ~/token}
channels: {phone: {type: command, command: 'test ! -e OUT/down && cat >>OUT/phone'}}
jobs:
  served: {cron: EARLY, catch_up: 1d, deliver: owner, command: 'echo served >>OUT/ran; echo the early report'}
  gap: {cron: LATE, catch_up: 6h, command: 'echo gap >>OUT/ran'}
  lost: {cron: LATE, command: 'echo lost >>OUT/ran'}
  resting: {cron: LATE, catch_up: 6h, command: 'echo resting >>OUT/ran'}
  watches: {run: obligations-check, cron: FAR, env: {HOME: $HOME}}
`))
	old.run("reconcile", "alerts", "phone", "--now", ago(180))
	old.run("reconcile", "import", "--adopt", "--now", ago(180))
	old.run("reconcile", "pause", "resting", "--now", ago(180))
	old.run("remind", "request", "add", "--kind", "review", "--prompt", "Ship it?")
	old.run("obligations-check", "add", "--project", "a", "--now", ago(180), "--at", ago(150), "--message", "First reminder.")
	old.run("obligations-check", "add", "--project", "b", "--now", ago(180), "--at", ago(30), "--message", "Second reminder.")
	old.run("reconcile", "run", "watches", "--now", ago(140))
	outside.write("down", "")
	finish(old.tick("served", ago(120)))
	old.run("reconcile", "export", "--retire", "--secrets", "--now", ago(90), outside.path("there.tgz"))
	must(t, os.Remove(outside.path("down")))
	old.exits(1, "reconcile", "deliver")
	expect("phone", map[string]int{"First reminder.": 1, "the early report": 0})

	contains(t, fresh.run("reconcile", "restore", "--yes", "--host", "openclaw", outside.path("there.tgz")), "greet runs greet, which is not on its PATH")
	fresh.write("bin/greet", script)
	// With this jitter, the gateway would by itself take the slot that has been served for one that is still to come.
	fresh.write(".keeptime/keeptime.yaml", strings.Replace(fresh.read(".keeptime/keeptime.yaml"), "served: {", "served: {jitter: 23h, ", 1))
	contains(t, fresh.run("reconcile", "apply"), "lost missed 1 slot")
	var listing struct {
		Jobs []struct {
			DeclarationKey string
			State          struct{ NextRunAtMs int64 }
		}
	}
	must(t, json.Unmarshal(gateway.CLI(t, "cron", "list", "--all", "--json"), &listing))
	nextRuns := map[string]time.Time{}
	for _, job := range listing.Jobs {
		nextRuns[job.DeclarationKey] = time.UnixMilli(job.State.NextRunAtMs)
	}
	if next := nextRuns["house:main:served"]; next.Before(now.Add(22 * time.Hour)) {
		t.Errorf("the gateway will repeat a slot at %s", next)
	}
	fresh.run("reconcile", "check")
	for _, name := range []string{"greet", "watches"} {
		fresh.run("reconcile", "run", name)
	}
	contains(t, fresh.run("remind", "list"), "Ship it?")
	everything := func() {
		t.Helper()
		expect("ran", map[string]int{"served": 1, "gap": 1, "lost": 0, "resting": 0})
		expect("phone", map[string]int{"First reminder.": 1, "Second reminder.": 1, "the early report": 1, "hello from " + fresh.home: 1, "missed 1 slot": 1})
	}
	everything()

	fresh.run("reconcile", "export", "--retire", outside.path("back.tgz"))
	if listed := string(gateway.CLI(t, "cron", "list", "--all", "--json")); strings.Contains(listed, "house:main:") {
		t.Errorf("the gateway still has jobs of the retired workspace: %s", listed)
	}
	old.run("reconcile", "restore", "--yes", "--host", "crontab", outside.path("back.tgz"))
	old.run("reconcile", "apply")
	old.run("reconcile", "check")
	for _, name := range []string{"served", "gap", "lost", "resting"} {
		finish(old.tick(name, time.Now().UTC().Format(time.RFC3339)))
	}
	old.run("reconcile", "run", "watches")
	contains(t, old.run("remind", "list"), "Ship it?")
	contains(t, old.run("reconcile", "status", "resting"), "aused")
	everything()
}

// A reminder that is added after the export would never reach the new machine.
func TestAnAgentAddsNothingToARetiredWorkspace(t *testing.T) {
	t.Parallel()
	u := agentsOwner(t)
	a := u.connect("2027-01-04T10:00:00Z")
	u.run("reconcile", "export", "--retire", "a.tgz")
	a.cannot("add_reminder", `{"message": "Too late.", "at": "2027-01-05T09:00:00Z"}`, "is retired")
	a.does("list_reminders", `{}`)
}
