package e2e

import (
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// A gateway takes long to start, so its stories share one and run in turn.
func TestOnARealGateway(t *testing.T) {
	t.Parallel()
	gateway := testhost.StartGateway(t)
	t.Run("jobs move in from a crontab and run", func(t *testing.T) { movesAndRuns(t, gateway) })
}

func gatewayUser(t *testing.T, gateway *testhost.Gateway) *user {
	u := newUser(t, slices.DeleteFunc(slices.Clone(gateway.Env), func(v string) bool { return strings.HasPrefix(v, "HOME=") })...)
	return u
}

func movesAndRuns(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	job, want := recorder(u, "cron: '0 3 1 1 *', timezone: Asia/Kathmandu")
	config := "crontab: {file: ~/crontab}\nnamespace: moving\njobs:\n" + job
	u.write(".keeptime/keeptime.yaml", config)
	u.run("reconcile", "apply")

	u.write(".keeptime/keeptime.yaml", "host: openclaw\n"+config)
	contains(t, u.run("reconcile", "apply"), "+ create moving:main:record", "- remove moving:main:record (from the old host")
	if left := u.read("crontab"); left != "" {
		t.Errorf("the old host still holds %q", left)
	}
	contains(t, u.run("reconcile", "run", "record"), "recorded")
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}
	contains(t, u.run("reconcile", "status", "--json"), `"outcome":"ok"`, `"in_sync":true`)
	contains(t, u.run("reconcile", "remove", "--yes"), "1 removed")
}
