package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// Each page is followed by a reader of its own, block by block. A `sh` block must succeed, a `console` block must
// print what it shows, and a `yaml` block must be valid. Blocks that build or install are CI's own steps, and the
// gateway test runs the one for OpenClaw.
func TestTheDocsAreTrue(t *testing.T) {
	t.Parallel()
	for _, page := range manual(t) {
		t.Run(strings.TrimPrefix(page, "../"), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(page)
			must(t, err)
			checkLinks(t, page, string(content))
			var u *user
			for _, block := range regexp.MustCompile("(?s)```(sh|console|yaml)\n(.*?)```").FindAllStringSubmatch(string(content), -1) {
				if u == nil {
					u = reader(t, filepath.Base(page))
				}
				follow(u, block[1], block[2])
			}
		})
	}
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
	cron.Install(t, "0 5 * * * true theirs\n")
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	switch page {
	case "rhythm.md", "crontab.md":
		u.write(".keeptime/keeptime.yaml", "channels: {telegram: {type: command, command: [cat]}}\njobs: {job: {every: 1h, command: 'true'}}\n")
		u.run("reconcile", "apply")
	case "pulse.md":
		u.write(bobsInbox+"/.keep", "")
	case "pulse-answers.md":
		u.write("OneDrive/.keep", "")
		u.run("pulse-poll", "setup", "--handle", "ann")
	case "guides.md": // a job has a PATH of its own, on which the machine's crontab would come first
		u.write(".keeptime/keeptime.yaml", fmt.Sprintf("path: [%s]\njobs: {heartbeat: {run: heartbeat, every: 2h}}\n", cron.Bin))
	}
	return u
}

func follow(u *user, kind, block string) {
	first := strings.Fields(block)[0]
	switch {
	case kind == "yaml" && first == "-":
		u.write("shown.yaml", block)
		u.run("obligations-check", "list", "--strict", "--file", "shown.yaml")
	case kind == "yaml" && strings.HasPrefix(block, "# projects/"):
		u.write("OneDrive/Documents/Pulse/"+strings.Fields(block)[1], block)
	case kind == "yaml":
		workspace := "shown"
		if strings.HasPrefix(block, "# ~/.keeptime/") {
			workspace = ".keeptime"
		}
		u.write(workspace+"/keeptime.yaml", block+"namespace: keeptime\n") // a block may be only a comment
		u.run("reconcile", "validate", "--workspace", workspace)
	case kind == "console":
		command, want, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
		if got := u.run("/bin/sh", "-c", command); got != want {
			u.t.Errorf("%s prints:\n%s", command, got)
		}
	case slices.Contains(programs, first) || first == "crontab":
		u.sh(block)
	}
}

func checkLinks(t *testing.T, page, content string) {
	for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(content, -1) {
		target, err := []byte(content), error(nil)
		if link[1] != "" {
			target, err = os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
		}
		if heading := "(?mi)^#+ " + strings.ReplaceAll(link[2], "-", ".") + "$"; err != nil || link[2] != "" && !regexp.MustCompile(heading).Match(target) {
			t.Errorf("the link %s leads nowhere", link[0])
		}
	}
}
