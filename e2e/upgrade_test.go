package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

const upgradeConfig = `timezone: UTC
crontab: {file: ~/crontab}
channels: {telegram: {type: telegram, token_file: ~/token, api_root: %q}}
obligations: {skill_command: [sh, -c, 'echo "$0" >>~/skills-run', "{skill}"]}
jobs:
  heartbeat: {run: heartbeat, every: 2h}
  obligations: {run: obligations-check, every: 15m}
  pulse: {run: pulse-poll, every: 5m}
  export:
    cron: "30 2 * * *"
    timezone: America/New_York
    command: [sh, -c, 'echo ran >>~/exports; echo "$0 $MODE"', "it's 50%%"]
    env: {MODE: full}
    catch_up: 6h
    deliver: owner
`

const earlierDefaults = "defaults: {timeout: 10m, background: stop, alert: none}"

// TestUpgradeFromTheRelease lets the released programs make a workspace, and then replaces them with today's.
func TestUpgradeFromTheRelease(t *testing.T) {
	t.Parallel()
	commit, err := os.ReadFile("../.ci/release")
	must(t, err)
	installed := testhost.BuildCommit(t, strings.TrimSpace(string(commit)))
	telegram := testhost.StartTelegram(t)
	u := newUser(t, "PATH="+installed+":"+guards+":/usr/bin:/bin")
	at := func(now, program string, args ...string) string {
		t.Helper()
		return u.run(filepath.Join(installed, program), append(args, "--now", now)...)
	}

	// The release works through a night, in the owner's quiet window, so all that it has to say is left waiting.
	const setupTime, night, morning = "2027-01-04T06:00:00Z", "2027-01-04T08:00:00Z", "2027-01-04T09:00:00Z"
	const inbox, cysFolder = "OneDrive/Documents/Pulse/jobs/pending/", "OneDrive/Cy Young's files - pending"
	const question = "{type: agent_request, request_id: r1, from_handle: cy, task: 'News?', created_at: 2027-01-04}\n"
	u.write("token", "111:secret\n")
	u.write("crontab", "0 5 * * * theirs\n")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf(upgradeConfig, telegram.URL))
	u.write("OneDrive/Bob Stone's files - pending/.keep", "")
	at(setupTime, "pulse-poll", "setup", "--handle", "me")
	at(setupTime, "remind", confirmDaily...)
	at(setupTime, "reconcile", "apply")
	at(setupTime, "remind", "request", "add", "--kind", "review", "--prompt", "Ship it?")
	at(setupTime, "obligations-check", "add", "--project", "app", "--after", "1h", "--message", "Fired at night.", "--max-fires", "1")
	at(setupTime, "obligations-check", "add", "--project", "app", "--after", "1h", "--name", "deploy", "--skill", "deploy", "--gate", "approve", "--max-fires", "1")
	u.write(inbox+"question.yaml", question) // the reply is held, because Cy has no folder yet
	u.write(inbox+"answer.yaml", "{type: agent_response, request_id: r2, project_id: '', from_handle: bob, status: answered, result: On Friday., created_at: 2027-01-04}\n")
	u.fire(0, "export", "2027-01-04T07:30:00Z")
	for _, job := range []string{"obligations", "pulse", "heartbeat"} {
		u.fire(0, job, night)
	}
	received(t, telegram, 0)
	oldLines := u.read("crontab")

	if out, err := exec.Command("cp", "-Rf", bin+"/.", installed).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	// The upgrade alone causes no drift, and what the release recorded can be read.
	at(night, "reconcile", "check", "--strict")
	contains(t, at(night, "reconcile", "logs", "export"), "2027-01-04 02:30  ok")
	contains(t, at(night, "remind", "list"), "Ship it?", "Fired at night.", "On Friday.")
	contains(t, at("2027-01-04T20:00:00Z", "remind", "--dry-run"), "2027-01-04 08:00") // the heartbeat's snapshot, by then stale
	u.fire(0, "export", night)
	received(t, telegram, 0) // the quiet window still holds

	// The old lines run. However often they do, each waiting message goes out once.
	must(t, os.Mkdir(u.path(cysFolder), 0o700))
	u.write(inbox+"question-copy.yaml", question)
	for _, now := range []string{morning, "2027-01-04T09:15:00Z", "2027-01-04T10:00:00Z"} {
		for _, job := range []string{"export", "obligations", "pulse", "owner-reminder", "heartbeat"} {
			u.fire(0, job, now)
		}
	}
	contains(t, at("2027-01-04T10:00:00Z", "reconcile", "logs", "heartbeat"), "2027-01-04 08:00  ok", "2027-01-04 10:00  ok")
	var sent string
	for _, message := range telegram.Messages() {
		sent += message.Text + "\n"
	}
	received(t, telegram, len(telegram.Messages())) // checks the destination
	for _, text := range []string{"it's 50% full", "Ship it?", "Fired at night.", "Run the skill deploy?", "On Friday."} {
		if count := strings.Count(sent, text); count != 1 {
			t.Errorf("the owner got %q %d times, want once:\n%s", text, count, sent)
		}
	}
	if replies, err := os.ReadDir(u.path(cysFolder)); err != nil || len(replies) != 1 {
		t.Errorf("Cy got the replies %v, %v; want one", replies, err)
	}
	if got := u.read("exports"); got != "ran\n" {
		t.Errorf("the slot that the release served was run again: %q", got)
	}

	// Work that the release began can be finished, and the next slot runs.
	const later = "2027-01-04T10:05:00Z"
	at(later, "obligations-check", "approve", "ob-20270104-002", "--project", "app")
	if got := u.read("skills-run"); got != "deploy\n" {
		t.Errorf("the approved skill gave %q, want one run", got)
	}
	contains(t, at(later, "remind", "request", "add", "--kind", "review", "--prompt", "Next?"), "req-002")
	u.fire(0, "export", "2027-01-05T07:30:00Z")
	if got := u.read("exports"); got != "ran\nran\n" {
		t.Errorf("after the next slot, the export has run %q", got)
	}
	if got := u.read("crontab"); got != oldLines {
		t.Errorf("with no apply, the crontab changed from\n%s\nto\n%s", oldLines, got)
	}

	// The line in the changelog restores the earlier defaults, and without it an apply spells out today's.
	config := u.read(".keeptime/keeptime.yaml")
	u.write(".keeptime/keeptime.yaml", config+earlierDefaults+"\n")
	contains(t, readPage(t, "CHANGELOG.md"), earlierDefaults)
	contains(t, at(later, "reconcile", "plan"), "In sync")
	u.write(".keeptime/keeptime.yaml", config)
	contains(t, at(later, "reconcile", "apply"), "timeout: 10m → none")
	at(later, "reconcile", "check", "--strict")
}
