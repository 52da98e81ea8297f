package heartbeat

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

const reminderKey = "keeptime:main:owner-reminder"

var (
	noon    = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	errDisk = errors.New("disk error")
)

// healthy has every claim apply, and hold.
func healthy() facts {
	f := facts{hasProfile: true, hasSource: true, host: &host{
		plan:        &reconcile.Plan{Installed: []adapters.Installed{{Job: adapters.Job{Key: reminderKey}}, {Job: adapters.Job{Key: "keeptime:main:sync"}}}},
		reminderKey: reminderKey, jobs: []job{{name: "sync"}}, agent: &agentHeartbeat{},
	}}
	f.profile.SetStatus(owner.Configured)
	return f
}

func TestClaims(t *testing.T) {
	update := func(key string) []adapters.Change {
		changes := []adapters.Change{{Key: key, Action: adapters.Update}}
		changes[0].Fields = slices.Grow(changes[0].Fields, 1)[:1]
		return changes
	}
	for name, c := range map[string]struct {
		change   func(*facts)
		degraded string // the checks
		checks   int
	}{
		"all is well":            {func(*facts) {}, "", 10},
		"no source, no gateway":  {func(f *facts) { f.hasSource, f.host.agent = false, nil }, "", 8},
		"keeptime.yaml is wrong": {func(f *facts) { f.configErr, f.host = errDisk, nil }, "workspace", 4},
		"the host is unreadable": {func(f *facts) { f.planErr, f.host = errDisk, nil }, "drift", 6},
		"a job has drifted":      {func(f *facts) { f.host.plan.Changes = update("keeptime:main:sync") }, "drift", 10},
		"the reminder drifted":   {func(f *facts) { f.host.plan.Changes = update(reminderKey) }, "drift reminder", 10},
		"an old host has jobs":   {func(f *facts) { f.host.plan.OldHosts = []reconcile.OldHost{{Changes: update("x")}} }, "drift", 10},
		"a job is blocked":       {func(f *facts) { f.host.plan.Blockers = []reconcile.Blocker{{Key: "x", Reason: "no"}} }, "drift", 10},
		"cron is not running":    {func(f *facts) { f.host.plan.Warnings = []string{"no daemon"} }, "drift", 10},
		"output goes nowhere":    {func(f *facts) { f.host.plan.Unsent = []string{"no channel"} }, "drift", 10},
		"no reminder":            {func(f *facts) { f.host.plan.Installed = nil }, "reminder", 10},
		"two reminders":          {func(f *facts) { f.host.plan.Installed[1].Key = reminderKey }, "reminder", 10},
		"an unwanted reminder":   {func(f *facts) { f.profile.SetStatus(owner.Disabled) }, "reminder", 10},
		"flags that disagree":    {func(f *facts) { f.profile.Configured, f.host.plan.Installed = false, nil }, "reminder", 10},
		"scheduling is blocked":  {func(f *facts) { f.profile.Blocked = "no sender" }, "reminder", 10},
		"the sender is broken":   {func(f *facts) { f.host.senderErr = errDisk }, "reminder", 10},
		"the profile is broken":  {func(f *facts) { f.profileErr = errDisk }, "reminder contract", 10},
		"a foreign profile": {func(f *facts) {
			f.profile, f.profileErr, f.host.plan.Installed = owner.Profile{}, owner.ErrForeign, nil
		}, "", 10},
		"no profile":            {func(f *facts) { f.hasProfile, f.contractErr = false, errDisk }, "", 10},
		"an outdated contract":  {func(f *facts) { f.contractErr = errDisk }, "contract", 10},
		"a job fails":           {func(f *facts) { f.host.jobs[0].failure = "failed" }, "scheduler", 10},
		"and alerts of it":      {func(f *facts) { f.host.jobs[0] = job{failure: "failed", hasOwnAlert: true} }, "scheduler", 10},
		"a job is overdue":      {func(f *facts) { f.host.jobs[0].others = []string{"overdue"} }, "scheduler", 10},
		"a single run is lost":  {func(f *facts) { f.host.singleRuns = []string{"lost"} }, "scheduler", 10},
		"a script is gone":      {func(f *facts) { f.host.jobs[0].lacks = []string{"gone"} }, "programs", 10},
		"the agent speaks":      {func(f *facts) { f.host.agent.wrong = "target is last" }, "agent_heartbeat", 10},
		"the agent is unknown":  {func(f *facts) { f.host.agent.err = errDisk }, "agent_heartbeat", 10},
		"nothing polls":         {func(f *facts) { f.unattended = []string{"pulse"} }, "runners", 10},
		"a store is damaged":    {func(f *facts) { f.storeErr = errDisk }, "notices", 10},
		"a message is stuck":    {func(f *facts) { f.queueTrouble = "stuck" }, "notices", 10},
		"the source is unknown": {func(f *facts) { f.hasSource, f.sourceErr = false, errDisk }, "requests", 10},
	} {
		f := healthy()
		c.change(&f)
		snapshot := judge(f, noon)
		var degraded []string
		for _, check := range snapshot.Checks {
			if check.Status != health.OK {
				degraded = append(degraded, check.Name)
			}
		}
		isOK, line := c.degraded == "", Line(Render(snapshot, nil)).Text
		if strings.Join(degraded, " ") != c.degraded || len(snapshot.Checks) != c.checks || (snapshot.Overall == health.OK) != isOK || strings.HasPrefix(line, "HEARTBEAT_OK") != isOK {
			t.Errorf("%s: got %s, and %+v", name, line, snapshot)
		}
	}
}

func TestAlertsTellProblemsApartByID(t *testing.T) {
	ids := func(jobs ...job) (ids []string) {
		f := healthy()
		f.host.jobs = jobs
		for _, problem := range judge(f, noon).ForAlert {
			ids = append(ids, problem.IDs()...)
		}
		return ids
	}
	first := ids(job{name: "a", failure: "failed at noon"})
	if again := ids(job{name: "a", failure: "timed out"}); len(first) != 1 || !slices.Equal(first, again) {
		t.Errorf("other words changed the id %q to %q", first, again)
	}
	distinct := slices.Concat(first, ids(job{name: "b", failure: "x", others: []string{"x"}, lacks: []string{"x"}}), ids(job{name: "b", lacks: []string{"x", "y"}}))
	if len(slices.Compact(slices.Sorted(slices.Values(distinct)))) != 5 {
		t.Errorf("five problems have the ids %q", distinct)
	}
	if left := ids(job{name: "a", failure: "failed", hasOwnAlert: true}); left != nil {
		t.Errorf("a failure that the job reports itself is reported again as %q", left)
	}
}

func TestASilencedJobDegradesTheHeartbeatAndRaisesNoAlert(t *testing.T) {
	f := healthy()
	f.host.jobs = []job{{name: "a", isSilenced: true, failure: "failed", others: []string{"overdue"}, lacks: []string{"gone"}}}
	if got := judge(f, noon); !slices.Equal(got.Problems(), []string{"scheduler: failed; overdue", "programs: gone"}) || len(got.ForAlert) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyWhatJoinsAProblemIsNews(t *testing.T) {
	ids := func(warnings []string, blocked ...string) (ids []string) {
		f := healthy()
		f.host.plan.Warnings = warnings
		for _, key := range blocked {
			f.host.plan.Blockers = append(f.host.plan.Blockers, reconcile.Blocker{Key: key, Reason: "no"})
		}
		for _, problem := range judge(f, noon).ForAlert {
			ids = append(ids, problem.IDs()...)
		}
		return ids
	}
	one, two := []string{"x"}, []string{"x", "y"}
	for name, c := range map[string]struct {
		before, after []string
		isNews        bool
	}{
		"one more warning":       {ids(one), ids(two), true},
		"one warning less":       {ids(two), ids(one), false},
		"one blocked job less":   {ids(nil, "a", "b"), ids(nil, "b"), false},
		"another job is blocked": {ids(nil, "a"), ids(nil, "b"), true},
	} {
		if slices.ContainsFunc(c.after, func(id string) bool { return !slices.Contains(c.before, id) }) != c.isNews {
			t.Errorf("%s: from %q to %q", name, c.before, c.after)
		}
	}
}

func TestAnOverdueJobIsExcusedAfterASleep(t *testing.T) {
	due := noon.Add(-3 * time.Hour)
	for name, c := range map[string]struct {
		isScheduled bool
		previous    *health.Snapshot
		excused     bool
	}{
		"by hand":                   {false, nil, false},
		"the first heartbeat":       {true, nil, true},
		"asleep since the slot":     {true, &health.Snapshot{CheckedAt: due}, true},
		"awake since the slot":      {true, &health.Snapshot{CheckedAt: due.Add(time.Hour)}, false},
		"awake only in this minute": {true, &health.Snapshot{CheckedAt: noon}, true},
	} {
		if got := excuse(adapters.State{Due: due}, c.isScheduled, c.previous, noon); got.Due.IsZero() != c.excused {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyAnEarlierVerdictIsForgotten(t *testing.T) {
	for outcome, want := range map[adapters.Outcome]int{adapters.Degraded: 0, adapters.Failed: 2} {
		if got := excuse(adapters.State{Last: &adapters.Run{Outcome: outcome}, Failures: 2}, false, nil, noon); got.Failures != want {
			t.Errorf("%s: got %+v", outcome, got)
		}
	}
}

func TestBeatStoresTheSnapshotAndTellsTheMonitor(t *testing.T) {
	for name, c := range map[string]struct {
		dryRun      bool
		status      int
		pinged, has string
	}{
		"degraded":            {false, http.StatusOK, "/fail", "workspace: disk error"},
		"the monitor refuses": {false, http.StatusNotFound, "/fail", "ping: "},
		"a dry run":           {true, http.StatusOK, "", "workspace: disk error"},
	} {
		var pinged string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { pinged = r.URL.Path; w.WriteHeader(c.status) }))
		h := Heartbeat{Dir: workspace.Dir(t.TempDir()), Now: noon, DryRun: c.dryRun, LoadErr: errDisk, Settings: Settings{PingURL: server.URL}}
		line := Line(Render(h.Beat(t.Context()))).Text
		server.Close()
		stored, err := health.Load(h.Dir)
		if err != nil || (stored == nil) != c.dryRun || pinged != c.pinged || !strings.Contains(line, c.has) {
			t.Errorf("%s: got %q, pinged %q, stored %+v, %v", name, line, pinged, stored, err)
		}
	}
}

func TestAnErrorIsNeverOK(t *testing.T) {
	if line := Line(Render(judge(healthy(), noon), errDisk)).Text; line != "HEARTBEAT_DEGRADED disk error" {
		t.Errorf("got %q", line)
	}
}
