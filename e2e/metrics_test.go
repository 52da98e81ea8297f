package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	promtool, err := exec.LookPath("promtool")
	if err != nil {
		testhost.Missing(t, "promtool", "install Prometheus")
	}
	accepted := func(page string, wanted ...string) {
		t.Helper()
		contains(t, page, wanted...)
		check := exec.Command(promtool, "check", "metrics")
		check.Stdin = strings.NewReader(page)
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("promtool: %v: %s\n%s", err, out, page)
		}
	}
	const dir = `a "quoted" \ folder`
	u := newUser(t)
	u.write(dir+"/keeptime.yaml", "host: crontab\ncrontab: {file: ~/crontab}\njobs: {job: {every: 1h, command: 'true'}}\n")
	accepted(u.run("reconcile", "metrics", "-w", dir), `name="job"} 1`)

	u.run("reconcile", "apply", "-w", dir)
	u.run("reconcile", "run", "job", "-w", dir)
	u.run("reconcile", "metrics", "-w", dir, "--out", "keeptime.prom")
	accepted(u.read("keeptime.prom"), "keeptime_job_last_duration_seconds{")

	u.write(dir+"/keeptime.yaml", "jobs: [")
	accepted(u.exits(1, "reconcile", "metrics", "-w", dir), `folder"} 0`, "# error: ")
}
