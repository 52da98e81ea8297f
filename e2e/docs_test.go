package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// The parts of the manual that need a real OpenClaw gateway have a test of their own.
const gatewayGuide = "docs/openclaw.md"

var gatewaySection = regexp.MustCompile(`(?s)## Set up an OpenClaw agent\n.*?\n## `)

// manualPages lists the README and every page under docs.
func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	for i := range pages {
		pages[i] = strings.TrimPrefix(pages[i], "../")
	}
	return append(pages, "README.md")
}

func readPage(t *testing.T, page string) string {
	content, err := os.ReadFile("../" + page)
	must(t, err)
	return string(content)
}

// Each page is followed by a reader of its own, block by block. See follow for what each kind of block must do.
func TestTheDocsAreTrue(t *testing.T) {
	t.Parallel()
	for _, page := range slices.DeleteFunc(manualPages(t), func(page string) bool { return page == gatewayGuide }) {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			if content := gatewaySection.ReplaceAllString(readPage(t, page), ""); codeBlock.MatchString(content) {
				readerOf(t, page).follow(content)
			}
		})
	}
}

// readerOf has what a page takes for granted.
func readerOf(t *testing.T, page string) *reader {
	r := newReader(t)
	if !slices.Contains([]string{"docs/ci.md", "docs/moving.md", "docs/pulse.md", "docs/reminders.md", "docs/trouble.md"}, page) {
		return r
	}
	r.sh(`reconcile init --host crontab
		echo "channels: {inbox: {type: command, command: 'cat >>~/messages'}}" >>.keeptime/keeptime.yaml
		reconcile alerts inbox; reconcile import --adopt`)
	if page == "docs/pulse.md" {
		r.write(bobsInbox+"/.keep", "")
		r.write(pulseHome+"jobs/pending/question.yaml",
			"{type: agent_request, request_id: 7f3a9c21, from_handle: bob, task: 'Who is on call this week?', created_at: 2027-01-04T09:00:00Z}\n")
	}
	return r
}

func TestTheREADMEBringsAnAlertToThePhone(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	quickStart, _, _ := strings.Cut(readPage(t, "README.md"), "## Set up an OpenClaw agent")
	r.follow(quickStart)
	contains(t, r.run("heartbeat", "--dry-run"), "HEARTBEAT_")
	r.sh("crontab -l >crontab")
	finish(r.tick("backup", "2027-01-05T02:30:00Z")) // it fails, as there are no notes
	messages := r.ntfy.Messages(t, "topic")
	if len(messages) != 2 || !strings.Contains(messages[1].Message, "✗ backup") {
		t.Errorf("the phone got %q", messages)
	}
}

// The guide only adds its weekly reminder. This waits for Monday, and sees it arrive.
func TestTheWeeklyReminderOfTheGuideArrives(t *testing.T) {
	t.Parallel()
	const page = "docs/reminders.md"
	r := readerOf(t, page)
	reminders, _, _ := strings.Cut(readPage(t, page), "## Watch something")
	r.follow(reminders)
	r.sh("crontab -l >crontab")
	if o := finish(r.tick("obligations", "2027-01-11T10:00:00Z")); o.exit != 0 {
		t.Fatalf("%+v", o)
	}
	contains(t, r.read("messages"), "Reminder: plan the week")
}

// claudeStandIn starts the server that it is given, as Claude Code would.
const claudeStandIn = "#!/bin/sh\nwhile [ \"$1\" != -- ]; do shift; done\nshift\nexec \"$@\" </dev/null\n"

func TestTheOpenClawGuidesAreTrue(t *testing.T) {
	t.Parallel()
	gateway := testhost.StartGateway(t)
	r := &reader{user: &user{t: t, home: gateway.Home}}
	r.env = append(slices.Clone(gateway.Env), "PATH="+strings.Join([]string{r.path("bin"), bin, gateway.Bin, os.Getenv("PATH")}, ":"))
	r.write("bin/claude", claudeStandIn)
	gateway.CLI(t, "cron", "add", "--name", "by-hand", "--cron", "0 4 1 1 *", "--command", "true", "--no-deliver")

	r.follow(gatewaySection.FindString(readPage(t, "README.md")))
	contains(t, received(t, gateway.Telegram, 1), "This is a test")
	contains(t, r.run("heartbeat", "--json"), "HEARTBEAT_OK", "every 2h, target none")
	contains(t, r.run("reconcile", "status"), "heartbeat", "obligations", "owner-reminder", "(transport: direct)")
	contains(t, string(gateway.CLI(t, "mcp", "list", "--json")), "keeptime-main")
	contains(t, r.exits(1, "remind", "setup", "confirm", "--from", "telegram:999", "--ref", "m1", "--at", "11:00"), "not in owner.channels")
	contains(t, r.run("remind", "setup", "confirm", "--from", "telegram:12345", "--ref", "m2", "--at", "10:30"), "10:30")
	_, checkInCI, _ := strings.Cut(readPage(t, "README.md"), "## Check in CI")
	r.follow(checkInCI)

	r.follow(readPage(t, gatewayGuide))
	contains(t, r.run("reconcile", "status"), "brief", "by-hand", "30 10 * * *")
	r.run("reconcile", "check")
}
