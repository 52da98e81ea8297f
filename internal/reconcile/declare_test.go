package reconcile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/errs"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// open is reconciletest.Open with a home folder of its own, and with the channels that the source declares.
func open(t *testing.T, host adapters.Host, source string) *reconcile.Reconciler {
	t.Setenv("HOME", t.TempDir())
	r := reconciletest.Open(t, host, source)
	reconciletest.ReadChannels(t, r)
	return r
}

// rarelyWaking is a host that starts a job only at its slots.
type rarelyWaking struct{ hosttest.Memory }

func (*rarelyWaking) Info() adapters.Info { return adapters.Info{WakesRarely: true} }

// inContainers opens a workspace on such a host, which runs its jobs in containers.
func inContainers(t *testing.T, source string) *reconcile.Reconciler {
	r := open(t, nil, source)
	r.Hosts.Find = func(string) (adapters.Kind, error) {
		return adapters.Kind{Containers: true, Open: func(adapters.Setup) (adapters.Host, error) { return &rarelyWaking{}, nil }}, nil
	}
	return r
}

const ownChannel = "channels: {own: {type: command, command: [/bin/cat]}}\n"

func TestWhereOutputAndAlertsGo(t *testing.T) {
	chat := state.Route{Delivery: adapters.Delivery{Channel: "chat", To: "1"}, Zone: "UTC", Quiet: "22:00-07:00"}
	for name, c := range map[string]struct {
		host       adapters.Host
		route      *state.Route
		keys       string
		jobs, says string // each job as NAME>ADDRESS
	}{
		"a gateway stores the owner's address": {&reconciletest.Gateway{}, &chat, "cron: 0 9 * * *, deliver: owner, alert: none", "a>1", ""},
		"it cannot keep the quiet window":      {&reconciletest.Gateway{}, &chat, "cron: 0 3 * * *, deliver: owner, alert: none", "a>1", "inside the quiet window"},
		"its alerts need the deliver job":      {&reconciletest.Gateway{}, &chat, "cron: 0 9 * * *", "a> _deliver>", ""},
		"an owner with no channel":             {&reconciletest.Gateway{}, nil, "cron: 0 9 * * *, deliver: owner", "a>", "has not confirmed a channel"},
		"another host needs a sender":          {&hosttest.Memory{}, &chat, "cron: 0 9 * * *, deliver: owner", "", "needs a sender"},
		"for an alert too":                     {&hosttest.Memory{}, nil, "cron: 0 9 * * *, alert: {channel: chat}", "", "needs a sender"},
		"a key for containers":                 {&hosttest.Memory{}, nil, "cron: 0 9 * * *, image: app", "", "runs no containers"},
	} {
		r := reconciletest.Open(t, c.host, "jobs: {a: {command: [/bin/true], "+c.keys+"}}")
		if c.route != nil {
			if err := owner.SetAlertRoute(r.Config.Dir, *c.route); err != nil {
				t.Fatal(err)
			}
		}
		plan, err := r.Plan(t.Context(), reconcile.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		var jobs []string
		for _, job := range plan.Desired {
			jobs = append(jobs, job.Name()+">"+job.Delivery.To)
		}
		said := strings.Join(slices.Concat(plan.Advice, plan.Warnings, errs.Messages(plan.Err())), "\n")
		if strings.Join(jobs, " ") != c.jobs || !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%s: the jobs are %q, and the plan says %q", name, jobs, said)
		}
	}
}

func TestNothingIsRemovedWithoutAUsableProfile(t *testing.T) {
	for name, spoil := range map[string]func(r *reconcile.Reconciler, host *hosttest.Memory){
		"it is broken": func(r *reconcile.Reconciler, _ *hosttest.Memory) {
			_ = os.WriteFile(r.Config.Dir.State("managed-scheduling.json"), []byte("{"), 0o600)
		},
		"the host shows that it is lost": func(r *reconcile.Reconciler, host *hosttest.Memory) {
			host.Put(adapters.Installed{Job: adapters.Job{Key: r.ReminderKey()}})
		},
	} {
		host := &hosttest.Memory{}
		r := reconciletest.Applied(t, host, "jobs: {a: {command: [/bin/true], every: 1h}}")
		spoil(r, host)
		r.Config.Jobs = nil
		if plan, err := r.Plan(t.Context(), reconcile.Scope{}); err != nil || plan.Pending() > 0 || plan.Err() == nil {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}

func TestJitterGivesASteadyDelayWithinItsBound(t *testing.T) {
	for jitter, unit := range map[string]time.Duration{"10m": time.Minute, "90s": time.Second} {
		r := reconciletest.Open(t, &hosttest.Memory{}, "jobs: {a: {command: [/bin/true], every: 1h, jitter: "+jitter+"}}")
		offsets, job := map[time.Duration]bool{}, r.Config.Jobs[0]
		for n := range 200 {
			job.Key = fmt.Sprint("k:a:", n)
			first, _ := r.HostForm()(job)
			again, _ := r.HostForm()(job)
			if first.Offset != again.Offset || first.Offset < 0 || first.Offset > job.Jitter || first.Offset%unit != 0 {
				t.Fatalf("%s is delayed by %s, and then by %s", job.Key, first.Offset, again.Offset)
			}
			offsets[first.Offset] = true
		}
		if len(offsets) < 8 {
			t.Errorf("the delays within %s are hardly spread: %v", jitter, offsets)
		}
	}
}

func TestOnlyOutputToAWholeChatCanStandForAnAlert(t *testing.T) {
	for keys, want := range map[string]bool{
		"deliver: {channel: chat, to: 1}":                true,
		"deliver: {channel: chat, to: 1}, alert: none":   false,
		"deliver: {channel: chat, to: 1, thread: 7}":     false,
		"deliver: {channel: chat, to: 1}, inherit: true": false,
	} {
		r := reconciletest.Open(t, &reconciletest.Gateway{}, "jobs: {a: {command: [/bin/true], every: 1h, retries: 1, "+keys+"}}")
		job, _ := r.HostForm()(r.Config.Jobs[0])
		if got := job.Env[workspace.EnvDeliversTo] != ""; got != want {
			t.Errorf("%s: got %t", keys, got)
		}
	}
}

func TestAHostThatCannotBeOpenedHoldsNoJob(t *testing.T) {
	r := open(t, nil, "jobs: {a: {command: [/bin/true], every: 1h}}")
	unknown := hosts.UnknownError{Name: "future"}
	r.Hosts.Find = func(string) (adapters.Kind, error) { return adapters.Kind{}, unknown }
	if _, err := r.HostForm()(r.Config.Jobs[0]); !errors.Is(err, unknown) {
		t.Errorf("got %v", err)
	}
}

func TestAContainerGetsNoPathOfThisMachine(t *testing.T) {
	r := inContainers(t, "defaults: {image: app, every: 1h}\njobs: {a: {run: heartbeat}, b: {command: [b], env: {DATA: ~/data}}}")
	if job, err := r.HostForm()(r.Config.Jobs[0]); err != nil || !slices.Equal(job.Command, []string{"heartbeat"}) || job.Env["PATH"] != "" {
		t.Errorf("a runner is %+v, %v", job, err)
	}
	if _, err := r.HostForm()(r.Config.Jobs[1]); err == nil || !strings.Contains(err.Error(), "write the path out") {
		t.Errorf("a path in the home folder gave %v", err)
	}
}

func TestAFollowerThatWillNotRunChangesNothingElse(t *testing.T) {
	r := open(t, &reconciletest.Gateway{}, `defaults: {command: [x]}
jobs: {a: {every: 1h}, turn: {prompt: Hi, every: 1h}, blocked: {after: [a, turn]}, off: {every: 1h, enabled: false}, too: {after: off, enabled: false}}`)
	plan, err := r.Plan(t.Context(), reconcile.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	if first, _ := plan.Wanted("keeptime:main:a"); first.Followed || len(plan.Blockers) != 1 || len(plan.Advice) > 0 {
		t.Errorf("followed is %t, the blockers are %v, and the advice is %q", first.Followed, plan.Blockers, plan.Advice)
	}
}

func TestARunnerKeepsALinkOnlyIfThatHasItsProgramsName(t *testing.T) {
	for name, wantPending := range map[string]int{"heartbeat": 0, "other": 1} {
		host := &hosttest.Memory{}
		r := open(t, host, "jobs: {a: {run: heartbeat, every: 1h}}")
		reconciletest.AddProgram(t, r, workspace.Heartbeat)
		job, _ := r.HostForm()(r.Config.Jobs[0])
		link := filepath.Join(t.TempDir(), name)
		if err := os.Symlink(job.Command[0], link); err != nil {
			t.Fatal(err)
		}
		job.Command[0] = link
		host.Put(adapters.Installed{Job: job})
		if plan, err := r.Plan(t.Context(), reconcile.Scope{}); err != nil || plan.Pending() != wantPending {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}
