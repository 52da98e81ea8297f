package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// chatSince returns a function that gives what Telegram has shown from now on, one message an item.
func chatSince(telegram *testhost.Telegram) func() []string {
	seen := len(telegram.Messages())
	return func() (shown []string) {
		for _, message := range telegram.Messages()[seen:] {
			shown = append(shown, message.Shown())
		}
		return shown
	}
}

func alertsWhileFull(t *testing.T, gateway *testhost.Gateway) {
	const mostAtOnce = 8
	config := "defaults: {cron: '* * * * *', command: 'until test -e $HOME/end; do sleep 1; done'}\njobs:\n"
	for i := range mostAtOnce + 1 {
		config += fmt.Sprintf("  hang%d: {}\n", i)
	}
	u := fleetUser(t, gateway, "full", config)
	defer u.write("end", "")
	u.run("reconcile", "alerts", "telegram", "--to", "12345")
	chat := chatSince(gateway.Telegram)
	u.run("reconcile", "apply")
	gateway.Disable(t, "full:main:_deliver") // so that it cannot take a place before the others do
	alerts := func() int { return strings.Count(strings.Join(chat(), "\n"), "still running at its next slot") }
	for deadline := time.Now().Add(4 * time.Minute); alerts() < mostAtOnce && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
	if alerts() != mostAtOnce {
		t.Errorf("the owner got %q", chat())
	}
	u.run("reconcile", "remove", "--yes")
}

func tellsAFailureOnce(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "once", `defaults: {cron: '0 3 1 1 *', deliver: owner}
jobs:
  stderr: {command: 'echo disk on fire >&2; exit 2'}
  stdout: {command: 'test -e $HOME/mended || { echo disk on fire; exit 2; }'}
  both: {command: 'echo half; echo disk on fire >&2; exit 2', deliver: {channel: telegram, to: "12345"}}
  muted: {command: 'echo disk on fire >&2; exit 2', alert: none}
  warns: {command: 'echo out; echo careful >&2'}
`)
	u.run("reconcile", "alerts", "telegram", "--to", "12345")
	u.run("reconcile", "apply")
	u.run("reconcile", "check")
	gateway.Disable(t, "once:main:_deliver") // the test takes its turns
	for _, name := range []string{"stderr", "stdout", "both", "muted"} {
		chat := chatSince(gateway.Telegram)
		u.exits(1, "reconcile", "run", name)
		u.run("reconcile", "deliver")
		if got := chat(); len(got) != 1 || strings.Count(got[0], "disk on fire") != 1 || !strings.Contains(got[0], "✗ "+name) {
			t.Errorf("of %s, the owner got %q", name, got)
		}
		for _, command := range []string{"status", "logs"} {
			said := u.run("reconcile", command, name, "--json")
			if !failedOfFire.MatchString(said) || strings.Contains(said, "✗ "+name) {
				t.Errorf("%s %s says %s", command, name, said)
			}
		}
	}

	chat := chatSince(gateway.Telegram)
	u.run("reconcile", "run", "warns")
	contains(t, u.run("reconcile", "logs", "warns"), "out", "careful")
	u.write("mended", "")
	u.run("reconcile", "run", "stdout")
	if got := chat(); len(got) != 2 || got[0] != "out" || !strings.HasPrefix(got[1], "✓ stdout") {
		t.Errorf("the owner got %q", got)
	}
	u.run("reconcile", "remove", "--yes")
}

var failedOfFire = regexp.MustCompile(`"error":"(its last output was \\")?disk on fire`)
