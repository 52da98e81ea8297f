package e2e

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// chainJobs is a chain whose steps note their names in the file "ran". The file "fail" makes the dump fail, and "hold"
// keeps compress running until "kill" has it kill the reconcile that started it. The job does that itself, since a private
// host may have process ids of its own.
func chainJobs(schedule string) string {
	return `jobs:
  dump: {` + schedule + `, command: 'test ! -e $HOME/fail && echo dump >>$HOME/ran'}
  compress: {after: dump, command: 'echo compress | tee -a $HOME/ran; while test -e $HOME/hold; do test -e $HOME/kill && kill -9 $PPID && exit; sleep 0.05; done'}
  upload: {after: compress, command: 'echo upload >>$HOME/ran'}
`
}

func (u *user) waitFor(want string, command ...string) {
	u.t.Helper()
	testhost.Eventually(u.t, strings.Join(command, " ")+" says "+want, func() bool {
		return regexp.MustCompile(want).MatchString(finish(u.command("reconcile", command...)).stdout)
	})
}

// runsAChain takes chainJobs through a kill, a failure and a good run. startDump has the host start the first job, and
// wake one of the others.
func runsAChain(t *testing.T, u *user, startDump func(), wake func(name string)) {
	ranSince := ""
	expect := func(steps string) {
		t.Helper()
		ranSince += steps
		testhost.Eventually(t, "these have run: "+ranSince, func() bool { return len(u.read("ran")) >= len(ranSince) })
		if got := u.read("ran"); got != ranSince {
			t.Fatalf("these ran: %q, want %q", got, ranSince)
		}
	}

	u.write("hold", "")
	startDump()
	expect("dump\ncompress\n")
	u.waitFor(`running \(process \d+\)`, "status", "compress")
	u.write("kill", "")
	u.waitFor(`compress .* interrupted `, "status")
	must(t, os.Remove(u.path("hold")))
	wake("compress")
	wake("upload")

	u.write("fail", "")
	startDump()
	u.waitFor(`compress .* waiting for dump (.*\n)+dump .* failed `, "status")
	must(t, os.Remove(u.path("fail")))
	expect("")

	startDump()
	expect("dump\ncompress\nupload\n")
	u.waitFor(`compress .* ✗✓\n(.*\n)*upload .* ✓\n`, "status") // and no wake-up shows as a run

	u.run("reconcile", "run", "dump", "--no-chain")
	wake("compress")
	expect("dump\n")
	contains(t, u.run("reconcile", "run", "compress"), "compress ran in", "upload ran in")
	expect("compress\nupload\n")
	u.run("reconcile", "check")
	u.run("reconcile", "remove", "--yes")
}

// startsOnce returns a function that gives dump one slot, which is now, and which it may catch up at any wake-up.
func startsOnce(u *user, head string, wake func()) func() {
	slot := time.Now().UTC().Add(-time.Hour).Truncate(time.Minute)
	return func() {
		slot = slot.Add(time.Minute)
		u.write(".keeptime/keeptime.yaml", head+strings.ReplaceAll(chainJobs("catch_up: 2h, at: "+slot.Format(time.RFC3339)), "$HOME", u.home))
		u.run("reconcile", "apply", "--now", slot.Add(-time.Minute).Format(time.RFC3339))
		wake()
	}
}

func TestAChainOnRealCron(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	cron.Install(t, "MAILTO=\"\"\nHOME="+u.home+"\n")
	cron.Start(t)
	runsAChain(t, u, startsOnce(u, "timezone: UTC\n", func() {}), func(string) {}) // this cron wakes them every five seconds
}

func TestAChainOnRealSystemd(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	wake := func(name string) {
		waitUntilIdle(t, manager)
		manager.Systemctl(t, "start", "keeptime:main:"+name+".service")
	}
	// With an alert, the manager would start a killed service again, but only after a minute.
	runsAChain(t, u, startsOnce(u, "host: systemd\ntimezone: UTC\ndefaults: {alert: none}\n", func() { wake("dump") }), func(name string) {
		wake(name)
		testhost.Eventually(t, name+" has ended", func() bool {
			return manager.Systemctl(t, "show", "--value", "-p", "ActiveState", "keeptime:main:"+name+".service") == "inactive"
		})
	})
}

func chainsOnAGateway(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "chain", chainJobs("cron: '0 3 1 1 *'"))
	u.run("reconcile", "apply")
	ids := map[string]string{"dump": gateway.JobID(t, "chain:main:dump"), "compress": gateway.JobID(t, "chain:main:compress")}
	start := func(name string) {
		if id := ids[name]; id != "" { // each call of the CLI takes seconds, so upload is not woken
			gateway.CLI(t, "cron", "run", id)
		}
	}
	runsAChain(t, u, func() { start("dump") }, start)
}

func TestALockedJobWaitsAndCanBeFollowedAndStopped(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".keeptime/secrets.env", "TOKEN=hunter2-secret\n")
	u.write(".keeptime/keeptime.yaml", `crontab: {file: ~/crontab}
defaults: {every: 1h, lock: disk}
jobs:
  first: {env_file: secrets.env, retries: 2, command: 'echo $$ >~/pid; echo using $TOKEN; trap "printf bye; exit 0" TERM; while :; do sleep 0.05; done'}
  second: {timeout: 1s, command: 'echo >~/second'}
`)
	u.run("reconcile", "apply")
	contains(t, u.run("reconcile", "stop", "first"), "first is not running")
	contains(t, u.run("reconcile", "logs", "first", "--follow"), "not running")
	contains(t, u.exits(1, "reconcile", "logs", "--follow"), "needs the NAME")

	first, second := u.command("reconcile", "run", "first"), u.command("reconcile", "run", "second")
	must(t, first.Start())
	t.Cleanup(func() { _ = first.Process.Kill() })
	testhost.Eventually(t, "the first has started", func() bool { return u.read("pid") != "" })
	u.waitFor(`"pid":`+strings.TrimSpace(u.read("pid")), "status", "--json")
	must(t, second.Start())
	u.waitFor(`second .* running \(waiting for the lock disk\)`, "status")

	follow := u.command("/bin/sh", "-c", "exec reconcile logs first --follow >~/followed")
	must(t, follow.Start())
	testhost.Eventually(t, "the output so far is shown", func() bool { return u.read("followed") == "using [hidden]\n" })
	contains(t, u.run("reconcile", "stop", "first", "--dry-run"), "Would stop first")
	if u.read("second") != "" {
		t.Error("the second job did not wait")
	}
	contains(t, u.run("reconcile", "stop", "first"), "Stopped first")
	must(t, errors.Join(follow.Wait(), second.Wait()))
	contains(t, u.read("followed"), "bye", "\nfirst failed after", "stopped by `reconcile stop`")
	if first.Wait() == nil || u.read("second") == "" || strings.Contains(u.read("followed"), "attempts") {
		t.Errorf("the stopped run succeeded or was retried, or the second job did not run: %s", u.read("followed"))
	}
}
