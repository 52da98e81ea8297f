package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// startsDaemon is a command that leaves a process behind, which holds its output open, and notes the process's id.
const startsDaemon = "sleep 600 & echo $! >>daemons"

// daemonsLive waits for that many of those processes, requires all of them to be alive, and ends them.
func (u *user) daemonsLive(count int) {
	u.t.Helper()
	ids := func() []string { return strings.Fields(u.read(".keeptime/daemons")) }
	testhost.Eventually(u.t, "the daemons have started", func() bool { return len(ids()) >= count })
	for _, id := range ids() {
		if command, _ := os.ReadFile("/proc/" + id + "/cmdline"); len(command) == 0 {
			u.t.Errorf("the daemon %s was ended", id)
			continue
		}
		pid, err := strconv.Atoi(id)
		must(u.t, err)
		daemon, err := os.FindProcess(pid)
		must(u.t, err)
		must(u.t, daemon.Kill())
	}
}

func TestUnderCronADaemonLivesOnAndHoldsUpNoRun(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	// The daemon's minutes pass in seconds, and tick's do not. So tick is told the daemon's time.
	u.write("sh", "#!/bin/sh\nexport KEEPTIME_NOW=$(date -u -d \"+$(wc -l <~/wakes) minutes\" +%FT%TZ)\necho >>~/wakes\nexec /bin/sh \"$@\"\n")
	u.write("wakes", "")
	cron.Install(t, "HOME="+u.home+"\nSHELL="+u.path("sh")+"\n")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("jobs: {job: {cron: '* * * * *', command: %q}}\n", startsDaemon))
	u.run("reconcile", "apply")
	cron.Start(t)
	testhost.Eventually(t, "the job has run twice", func() bool { return strings.Count(u.run("reconcile", "logs", "job"), "  ok  ") >= 2 })
	u.run("reconcile", "remove", "--yes")
	u.daemonsLive(2)
}

func TestASlotThatRanOnAFullDiskIsNotCaughtUp(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	u := hookUser(t, "job: {every: 1d, catch_up: 6h, command: 'echo ran >>~/ran', alert: {channel: a}}", h)
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	const day = 24 * time.Hour
	for days := day; days <= 2*day; days += day { // with no history yet, and with one
		disk.SetFull(true)
		contains(t, u.fire(1, "job", after(days)), "no space left")
		u.fire(0, "job", after(days+15*time.Minute))
		disk.SetFull(false)
		u.fire(0, "job", after(days+30*time.Minute))
		status := u.run("reconcile", "status", "--now", after(days+time.Hour))
		contains(t, status, "could not be recorded")
		contains(t, status, "  ok  ") // a spare folder kept its outcome
	}
	u.fire(0, "job", after(3*day))
	u.occurs(u.read("ran"), "ran", 3, 3)
	u.run("reconcile", "status", "--strict", "--now", after(3*day+time.Hour))
	if texts, _ := h.take(); len(texts) > 0 {
		t.Errorf("a slot that ran was told as %q", texts)
	}
}

func TestFirstRunsOnAReadOnlyDiskDoNotOverlap(t *testing.T) {
	t.Parallel()
	u := hookUser(t, "job: {every: 5m, timeout: 1h, command: 'echo ran >>~/ran; until [ -e ~/go ]; do sleep 0.05; done'}", newHook(t))
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	disk.SetReadOnly(t, true)
	first := u.tick("job", after(5*time.Minute))
	must(t, first.Start())
	testhost.Eventually(t, "the job has started", func() bool { return u.read("ran") != "" })
	contains(t, u.fire(1, "job", after(10*time.Minute)), "skipped")
	disk.SetReadOnly(t, false) // the lock of the first run still holds
	contains(t, u.fire(0, "job", after(15*time.Minute)), "skipped")
	u.write("go", "")
	_ = first.Wait() // it reports the read-only disk
	u.occurs(u.read("ran"), "ran", 1, 1)
	u.fire(0, "job", after(20*time.Minute))
	u.occurs(u.read("ran"), "ran", 2, 2)
}

// safeDefaults has jobs that say only when and what.
func safeDefaults(t *testing.T, gateway *testhost.Gateway) {
	u, telegram := gatewayUser(t, gateway), gateway.Telegram
	seen := len(telegram.Messages())
	chat := func() (shown string) {
		for _, message := range telegram.Messages()[seen:] {
			shown += message.Shown() + "\n"
		}
		return shown
	}
	openclaw := func(args ...string) string {
		return finish(u.command(filepath.Join(gateway.Bin, "openclaw"), args...)).stdout
	}
	u.write("token", gateway.Token)
	u.write(".keeptime/report.sh", "true\n")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf(`{host: openclaw, namespace: plain, openclaw: {token_file: %q}, heartbeat: {verify_agent: false},
defaults: {cron: '0 3 1 1 *', env: {HOME: %q}}, jobs: {
  heartbeat: {run: heartbeat},
  daemon: {command: %q},
  report: {command: sh report.sh},
  native: {command: 'echo no route >&2; exit 3', background: stop},
  muted: {command: 'false', background: stop, alert: none}}}`, u.path("token"), u.home, startsDaemon))
	u.run("reconcile", "apply")
	u.run("reconcile", "alerts", "telegram", "--to", "12345")
	u.run("reconcile", "check")
	gateway.Disable(t, "plain:main:_deliver")

	contains(t, openclaw("cron", "get", gateway.JobID(t, "plain:main:daemon")), `"timeoutSeconds": 0`)
	u.run("reconcile", "run", "daemon")
	u.daemonsLive(1)

	u.exits(1, "reconcile", "run", "native")
	u.exits(1, "reconcile", "run", "muted")
	u.occurs(chat(), "✗ native", 1, 1)
	u.occurs(chat(), "muted", 0, 0)

	// The gateway counts a degraded heartbeat as a good run, and so never disables it.
	u.sh("rm .keeptime/report.sh")
	contains(t, openclaw("cron", "run", gateway.JobID(t, "plain:main:heartbeat"), "--wait", "--poll-interval", "200ms"), `"status": "ok"`)
	u.run("reconcile", "deliver")
	u.occurs(chat(), "✗ heartbeat", 1, 1)
	contains(t, chat(), "report.sh")
	contains(t, u.run("reconcile", "status"), "degraded")
	u.run("reconcile", "remove", "--yes")
}
