package move

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

func TestARetirementWaitsForWorkInProgress(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: 'true'}}")
	unlock, _ := state.FilesOf(r.Config.Dir, "keeptime:main:a").RunLock().Lock(t.Context(), 0)
	options := ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz"), Retire: true}
	ctx, cancel := context.WithCancel(t.Context())
	r.Hosts.Progress = func(string) { cancel() }
	if _, err := Export(ctx, r, options); err == nil || !strings.Contains(err.Error(), "has not ended") || safefile.Exists(options.File) {
		t.Fatalf("got %v", err)
	}
	unlock()
	if _, err := Export(t.Context(), r, options); err != nil || !state.LastApply(r.Config.Dir).Handovers["keeptime:main:a"].Pending {
		t.Errorf("the second export did not finish the first: %v", err)
	}
}

func TestASlotIsNotRepeatedByAnotherMachinesJitter(t *testing.T) {
	r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {}")
	job := adapters.Job{Key: "k:m:a", Workspace: string(r.Config.Dir), Cron: "0 12 * * *", Zone: "UTC", Offset: 20 * time.Minute}
	for until, want := range map[time.Duration]tick.Decision{-time.Second: tick.Due, 2 * time.Minute: tick.NotDue} {
		_ = state.InstalledFile(r.Config.Dir).Save(state.Installed{Handovers: map[string]state.Handover{job.Key: {Until: reconciletest.Noon.Add(until)}}})
		ticker := tick.Ticker{Clock: clock.Clock{Fixed: reconciletest.Noon.Add(job.Offset)}}
		if got, err := ticker.Tick(t.Context(), job, true); err != nil || got.Decision != want {
			t.Errorf("handed over %s after the slot: got %v, %v", until, got.Decision, err)
		}
	}
}

func TestOutputForMailGoesToTheOwnerOnAHostWithoutMail(t *testing.T) {
	r := reconciletest.Open(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: 'true', mail: output}}")
	job, err := r.HostForm()(r.Config.Jobs[0])
	if err != nil || job.MailOutput || !job.Delivery.Owner {
		t.Errorf("got %+v, %v", job, err)
	}
}
