package reconcile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/workspace"
)

func TestCheckingFromAClone(t *testing.T) {
	const source = "jobs: {a: {command: [bin/a], dir: data, every: 1h}, b: {prompt: Hi, every: 1h, only_on: '*'}}"
	for name, c := range map[string]struct {
		source  string
		isMoved bool
		isClone bool
		pending int
	}{
		"the same file":             {source, false, true, 0},
		"an edit":                   {strings.Replace(source, "data", "other", 1), false, true, 1},
		"a job for that machine":    {strings.Replace(source, "'*'", "elsewhere", 1), false, true, 0},
		"a job for another machine": {strings.Replace(source, "{a:", "{c: {prompt: Hi, every: 1h, only_on: elsewhere}, a:", 1), false, true, 0},
		"a job that was taken out":  {"jobs: {}", false, true, 2},
		"a workspace that is moved": {source, true, false, 2},
	} {
		gateway := &reconciletest.Gateway{}
		original := reconciletest.Applied(t, gateway, source)
		if c.isMoved {
			_ = os.Remove(original.Config.Dir.ConfigFile())
		}
		clone := reconciletest.Open(t, gateway, c.source)
		clone.Config.Path = original.Config.Path
		plan, err := clone.Plan(t.Context(), reconcile.Scope{MayBeClone: true})
		if err != nil || plan.Err() != nil || (plan.Origin != "") != c.isClone || plan.Pending() != c.pending {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}

func TestACloneDoesNotCompareWhatOnlyTheOriginalKnows(t *testing.T) {
	const source = "defaults: {cron: 0 9 * * *, deliver: owner}\njobs: {a: {command: [/bin/a]}, b: {run: heartbeat}}"
	gateway := &reconciletest.Gateway{}
	original := open(t, gateway, source)
	reconciletest.SetProfile(t, original, reconciletest.Profile)
	reconciletest.AddProgram(t, original, workspace.Heartbeat)
	applied, err := original.Apply(t.Context(), reconcile.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	runner, _ := adapters.Find(applied.Installed, "keeptime:main:b")
	runner.Command = []string{"/opt/keeptime/heartbeat"}
	gateway.Put(runner)

	clone := open(t, gateway, source)
	clone.Config.Path = original.Config.Path
	if plan, err := clone.Plan(t.Context(), reconcile.Scope{MayBeClone: true}); err != nil || plan.Err() != nil || plan.Pending() > 0 {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestTheHomeFolderOfAClonesOriginal(t *testing.T) {
	for _, c := range []struct{ workspace, given, want string }{
		{"/home/ada/agent", "", "/home/ada"},
		{"/srv/ada/.keeptime", "", "/srv/ada"},
		{"/srv/ada/.keeptime", "/var/ada", "/var/ada"},
	} {
		gateway := &remote{}
		gateway.Put(adapters.Installed{Job: adapters.Job{Key: "keeptime:main:a", Workspace: c.workspace}})
		clone := open(t, gateway, "jobs: {a: {command: [~/bin/a], dir: ~/data, every: 1h}}")
		plan, err := clone.Plan(t.Context(), reconcile.Scope{MayBeClone: true, OriginHome: c.given})
		if err != nil || len(plan.Desired) != 1 || filepath.ToSlash(plan.Desired[0].Dir) != c.want+"/data" ||
			filepath.ToSlash(plan.Desired[0].Command[0]) != c.want+"/bin/a" {
			t.Errorf("%+v: got %+v, %v", c, plan, err)
		}
	}
}

func TestACloneComparesWhatItsFileSpellsOut(t *testing.T) {
	const source = "jobs: {a: {command: [/bin/a], every: 1h, KEYS}}"
	for _, c := range []struct {
		installed, declared string
		pending             int
	}{
		{"background: stop", "alert: owner", 0}, // the default depends on where the gateway is
		{"background: stop", "background: keep", 1},
		{"deliver: {channel: chat, to: 1}", "deliver: {channel: chat, to: 2}", 1},
	} {
		gateway := &reconciletest.Gateway{}
		original := reconciletest.Applied(t, gateway, "defaults: {alert: owner}\n"+strings.Replace(source, "KEYS", c.installed, 1))
		clone := open(t, gateway, "defaults: {alert: owner}\n"+strings.Replace(source, "KEYS", c.declared, 1))
		clone.Config.Path = original.Config.Path
		plan, err := clone.Plan(t.Context(), reconcile.Scope{MayBeClone: true})
		if err != nil || plan.Pending() != c.pending || len(plan.Warnings) > 0 { // it cannot know the owner's channel
			t.Errorf("%+v: got %+v, %v", c, plan, err)
		}
	}
}

// remote is a gateway on another machine.
type remote struct{ reconciletest.Gateway }

func (*remote) Info() adapters.Info { return adapters.Info{MayBeElsewhere: true} }
