package control

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

const jobs = "jobs: {a: {command: [/bin/echo, hello], every: 1h}, b: {command: [b], every: 1h}, off: {command: [c], every: 1h, enabled: false}}"

// open makes a workspace that has a home folder of its own, and applies nothing.
func open(t *testing.T, host adapters.Host, source string) *reconcile.Reconciler {
	t.Setenv("HOME", t.TempDir())
	return reconciletest.Open(t, host, source)
}

// applied is open, with the jobs installed.
func applied(t *testing.T, host adapters.Host, source string) *reconcile.Reconciler {
	t.Setenv("HOME", t.TempDir())
	return reconciletest.Applied(t, host, source)
}

// waking is a host that only stores jobs, so that tick runs them and keeps their history.
func waking() adapters.Host { return struct{ adapters.Host }{&hosttest.Memory{}} }

func find(t *testing.T, r *reconcile.Reconciler, name string) Found {
	t.Helper()
	job, err := Find(t.Context(), r, name)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// enabled names the jobs that the host would run.
func enabled(t *testing.T, host adapters.Host) (names string) {
	listing, _ := host.List(t.Context(), "")
	for _, job := range listing.Jobs {
		if !job.Disabled {
			names = strings.TrimSpace(names + " " + job.Name())
		}
	}
	return names
}

func TestPausesOnAGateway(t *testing.T) {
	inAnHour := reconciletest.Noon.Add(time.Hour)
	type steps = []PauseRequest
	for name, c := range map[string]struct {
		steps           steps
		now, afterwards string // afterwards is once the deliver job has run, two hours later
	}{
		"one job":                  {steps{{Names: []string{"a"}}}, "b", "b"},
		"a dry run":                {steps{{Names: []string{"a"}, DryRun: true}}, "a b", "a b"},
		"until a time":             {steps{{Names: []string{"a"}, Until: inAnHour}}, "b _deliver", "a b _deliver"},
		"all, and then one again":  {steps{{}, {Names: []string{"a"}, Resume: true}}, "a", "a"},
		"all resumed":              {steps{{Names: []string{"a"}}, {}, {Resume: true}}, "a b", "a b"},
		"the later end counts":     {steps{{Names: []string{"a"}}, {Until: inAnHour}}, "_deliver", "b _deliver"},
		"a disabled job stays off": {steps{{Names: []string{"off"}}, {Names: []string{"off"}, Resume: true}}, "a b", "a b"},
	} {
		host := &reconciletest.Gateway{}
		r := reconciletest.Applied(t, host, jobs)
		for _, request := range c.steps {
			if _, err := SetPaused(t.Context(), r, request); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		now := enabled(t, host)
		r.Clock.Fixed = inAnHour.Add(time.Hour)
		if _, err := Deliver(t.Context(), r); err != nil || now != c.now || enabled(t, host) != c.afterwards {
			t.Errorf("%s: %q run, and afterwards %q, %v", name, now, enabled(t, host), err)
		}
	}
}

func TestADryRunForetellsTheResultAndChangesNothing(t *testing.T) {
	for name, request := range map[string]PauseRequest{
		"pause one":              {Names: []string{"a"}},
		"pause all":              {},
		"pause all until a time": {Until: reconciletest.Noon.Add(time.Hour)},
		"resume one":             {Names: []string{"a"}, Resume: true},
		"resume all":             {Resume: true},
	} {
		host := &reconciletest.Gateway{}
		r := reconciletest.Applied(t, host, jobs)
		set := func(request PauseRequest) PauseResult {
			result, err := SetPaused(t.Context(), r, request)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return result
		}
		describe := func() string {
			all, err := state.LoadPauseOfAll(r.Config.Dir)
			return fmt.Sprint(enabled(t, host), r.PauseOf(r.Config.Prefix()+"a"), all, err)
		}
		if request.Resume {
			set(PauseRequest{})
		}
		before, dryRun := describe(), request
		dryRun.DryRun = true
		foretold := set(dryRun)
		if after := describe(); after != before {
			t.Errorf("%s: a dry run changed\n%s to\n%s", name, before, after)
		}
		if result := set(request); len(result.Changed) == 0 || !reflect.DeepEqual(result, foretold) {
			t.Errorf("%s: got %+v, and the dry run said %+v", name, result, foretold)
		}
	}
}

func TestPausesThatAreRefused(t *testing.T) {
	for want, request := range map[string]PauseRequest{
		"there is no job": {Names: []string{"c"}},
		"never paused":    {Names: []string{reconcile.DeliverJobName}},
		"to end a pause":  {Until: reconciletest.Noon.Add(time.Hour)}, // this host is no gateway, and so runs no deliver job
	} {
		if _, err := SetPaused(t.Context(), reconciletest.Applied(t, &hosttest.Memory{}, jobs), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARunIsOfTheInstalledJob(t *testing.T) {
	r := reconciletest.Applied(t, &hosttest.Memory{}, jobs)
	r.Config.Jobs[0].Command = []string{"/bin/echo", "edited"}
	job, err := Find(t.Context(), r, "a")
	if err != nil || len(job.Warnings) != 1 {
		t.Fatalf("got %q, %v", job.Warnings, err)
	}
	if run, err := job.Run(t.Context(), tick.Request{}, true); run != nil || err != nil {
		t.Errorf("a dry run gave %v, %v", run, err)
	}
	_, _ = job.Run(t.Context(), tick.Request{}, false)
	if runs, err := AllHistory(t.Context(), r, Selection{Limit: 5}); err != nil || len(runs) != 1 || strings.TrimSpace(runs[0].Output) != "hello" {
		t.Errorf("the runs are %+v, %v", runs, err)
	}
}

func TestFinishingAResumeThatFailedIsAChange(t *testing.T) {
	host := &reconciletest.Gateway{}
	r := reconciletest.Applied(t, host, jobs)
	request := PauseRequest{Names: []string{"a"}}
	if _, err := SetPaused(t.Context(), r, request); err != nil {
		t.Fatal(err)
	}
	onRecord := state.Pauses{Own: state.Pause{Since: reconciletest.Noon, Resumed: reconciletest.Noon}}
	if err := state.SetPauses(r.Config.Dir, r.Config.Prefix()+"a", onRecord); err != nil {
		t.Fatal(err)
	}
	request.Resume = true
	for _, want := range []int{1, 0} {
		if result, err := SetPaused(t.Context(), r, request); err != nil || len(result.Changed) != want || enabled(t, host) != "a b" {
			t.Errorf("got %+v, %v, and %q run", result, err, enabled(t, host))
		}
	}
}

func TestAnApplyRecordsWhichJobsEachFollows(t *testing.T) {
	r := reconciletest.Applied(t, &hosttest.Memory{}, "defaults: {command: date}\njobs: {a: {every: 1h}, b: {after: a}, off: {after: a, enabled: false}}")
	if got := fmt.Sprint(state.LastApply(r.Config.Dir).Inputs); got != "map[keeptime:main:b:[a]]" {
		t.Errorf("got %s", got)
	}
}

// idle is an executor whose job is called off before it starts.
type idle struct{ adapters.Executor }

func (idle) Run(context.Context, adapters.Installed) (adapters.Run, error) {
	return adapters.Run{}, nil
}

func TestARunByHandThatNeverStartsIsAnError(t *testing.T) {
	job := Found{executor: idle{}}
	job.Command = []string{"date"}
	for _, ifReady := range []bool{false, true} {
		if run, err := job.Run(t.Context(), tick.Request{IfReady: ifReady}, false); run != nil || (err == nil) != ifReady {
			t.Errorf("with IfReady %t: %v, %v", ifReady, run, err)
		}
	}
}
