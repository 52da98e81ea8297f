package reconcile_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

const deliverKey = "keeptime:main:" + reconcile.DeliverJobName

func TestOnlyAHostThatWakesRarelyNeedsTheDeliverJobForAlerts(t *testing.T) {
	for name, c := range map[string]struct {
		host        adapters.Host
		alert, cron string
	}{
		"it wakes rarely":  {&rarelyWaking{}, "{channel: own}", "*/15 * * * *"},
		"it has no alerts": {&rarelyWaking{}, "none", ""},
		"it wakes often":   {&hosttest.Memory{}, "{channel: own}", ""},
	} {
		plan, err := open(t, c.host, ownChannel+"jobs: {a: {command: [/bin/a], every: 1h, alert: "+c.alert+"}}").Plan(t.Context(), reconcile.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		if job, _ := plan.Wanted(deliverKey); job.Cron != c.cron || plan.Err() != nil {
			t.Errorf("%s: it runs at %q, %v", name, job.Cron, plan.Err())
		}
	}
}

func TestTheDeliverJobBorrowsTheContainerOfAJobThatSends(t *testing.T) {
	r := inContainers(t, ownChannel+"defaults: {command: [a], every: 1h, alert: none}\njobs: {a: {image: quiet}, b: {image: sends, deliver: {channel: own}}}")
	plan, err := r.Plan(t.Context(), reconcile.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	if job, _ := plan.Wanted(deliverKey); job.Container.Image != "sends" {
		t.Errorf("it has %+v, %v", job.Container, plan.Err())
	}
}

func TestAnApplyWarnsIfNoJobWouldSendAMessageAgain(t *testing.T) {
	for keys, want := range map[string]bool{
		"alert: none": false,
		"alert: none, deliver: {channel: chat, to: 1}":                   true,
		"alert: {channel: chat, to: 1}, deliver: {channel: chat, to: 1}": false, // the alert brings the deliver job
	} {
		plan, err := open(t, &reconciletest.Gateway{}, "jobs: {a: {command: [/bin/a], every: 1h, "+keys+"}}").Apply(t.Context(), reconcile.Scope{})
		if err != nil || strings.Contains(strings.Join(plan.Warnings, "\n"), "no job will send it again") != want {
			t.Errorf("%s: got %+v, %v", keys, plan, err)
		}
	}
}

func TestAPauseWithAnEndBringsTheDeliverJobForGood(t *testing.T) {
	r := open(t, &reconciletest.Gateway{}, "jobs: {a: {command: [/bin/a], every: 1h, alert: none}}")
	timed := state.PauseOfAll{ID: "1", Pause: state.Pause{Since: reconciletest.Noon, Until: reconciletest.Noon.Add(time.Hour)}}
	if err := state.SetPauseOfAll(r.Config.Dir, timed); err != nil {
		t.Fatal(err)
	}
	for _, when := range []string{"during the pause", "when no pause is on record"} {
		plan, err := r.Apply(t.Context(), reconcile.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		if _, isInstalled := adapters.Find(plan.Installed, deliverKey); !isInstalled {
			t.Errorf("it is not installed %s", when)
		}
		if err := os.RemoveAll(r.Config.Dir.State("pauses")); err != nil {
			t.Fatal(err)
		}
	}
}
