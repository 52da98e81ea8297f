//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func openClaw(t *testing.T) {
	gateway := testhost.StartGateway(t)
	d := newSandbox(t, gateway.Env...)
	d.env = append(d.env, "PATH="+gateway.Bin+":"+strings.TrimSpace(d.sh("echo $PATH")))
	d.write("token", gateway.Token)
	d.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nopenclaw: {url: %q, token_file: ~/token}\njobs:\n%s", gateway.URL, lines(20, jobLine)))
	d.write("add.sh", lines(20, `openclaw cron add --name peer%[1]d --cron "30 2 * * *" --command-argv '["/bin/true"]' --no-deliver --json`))
	d.sh("reconcile plan") // the first contact makes the workspace's key
	apply := d.time(1, "", "reconcile apply")
	applied := time.Now()
	t.Run("check", func(t *testing.T) {
		d := d.in(t)
		faster("`check` on OpenClaw, direct, against `openclaw cron list --all --json`", d.time(50, "", "reconcile check"), d.time(3, "", "openclaw cron list --all --json"), 25)
	})
	t.Run("slow-add", func(t *testing.T) {
		// The gateway takes 30 writes of a kind in a minute, so the peer waits for a fresh one.
		time.Sleep(61*time.Second - time.Since(applied))
		faster("`apply`, 20 new jobs on OpenClaw, direct, against 20 `openclaw cron add`", apply, d.in(t).time(1, "", "sh -e add.sh"), 20)
	})
}
