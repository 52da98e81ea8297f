package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// newSystemdUser is a user with a manager of their own.
func newSystemdUser(t *testing.T) (*user, *testhost.Systemd) {
	u := newUser(t)
	manager := testhost.StartSystemd(t, u.home)
	u.env = append(u.env, "PATH="+manager.Bin+":"+safePath())
	return u, manager
}

func (u *user) declareOnSystemd(jobs string) {
	u.write(".keeptime/keeptime.yaml", "host: systemd\njobs:\n"+jobs)
}

// waitUntilIdle waits until the manager runs no service of a job.
func waitUntilIdle(t *testing.T, manager *testhost.Systemd) {
	t.Helper()
	testhost.Eventually(t, "no job runs", func() bool {
		return manager.Systemctl(t, "list-units", "--no-legend", "--state=active,activating,deactivating", "keeptime:*.service") == ""
	})
}

const waitsForGo = `'echo >>~/starts; until [ -e ~/go ]; do sleep 0.05; done; echo >~/finished'`

// All that needs a real slot shares this test, since it waits for the next full minute.
func TestASystemdTimerFires(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	u, manager := newSystemdUser(t)
	record, want := recorder(u, "every: 1m")
	jobs := record + "  slow: {every: 1m, command: " + waitsForGo + "}\n"
	const moved = "  moved: {cron: '%s', command: 'echo >~/moved'}\n"
	u.declareOnSystemd(jobs + fmt.Sprintf(moved, "0 0 29 2 *"))
	u.run("reconcile", "apply")
	manager.Systemctl(t, "start", "keeptime:main:slow.service")

	testhost.Eventually(t, "the timer has run the job", func() bool { return u.read("arguments") != "" })
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}
	u.declareOnSystemd(jobs + fmt.Sprintf(moved, strconv.Itoa(time.Now().UTC().Minute())+" * * * *"))
	u.run("reconcile", "apply")

	testhost.Eventually(t, "the slow job has skipped a slot", func() bool { return strings.Contains(u.run("reconcile", "logs", "slow"), "skipped") })
	u.write("go", "")
	waitUntilIdle(t, manager)
	contains(t, u.run("reconcile", "logs", "record"), "recorded")
	if u.read("starts") != "\n" || u.read("moved") != "" {
		t.Errorf("the slow job started %d times, and the job moved to a time just past %d", len(u.read("starts")), len(u.read("moved")))
	}
}

func TestSystemdStartsJobsAtBootAndNotAtApply(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	missed := time.Now().UTC().Add(-2 * time.Hour)
	jobs := fmt.Sprintf(`  late: {cron: '0 %d * * *', catch_up: 6h, command: 'echo >>~/late'}
  off: {cron: '@reboot', enabled: false, command: 'echo >~/off'}
  daemon: {cron: '@reboot', background: keep, command: '(until [ -e ~/ping ]; do sleep 0.05; done; echo >~/pong) >/dev/null 2>&1 &'}
  boot: {cron: '@reboot', command: %s`, missed.Hour(), waitsForGo)
	u.declareOnSystemd(jobs + "}\n")
	u.run("/usr/bin/env", "KEEPTIME_NOW="+missed.Add(-2*time.Hour).Format(time.RFC3339), "reconcile", "apply")
	u.declareOnSystemd(jobs + ", timeout: 1h}\n")
	u.run("reconcile", "apply")
	waitUntilIdle(t, manager)
	if u.read("starts")+u.read("late") != "" {
		t.Fatal("an apply started a job")
	}

	manager.Stop()
	contains(t, u.exits(1, "reconcile", "check"), "cannot reach")
	manager.Start(t)
	testhost.Eventually(t, "the jobs have started", func() bool { return u.read("starts") != "" && u.read("late") != "" })
	u.run("reconcile", "check")

	// Neither an update nor a removal ends a run.
	u.declareOnSystemd(jobs + ", timeout: 2h}\n")
	u.run("reconcile", "apply")
	testhost.Eventually(t, "the daemon's job has ended", func() bool {
		return manager.Systemctl(t, "show", "--value", "-p", "ActiveState", "keeptime:main:daemon.service") == "inactive"
	})
	contains(t, u.run("reconcile", "logs", "daemon"), "  ok")
	u.run("reconcile", "remove", "--yes")
	u.write("go", "")
	waitUntilIdle(t, manager)
	if u.read("starts") != "\n" || u.read("finished") == "" || u.read("late") != "\n" || u.read("off") != "" {
		t.Errorf("starts %q, finished %q, late %q, off %q", u.read("starts"), u.read("finished"), u.read("late"), u.read("off"))
	}
	u.write("ping", "")
	testhost.Eventually(t, "the daemon answers", func() bool { return u.read("pong") != "" })
}

func TestEveryCommandWorksOnSystemd(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	const timer, rest = "keeptime:main:job.timer", "crontab: {file: ~/crontab}\njobs: {job: {cron: '0 0 29 2 *', command: 'echo hello'}}\n"
	moveTo := func(host string) {
		t.Helper()
		u.write(".keeptime/keeptime.yaml", "host: "+host+"\n"+rest)
		u.run("reconcile", "apply")
		u.run("reconcile", "check")
		onCron := strings.Contains(u.read("crontab"), ":job ")
		onSystemd := manager.Systemctl(t, "list-units", "--no-legend", timer) != ""
		if onCron != (host == "crontab") || onSystemd != (host == "systemd") {
			t.Fatalf("with host: %s, on crontab %t, on systemd %t", host, onCron, onSystemd)
		}
	}
	moveTo("crontab")
	moveTo("systemd")
	u.run("reconcile", "run", "job")
	contains(t, u.run("reconcile", "logs", "job"), "hello")
	u.run("reconcile", "pause", "job")
	contains(t, u.run("reconcile", "status"), "paused")
	u.run("reconcile", "resume", "job")

	manager.Systemctl(t, "stop", timer)
	contains(t, u.run("reconcile", "plan"), "stopped")
	if o := finish(u.command("reconcile", "check")); o.exit == 0 {
		t.Errorf("with a stopped timer, check says %s", o.stdout)
	}
	moveTo("systemd")

	const dropIn = ".config/systemd/user/keeptime:main:job.service.d/override.conf"
	u.write(dropIn, "[Service]\nExecStart=\nExecStart=/bin/true\n")
	manager.Systemctl(t, "daemon-reload")
	contains(t, u.exits(2, "reconcile", "check"), "1 to update", "sets ExecStart=")
	contains(t, u.exits(1, "reconcile", "apply"), "job is blocked", "sets ExecStart=")
	contains(t, u.run("reconcile", "status"), "0 of 1 job")
	must(t, os.Remove(u.path(dropIn)))
	moveTo("systemd")
	moveTo("crontab")
	if left := u.run("/bin/sh", "-c", `find "$0" ! -type d; echo end`, manager.Units); left != "end\n" {
		t.Errorf("the move left %s", left)
	}
}

func TestAServiceThatSystemdCannotStartIsAFailure(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	u, manager := newSystemdUser(t)
	const units = ".config/systemd/user/"
	dropIns := map[string]string{
		"user": "[Service]\nUser=nobody-of-that-name", "folder": "[Service]\nWorkingDirectory=/nope", "variables": "[Service]\nEnvironmentFile=/nope",
		"needs": "[Unit]\nRequires=broken.service\nAfter=broken.service",
	}
	jobs := "  beat: {run: heartbeat, cron: '0 0 29 2 *'}\n  fine: {every: 1m, command: 'echo >~/fine'}\n"
	for name := range dropIns {
		jobs += "  " + name + ": {every: 1m, command: 'true'}\n"
	}
	u.declareOnSystemd(jobs)
	u.run("reconcile", "apply")

	link := u.path(units + "keeptime:main:beat.service.requires/gone.service")
	must(t, errors.Join(os.Mkdir(filepath.Dir(link), 0o755), os.Symlink("/nope/gone.service", link)))
	manager.Systemctl(t, "daemon-reload")
	contains(t, u.exits(2, "reconcile", "check"), "1 to update", "require gone.service")
	must(t, os.Remove(link))

	u.write(units+"broken.service", "[Service]\nType=oneshot\nExecStart=/bin/false\n")
	u.write(units+"timer.d/same.conf", "[Timer]\nAccuracySec=1s\n")
	for name, content := range dropIns {
		u.write(units+"keeptime:main:"+name+".service.d/x.conf", content)
	}
	manager.Systemctl(t, "daemon-reload")
	var status string
	testhost.Eventually(t, "the timers have fired", func() bool {
		status = finish(u.command("reconcile", "status")).stdout
		return u.read("fine") != "" && !slices.ContainsFunc(slices.Collect(maps.Keys(dropIns)), func(name string) bool {
			return !strings.Contains(status, name+" failed")
		})
	})
	if strings.Contains(status, "fine failed") {
		t.Errorf("the status is %s", status)
	}
	contains(t, u.exits(2, "reconcile", "check"), "4 to update", "systemd could not start it")
	contains(t, finish(u.command("heartbeat")).stdout, "HEARTBEAT_DEGRADED", "systemd could not start it")

	for name := range dropIns {
		must(t, os.Remove(u.path(units+"keeptime:main:"+name+".service.d/x.conf")))
	}
	must(t, os.Remove(u.path(units+"timer.d/same.conf")))
	manager.Systemctl(t, "daemon-reload")
	u.run("reconcile", "check")
	manager.Systemctl(t, "start", "keeptime:main:user.service", "keeptime:main:folder.service", "keeptime:main:needs.service")
	if status := finish(u.command("reconcile", "status", "user", "folder", "needs")).stdout; strings.Contains(status, "could not start") {
		t.Errorf("after a good start, the status is %s", status)
	}
}

func TestOnSystemdOneJobSendsTheAlertsThatWait(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	const job, courier = "keeptime:main:job", "keeptime:main:_deliver"
	declare := func(alert string) (hasCourier bool) {
		u.write(".keeptime/keeptime.yaml", `host: systemd
channels: {team: {type: command, command: [/bin/sh, -c, 'test -e ~/up && cat >>~/sent']}}
jobs: {job: {cron: '0 0 29 2 *', timezone: UTC, command: 'exit 3', alert: `+alert+"}}\n")
		u.run("reconcile", "apply")
		contains(t, manager.Systemctl(t, "cat", job+".timer"), "OnCalendar=*-*-* 00:00:00 UTC")
		return manager.Systemctl(t, "list-units", "--no-legend", courier+".timer") != ""
	}
	if declare("owner") {
		t.Error("there is a courier, though the owner has no channel")
	}
	if !declare("{channel: team, to: ops}") {
		t.Fatal("there is no courier")
	}
	contains(t, manager.Systemctl(t, "show", "-p", "Restart", job+".service"), "on-abnormal")
	u.exits(1, "reconcile", "run", "job")
	u.write("up", "")
	u.run("/usr/bin/env", "KEEPTIME_NOW="+time.Now().Add(15*time.Minute).Format(time.RFC3339), "reconcile", "deliver")
	contains(t, u.read("sent"), "exit 3")
	u.run("reconcile", "run", "_deliver")
}

func TestInitChoosesSystemdOnlyWithoutCron(t *testing.T) {
	t.Parallel()
	u, manager := newSystemdUser(t)
	u.write("cron/crontab", "#!/bin/sh\nexit 9\n")
	expect := func(host, path string) {
		t.Helper()
		must(t, os.RemoveAll(u.path(".keeptime")))
		u.run("/usr/bin/env", "PATH="+bin+":"+path, "reconcile", "init")
		contains(t, u.read(".keeptime/keeptime.yaml"), "host: "+host+" ")
	}
	expect("systemd", manager.Bin)
	expect("crontab", manager.Bin+":"+u.path("cron"))
	manager.Stop()
	expect("crontab", manager.Bin)
}
