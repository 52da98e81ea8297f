//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	account "os/user"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// giveAway makes all the files in a scratch home another user's.
func giveAway(t *testing.T, home string, uid int) {
	must(t, filepath.WalkDir(home, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, uid, -1) }))
}

func TestRootStaysOutOfAnotherUsersWorkspace(t *testing.T) {
	testhost.NotShort(t)
	const nobody, noAccount = 65534, 61234
	owner, err := account.LookupId("65534")
	if os.Geteuid() != 0 || err != nil {
		testhost.Missing(t, "root, and the user nobody", "run the tests as root")
	}
	const config = "crontab: {file: crontab}\njobs: {job: {every: 1h, command: 'true'}, watches: {every: 1h, run: obligations-check}}\n"
	newOwner := func() *user {
		u := newUser(t)
		u.write(".keeptime/keeptime.yaml", config)
		u.write(".claude/tasks/p/obligations.yaml", "[]\n")
		return u
	}
	sudo := "sudo -u " + owner.Username + " -H "

	t.Run("by hand", func(t *testing.T) {
		u, root := newOwner(), newUser(t)
		u.run("reconcile", "apply")
		giveAway(t, u.home, nobody)
		workspace := u.path(".keeptime")
		for _, command := range []string{
			"reconcile apply", "reconcile run job", "reconcile status", "reconcile pause --all", "reconcile init", "heartbeat",
			"remind", "remind setup defer", "obligations-check --all-projects --announce", "pulse-poll setup",
		} {
			words := strings.Fields(command)
			program, rest := filepath.Join(bin, words[0]), strings.Join(words[1:], " ")
			contains(t, root.exits(1, words[0], append(words[1:], "-w", workspace)...), sudo, strings.TrimSpace(program+" "+rest)+" -w "+workspace+"\n")
			// This is sudo that keeps HOME.
			contains(t, u.exits(1, words[0], words[1:]...), sudo, strings.TrimSpace(program+" -w "+workspace+" "+rest)+"\n")
		}
		contains(t, root.exits(1, "obligations-check", "add", "--file", u.path("new.yaml"), "--after", "+1h"), sudo)
		contains(t, root.exits(1, "pulse-poll", "setup", "--home", u.path("Pulse"), "--handle", "ann"), sudo)
		root.run("reconcile", "validate", "-w", workspace)
		if roots, err := exec.Command("find", u.home, "-user", "0").Output(); err != nil || len(roots) > 0 {
			t.Errorf("root has left files: %s %v", roots, err)
		}

		// A job that root once installed there keeps running.
		u.sh("cp .keeptime/crontab crontab")
		next := finish(u.tick("watches", "2100-01-01T00:00:00Z"))
		contains(t, next.stdout, "watches ran in")
	})
	t.Run("a home with no workspace yet", func(t *testing.T) {
		u := newUser(t)
		giveAway(t, u.home, nobody)
		contains(t, u.exits(1, "reconcile", "init", "--host", "crontab", "--crontab-file", "crontab"), sudo)
		contains(t, u.exits(1, "obligations-check", "add", "--project", "p", "--after", "+1h"), sudo)
	})
	t.Run("state that was always root's", func(t *testing.T) {
		u := newOwner()
		u.run("reconcile", "apply")
		giveAway(t, u.home, nobody)
		giveAway(t, u.path(".keeptime/agent-state"), 0)
		u.run("reconcile", "run", "job")
	})
	t.Run("an owner with no account", func(t *testing.T) {
		u := newOwner()
		giveAway(t, u.home, noAccount)
		u.run("reconcile", "apply")
		giveAway(t, u.home, noAccount)
		contains(t, u.exits(1, "reconcile", "apply"), "sudo -u '#61234'")
	})
}
