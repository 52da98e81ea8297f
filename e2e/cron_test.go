package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"keeptime/adapters/hosttest"
	"keeptime/internal/testhost"
)

// recorder declares a job that writes its arguments to the file "arguments", and returns what should be there.
func recorder(u *user, schedule string) (job, want string) {
	u.write("record", `#!/bin/sh
printf '%s\0' "$@" "$MODE" >"$0.tmp" && mv "$0.tmp" "${0%/*}/arguments"; echo recorded`)
	argv, _ := json.Marshal(append([]string{u.path("record")}, hosttest.AwkwardArguments...))
	return fmt.Sprintf("  record: {%s, env: {MODE: '50%% \\ on'}, command: %s}\n", schedule, argv),
		strings.Join(hosttest.AwkwardArguments, "\x00") + "\x0050% \\ on\x00"
}

func TestTheCronDaemonPassesArgumentsExactly(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	theirs := "MAILTO=\"\"\nHOME=" + u.home + "\nSHELL=/bin/bash\nPATH=/nowhere\n# theirs\nSHELL=/bin/false\n"
	cron.Install(t, theirs)
	job, want := recorder(u, "every: 1m")
	u.write(".keeptime/keeptime.yaml", "jobs:\n"+job)
	u.run("reconcile", "apply")
	cron.Start(t)
	testhost.Eventually(t, "cron has run the job", func() bool { return strings.Contains(u.run("reconcile", "logs", "record"), "recorded") })
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}
	u.run("reconcile", "remove", "--yes")
	if got := cron.Content(t); got != theirs {
		t.Errorf("remove left %q", got)
	}
}

func TestParallelAppliesLoseNoJob(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	var users []*user
	for range 8 {
		users = append(users, newUser(t, "PATH="+cron.Bin+":"+safePath(), "TMPDIR="+t.TempDir()))
	}
	for round := range 20 {
		var applies sync.WaitGroup
		for i, u := range users {
			u.write(".keeptime/keeptime.yaml", fmt.Sprintf("agent: a%d\njobs: {round%d: {every: 1h, command: 'true'}}\n", i, round))
			for range 1 + i/7 { // the last workspace also races itself
				applies.Go(func() {
					if o := finish(u.command("reconcile", "apply")); o.exit != 0 {
						t.Errorf("round %d: %s", round, o.stdout)
					}
				})
			}
		}
		applies.Wait()
		if got := cron.Content(t); strings.Count(got, fmt.Sprintf(":round%d ", round)) != 8 || strings.Count(got, "\n") != 8 {
			t.Fatalf("round %d left:\n%s", round, got)
		}
	}
	backups, _ := os.ReadDir(users[0].path(".keeptime/agent-state/crontab-backups"))
	if len(backups) != 10 {
		t.Errorf("%d backups are kept, want 10", len(backups))
	}
}

func TestARunningJobIsNotStartedAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\njobs: {slow: {every: 1m, command: 'echo >>~/starts; until [ -e ~/go ]; do sleep 0.05; done'}}\n")
	u.run("reconcile", "apply")
	first := u.tick("slow", "2030-01-01T09:00:00Z")
	must(t, first.Start())
	testhost.Eventually(t, "the job has started", func() bool { return u.read("starts") != "" })
	contains(t, finish(u.tick("slow", "2030-01-01T09:00:00Z")).stdout, "not due")
	if o := finish(u.tick("slow", "2030-01-01T09:01:00Z")); o.breach(1) != "" || !strings.Contains(o.stdout, "skipped") || !strings.Contains(o.stderr, "still running") {
		t.Errorf("the overlapping tick gave %+v", o)
	}
	contains(t, u.run("reconcile", "status"), "running")

	must(t, first.Process.Kill())
	_ = first.Wait()
	contains(t, u.run("reconcile", "status"), "interrupted")
	u.write("go", "")
	contains(t, finish(u.tick("slow", "2030-01-01T09:02:00Z")).stdout, "ran in")
	if got := u.read("starts"); got != "\n\n" {
		t.Errorf("the job started %d times, want 2", len(got))
	}
}

func TestBusyBoxCronPassesArgumentsExactly(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	u := newUser(t)
	job, want := recorder(u, "every: 1m")
	u.write(".keeptime/keeptime.yaml", "crontab: {file: ~/spool/root}\njobs:\n"+job)
	u.run("reconcile", "apply")
	portable := u.read("spool/root")
	testhost.StartBusyBoxCron(t, u.path("spool"))
	testhost.Eventually(t, "BusyBox has run the job", func() bool { return strings.Contains(u.run("reconcile", "logs", "record"), "recorded") })
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}

	u.write("spool/root", strings.NewReplacer("{0x23}", "#", "{0x20}", " ").Replace(portable))
	contains(t, u.run("reconcile", "apply"), "cut at # by BusyBox")
	if got := u.read("spool/root"); got != portable {
		t.Errorf("the line of an earlier release became %q", got)
	}
}

func TestAMissingCronDaemonIsNamed(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	u.write(".keeptime/keeptime.yaml", "jobs: {job: {every: 1h, command: 'true'}}\n")
	u.run("reconcile", "apply")
	const warning = "no cron daemon is running"
	for _, command := range []string{"plan", "status"} { // among processes of its own, it sees no other test's daemon
		contains(t, u.run("/usr/bin/unshare", "--pid", "--fork", "--mount-proc", "reconcile", command), warning)
	}
	cron.Start(t)
	if got := u.run("reconcile", "status"); strings.Contains(got, warning) {
		t.Errorf("with a daemon, status says %s", got)
	}
}
