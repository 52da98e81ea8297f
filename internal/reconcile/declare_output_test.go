package reconcile_test

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestAJobForTheOwnerIsBlockedWhileTheirAddressIsInDoubt(t *testing.T) {
	const lost, broken = `{"version": 1}`, "{"
	for name, c := range map[string]struct {
		host          adapters.Host
		profile, says string
	}{
		"a lost profile on a gateway":     {&reconciletest.Gateway{}, lost, "whose profile is lost"},
		"another host stores no address":  {&hosttest.Memory{}, lost, ""},
		"a broken profile on a gateway":   {&reconciletest.Gateway{}, broken, "needs mending"},
		"a broken profile on other hosts": {&hosttest.Memory{}, broken, "needs mending"},
	} {
		r := open(t, c.host, "channels: {chat: {type: command, command: [/bin/cat]}}\njobs: {a: {command: [/bin/a], cron: 0 9 * * *, deliver: owner}}")
		reconciletest.SetProfile(t, r, reconciletest.Profile)
		if _, err := r.Apply(t.Context(), reconcile.Scope{}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		reconciletest.SetProfile(t, r, c.profile)
		plan, err := r.Plan(t.Context(), reconcile.Scope{Names: []string{"a"}})
		if err != nil {
			t.Fatal(err)
		}
		if err := plan.Err(); (err == nil) != (c.says == "") || err != nil && (!strings.Contains(err.Error(), c.says) || plan.Pending() > 0) {
			t.Errorf("%s: the changes are %+v, and the error is %v", name, plan.Changes, err)
		}
	}
}

func TestAGatewayIsNotGivenAChannelOfOurOwn(t *testing.T) {
	for channel, want := range map[string]struct{ gateway, relayed string }{"chat": {"chat", ""}, "own": {"", "own"}} {
		r := open(t, &reconciletest.Gateway{}, ownChannel+"jobs: {a: {command: [/bin/a], every: 1h, deliver: {channel: "+channel+", to: 1}}}")
		job, err := r.HostForm()(r.Config.Jobs[0])
		if err != nil || job.Delivery.Channel != want.gateway || job.Env[workspace.EnvRelay] != want.relayed {
			t.Errorf("%s: got %+v, %v", channel, job, err)
		}
	}
}

func TestARunnerIsToldWhereTheOwnerIs(t *testing.T) {
	r := open(t, &reconciletest.Gateway{}, "jobs: {a: {run: pulse-poll, every: 1h, deliver: owner}}")
	reconciletest.SetProfile(t, r, reconciletest.Profile)
	reconciletest.AddProgram(t, r, workspace.Pulse)
	want := state.Route{Delivery: adapters.Delivery{Channel: "chat", To: "1"}}.Fingerprint()
	if job, err := r.HostForm()(r.Config.Jobs[0]); err != nil || job.Env[workspace.EnvRoute] != want {
		t.Errorf("got %v, %v", job.Env, err)
	}
}
