package e2e

import (
	"os"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func TestTurningAlertsOnInstallsTheCourierOnSystemd(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	u.write(".keeptime/keeptime.yaml", "host: systemd\nchannels: {inbox: {type: command, command: 'cat >>~/inbox'}}\n"+
		"jobs: {sync: {cron: '0 0 29 2 *', command: 'exit 3'}}\n")
	u.run("reconcile", "apply")
	u.run("reconcile", "alerts", "inbox")
	contains(t, manager.Systemctl(t, "list-units", "--no-legend", "keeptime:*.timer"), "_deliver")
	u.run("reconcile", "check")
	u.exits(1, "reconcile", "run", "sync")
	contains(t, u.read("inbox"), "✗ sync")
}

func TestAnAddressTurnsAlertsOn(t *testing.T) {
	t.Parallel()
	ntfy, u := testhost.StartNtfy(t), newUser(t)
	const config = "# mine\ncrontab: {file: ~/crontab}\njobs:\n  sync: {every: 1h, command: 'false'}\n\n  # example: {}\n"
	u.write(".keeptime/keeptime.yaml", config)
	u.run("reconcile", "apply")

	refused := u.exits(1, "reconcile", "alerts", ntfy.URL("no/such/secret-topic"))
	contains(t, refused, "was not accepted")
	if _, err := os.Stat(u.path(".keeptime/secrets")); err == nil || u.read(".keeptime/keeptime.yaml") != config {
		t.Error("an address that does not work was kept")
	}

	var printed string
	for _, topic := range []string{"secret-topic", "other-topic", "secret-topic"} {
		printed = u.run("reconcile", "alerts", ntfy.URL(topic))
	}
	contains(t, printed, "The test message was accepted on my-ntfy,")
	want := config + "channels:\n  my-ntfy: {type: shoutrrr, url_file: secrets/my-ntfy.url}\n  my-ntfy-2: {type: shoutrrr, url_file: secrets/my-ntfy-2.url}\n"
	if got := u.read(".keeptime/keeptime.yaml"); got != want {
		t.Errorf("keeptime.yaml is:\n%s", got)
	}
	if info, err := os.Stat(u.path(".keeptime/secrets/my-ntfy.url")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the address is not in a private file: %v, %v", info, err)
	}
	contains(t, u.read(".keeptime/.gitignore"), "secrets/")
	if strings.Contains(refused+printed+u.read("crontab")+u.read(".keeptime/agent-state/installed.json"), "secret-topic") {
		t.Error("the address is shown")
	}

	u.run("reconcile", "check")
	u.exits(1, "reconcile", "run", "sync")
	messages := ntfy.Messages(t, "secret-topic")
	if len(messages) != 3 {
		t.Fatalf("two tests and an alert were sent, and these arrived: %v", messages)
	}
	contains(t, messages[2].Message, "✗ sync")
}
