package heartbeat

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/workspace"
)

func TestWhoReportsAFailedJob(t *testing.T) {
	for name, c := range map[string]struct {
		alert, job       string
		dryRun           bool
		forAlert, queued int
	}{
		"the heartbeat, if the job can reach nobody": {"owner", "heartbeat", false, 1, 0},
		"nobody, if the job says none":               {"none", "heartbeat", false, 0, 0},
		"the job's own alert":                        {"{channel: slack, to: ops}", "heartbeat", false, 0, 1},
		"which a run by hand does not raise":         {"{channel: slack, to: ops}", "", false, 0, 0},
		"nor a dry run":                              {"{channel: slack, to: ops}", "heartbeat", true, 0, 0},
	} {
		r := reconciletest.Applied(t, failingHost{&reconciletest.Gateway{}}, "jobs: {sync: {every: 1h, command: 'true', alert: "+c.alert+"}}")
		t.Setenv(workspace.EnvJob, c.job)
		h := Heartbeat{Dir: r.Config.Dir, Now: noon, DryRun: c.dryRun, Reconciler: r, Unattended: func() []string { return []string{"pulse"} }}
		snapshot := judge(h.gather(t.Context()), noon)
		forAlert := slices.DeleteFunc(snapshot.ForAlert, func(p health.Problem) bool { return !strings.HasPrefix(p.ID, "scheduler/failing/sync") })
		queued, _ := delivery.Waiting(h.Dir)
		problems := strings.Join(snapshot.Problems(), "\n")
		if len(forAlert) != c.forAlert || len(queued) != c.queued || !strings.Contains(problems, "sync failed") || !strings.Contains(problems, "runners: pulse") {
			t.Errorf("%s: got %+v, %d queued, and\n%s", name, forAlert, len(queued), problems)
		}
	}
}

// failingHost says that the last run of the job sync has failed.
type failingHost struct{ *reconciletest.Gateway }

func (failingHost) Runs(_ context.Context, job adapters.Installed, _ adapters.Want) (state adapters.State, _ []adapters.Run, _ error) {
	if job.Name() == "sync" {
		state = adapters.State{Last: &adapters.Run{Started: noon, Outcome: adapters.Failed, ExitCode: 1}, Failures: 1}
	}
	return state, nil, nil
}

func TestOnlyARealHeartbeatKeepsWhatAGatewayMayForget(t *testing.T) {
	for _, dryRun := range []bool{false, true} {
		gateway := &reconciletest.Gateway{}
		r := reconciletest.Applied(t, gateway, "timezone: UTC\njobs: {once: {at: '2027-01-04 13:00', command: 'true', deliver: {channel: slack, to: ops}}}")
		gateway.Reports = map[string][]adapters.Report{"once": {{Run: adapters.Run{Started: noon.Add(time.Hour), Outcome: adapters.OK}, Message: "undelivered"}}}
		notes := r.Config.Dir.State("single-runs.json")
		before, _ := os.ReadFile(notes)
		h := heartbeatOf(r)
		h.DryRun = dryRun
		h.gather(t.Context())
		after, _ := os.ReadFile(notes)
		queued, _ := delivery.Waiting(h.Dir)
		if (len(queued) == 0) != dryRun || bytes.Equal(before, after) != dryRun {
			t.Errorf("dry run %t: queued %+v, and noted %s", dryRun, queued, after)
		}
	}
}

// heartbeatOf returns a heartbeat at noon, in a workspace where no work is unattended.
func heartbeatOf(r *reconcile.Reconciler) Heartbeat {
	return Heartbeat{Dir: r.Config.Dir, Now: noon, Reconciler: r, Unattended: func() []string { return nil }}
}

// talkativeAgent has an agent whose own heartbeat sends messages.
type talkativeAgent struct{ *reconciletest.Gateway }

func (talkativeAgent) CheckHeartbeat(context.Context, string) (wrong, command string, err error) {
	return "its target is last", "set it to none", nil
}

func TestTheAgentsHeartbeatIsCheckedUnlessThatIsTurnedOff(t *testing.T) {
	h := heartbeatOf(reconciletest.Applied(t, talkativeAgent{&reconciletest.Gateway{}}, "jobs: {}"))
	for _, verify := range []bool{true, false} {
		h.Settings.VerifyAgent = verify
		if problems := judge(h.gather(t.Context()), noon).Problems(); slices.Contains(problems, "agent_heartbeat: its target is last") != verify {
			t.Errorf("verify_agent is %t: got %q", verify, problems)
		}
	}
}

func TestDamagedFilesAreFound(t *testing.T) {
	for file, check := range map[string]string{"requests.json": "notices: ", "managed-scheduling.json": "contract: "} {
		h := Heartbeat{Dir: workspace.Dir(t.TempDir()), Now: noon, LoadErr: errDisk}
		if err := safefile.Write(h.Dir.State(file), []byte("{{")); err != nil {
			t.Fatal(err)
		}
		if line := Line(Render(h.Beat(t.Context()))).Text; !strings.Contains(line, check) {
			t.Errorf("%s: got %q", file, line)
		}
	}
}
