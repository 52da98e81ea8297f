// Package heartbeat checks the system's health and stores the result. It never delivers, asks or repairs: a
// degraded result is alerted like the failure of any job.
package heartbeat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/health"
	"keeptime/internal/monitor"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

// Settings are those under `heartbeat:` in keeptime.yaml.
type Settings struct {
	VerifyAgent bool // also check the agent's own heartbeat, on a host that has one
	PingURL     string
}

// ReadSettings reads `heartbeat:`.
func ReadSettings(file *config.File) Settings {
	m := file.Section("heartbeat").Mapping("verify_agent", "ping_url")
	return Settings{VerifyAgent: m.Get("verify_agent").Bool(true), PingURL: config.ReadURL(m.Get("ping_url"), "https", "http")}
}

// Heartbeat is one pass of the checks.
type Heartbeat struct {
	Dir    workspace.Dir
	Source owner.Source
	Now    time.Time
	DryRun bool
	// Reconciler is nil if keeptime.yaml could not be loaded. Then LoadErr says why, and the Settings are empty.
	Reconciler *reconcile.Reconciler
	LoadErr    error
	Settings   Settings
	// Unattended returns the work that waits for a runner which no job runs. It is set together with the Reconciler.
	Unattended func() []string
}

// Beat gathers the facts, judges the claims, stores the snapshot and tells the monitor.
func (h Heartbeat) Beat(ctx context.Context) (*health.Snapshot, error) {
	if err := h.Dir.Require(); err != nil {
		return nil, err
	}
	var jobs []config.Job
	if h.Reconciler != nil {
		jobs = h.Reconciler.Config.Jobs
	}
	snapshot := judge(h.gather(ctx), h.Now)
	snapshot.StaleAfter = text.Duration(health.StaleAfter(jobs, h.Now))
	if h.DryRun {
		return snapshot, nil
	}
	err := snapshot.Save(h.Dir)
	if pingErr := (monitor.Monitor{URL: h.Settings.PingURL}).Finish(ctx, snapshot.Overall == health.OK && err == nil, ""); pingErr != nil {
		v := verdict{remedy: "check heartbeat.ping_url"}
		v.add(undelivered, "", "the monitor was not reached: "+pingErr.Error())
		record(snapshot, "ping", v)
		err = snapshot.Save(h.Dir)
	}
	return snapshot, err
}

// Render turns what Beat returns into the command's result, with a warning for each check that is degraded.
func Render(snapshot *health.Snapshot, err error) (cli.Result, error) {
	if snapshot == nil {
		return cli.Result{}, err
	}
	result := cli.Result{Status: string(snapshot.Overall), Summary: text.Count(len(snapshot.Checks), "check") + " passed", Data: snapshot}
	for _, check := range snapshot.Checks {
		if check.Status != health.OK {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s: %s (%s)", check.Name, check.Reason, check.Remedy))
		}
	}
	return result, err
}

// Line makes any outcome one line that starts with HEARTBEAT_OK or HEARTBEAT_DEGRADED.
func Line(result cli.Result, err error) cli.Result {
	if problems := slices.Concat(errs.Messages(err), result.Warnings); len(problems) > 0 {
		result.Summary = health.DegradedWord + " " + text.OneLine(strings.Join(problems, "; "))
	} else {
		result.Summary = "HEARTBEAT_OK " + result.Summary
	}
	result.Text = result.Summary
	if err != nil {
		result.Summary = health.DegradedWord // JSON adds the error itself
	}
	return result
}
