package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// gatewayGuides need a real OpenClaw gateway, so they have a test of their own.
var gatewayGuides = []string{"docs/guides/openclaw.md", "docs/guides/from-openclaw.md"}

// Each page is followed by a reader of its own, block by block. See follow for what each kind of block must do.
func TestTheDocsAreTrue(t *testing.T) {
	t.Parallel()
	for _, path := range manual(t) {
		page := strings.TrimPrefix(path, "../")
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			content := readPage(t, page)
			checkLinks(t, path, content)
			if codeBlock.MatchString(content) && !slices.Contains(gatewayGuides, page) {
				follow(reader(t, page), page)
			}
		})
	}
}

func TestTheOpenClawGuidesAreTrue(t *testing.T) {
	t.Parallel()
	gateway := testhost.StartGateway(t)
	u := gatewayUser(t, gateway)
	u.env = append(u.env, "PATH="+bin+":"+gateway.Bin+":"+os.Getenv("PATH"))
	u.write(".openclaw/openclaw.json", `{gateway: {auth: {token: "`+gateway.Token+`"}}}`)
	gateway.CLI(t, "cron", "add", "--name", "by-hand", "--cron", "0 4 1 1 *", "--command", "true", "--no-deliver")
	for _, page := range gatewayGuides {
		follow(u, page)
	}
	contains(t, u.run("reconcile", "status"), "brief", "by-hand")
	u.run("reconcile", "check")
}

// The guide only previews its weekly reminder. This waits for Monday, and sees it arrive.
func TestTheWeeklyReminderOfTheGuideArrives(t *testing.T) {
	t.Parallel()
	const page = "docs/guides/reminders.md"
	u := reader(t, page)
	follow(u, page)
	u.sh("crontab -l >crontab")
	u.sh("obligations-check cancel pr-482; obligations-check cancel issue-7; obligations-check cancel proj-1234")
	if o := finish(u.tick("obligations", "2027-01-11T10:00:00Z")); o.exit != 0 {
		t.Fatalf("%+v", o)
	}
	contains(t, u.read("messages"), "Reminder: plan the week")
}

// manual lists the README and every page under docs.
func manual(t *testing.T) []string {
	pages := []string{"../README.md"}
	must(t, filepath.WalkDir("../docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	}))
	return pages
}

// reader has a private crontab, and what a page takes for granted.
func reader(t *testing.T, page string) *user {
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	cron.Install(t, "HOME="+u.home+"\n30 2 * * * tar -czf notes.tgz notes  # backup\n")
	if !isReference(page) {
		u.env = append(u.env, "KEEPTIME_NOW=2027-01-04T10:00:00Z")
	}
	switch page {
	case "docs/reference/rhythm.md", "docs/reference/crontab.md":
		u.write(".keeptime/keeptime.yaml", "channels: {telegram: {type: command, command: [cat]}}\njobs: {job: {every: 1h, command: 'true'}}\n")
		u.run("reconcile", "apply")
	case "docs/reference/pulse.md":
		u.write(bobsInbox+"/.keep", "")
	case "docs/reference/watches.md":
		u.sh("git init -q && git remote add origin https://github.com/acme/app.git")
	case "docs/reference/pulse-answers.md":
		u.write("OneDrive/.keep", "")
		u.run("pulse-poll", "setup", "--handle", "ann")
	case "docs/guides/pulse.md":
		follow(u, "docs/guides/alerts.md")
		u.write(bobsInbox+"/.keep", "")
		u.write(pulseHome+"jobs/pending/question.yaml",
			"{type: agent_request, request_id: 7f3a9c21, from_handle: bob, task: 'Who is on call this week?', created_at: 2027-01-04T09:00:00Z}\n")
	case "docs/guides/reminders.md", "docs/trouble.md":
		follow(u, "docs/guides/alerts.md")
	case "docs/guides/new-machine.md":
		follow(u, "docs/guides/alerts.md")
		cron.Install(t, "")
	case "docs/guides/ci.md": // a clone of a workspace that is in use
		follow(u, "docs/guides/alerts.md")
		u.sh("cp -r .keeptime ops; rm -r ops/agent-state")
	}
	return u
}

func checkLinks(t *testing.T, page, content string) {
	for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(content, -1) {
		target, err := []byte(content), error(nil)
		if link[1] != "" {
			target, err = os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
		}
		target = regexp.MustCompile("[',:`]").ReplaceAll(target, nil) // an anchor drops the punctuation of its heading
		if heading := "(?mi)^#+ " + strings.ReplaceAll(link[2], "-", ".") + "$"; err != nil || link[2] != "" && !regexp.MustCompile(heading).Match(target) {
			t.Errorf("the link %s leads nowhere", link[0])
		}
	}
}
