//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func openClaw(t *testing.T) {
	gateway := testhost.StartGateway(t)
	d := newSandbox(t, gateway.Env...)
	d.env = append(d.env, "PATH="+gateway.Bin+":"+strings.TrimSpace(d.sh("echo $PATH")))
	d.write("token", gateway.Token)
	d.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nopenclaw: {url: %q, token_file: ~/token}\n%s", gateway.URL, declaredJobs(20)))
	const peer = "openclaw cron list --all --json"
	d.sh("reconcile apply; " + peer) // the first call of the peer fills its compile cache
	ms := inTurns(7, func() []float64 { return []float64{d.time(30, "", "reconcile check"), d.time(1, "", peer)} })
	printFaster("`check` of 20 OpenClaw jobs", "`openclaw cron list`", ms[0], ms[1], 80)
}
