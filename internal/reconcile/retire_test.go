package reconcile

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
)

func TestServedUntil(t *testing.T) {
	slot := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	now, before := slot.Add(5*time.Minute), slot.Add(-time.Second)
	job := adapters.Job{Cron: "0 9 * * *", Zone: "UTC", Jitter: 30 * time.Minute}
	for name, c := range map[string]struct {
		current adapters.State
		want    time.Time
	}{
		"it ran":           {adapters.State{Due: slot.AddDate(0, 0, 1)}, now},
		"it is running":    {adapters.State{Due: slot, Last: &adapters.Run{Started: slot}}, now},
		"it is disabled":   {adapters.State{}, now},
		"jitter delays it": {adapters.State{Due: slot.Add(20 * time.Minute)}, before},
		"the host was off": {adapters.State{Due: slot.AddDate(0, 0, -2)}, before.AddDate(0, 0, -2)},
	} {
		if got := servedUntil(job, c.current, now); !got.Equal(c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRetiringAlsoClearsAnOldHost(t *testing.T) {
	m := newMachine(t)
	here, there := m.hosts["here"], m.hosts["there"]
	_, _ = m.apply("here", twoJobs)
	here.fail = refusing(adapters.Remove)
	_, _ = m.apply("there", twoJobs)
	here.fail = nil
	if err := m.open("there", twoJobs).Retire(t.Context()); err != nil || here.names(t) != "" || there.names(t) != "" {
		t.Errorf("the hosts hold %q and %q, and the error is %v", here.names(t), there.names(t), err)
	}
}

func TestRetiringReachesTheHostWithItsPresentSettings(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", twoJobs)
	r := m.open("here", twoJobs)
	r.Place.Settings["token_file"] = "new"
	if found, err := r.listToRetire(t.Context()); err != nil || len(found) != 1 || found[0].place.Settings["token_file"] != "new" {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestRetiringLeavesAnotherWorkspacesJobs(t *testing.T) {
	// Only jobs under the present keys show that the wrong workspace was named.
	for prefix, isRefused := range map[string]bool{"keeptime:main:": true, "keeptime:former:": false} {
		m, other := newMachine(t), newMachine(t)
		other.open("here", "{}")
		r := m.open("here", twoJobs)
		place := r.Place
		place.Prefix = prefix
		if err := state.InstalledFile(m.dir).Save(state.Installed{Places: []state.Place{place}}); err != nil {
			t.Fatal(err)
		}
		host := m.hosts["here"]
		host.Put(adapters.Installed{Job: adapters.Job{Key: prefix + "theirs", Workspace: string(other.dir)}})
		if err := r.Retire(t.Context()); (err != nil) != isRefused || state.IsRetired(m.dir) == isRefused || host.names(t) != "theirs" {
			t.Errorf("under %s the host holds %q, and the error is %v", prefix, host.names(t), err)
		}
	}
}

func TestRetiringAgainKeepsTheTimeAtWhichTheJobsStopped(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", twoJobs)
	m.hosts["here"].fail = refusing(adapters.Remove)
	if err := m.open("here", twoJobs).Retire(t.Context()); err == nil {
		t.Fatal("jobs are left, and there is no error")
	}
	m.hosts["here"].fail, m.now = nil, noon.Add(3*time.Hour)
	err := m.open("here", twoJobs).Retire(t.Context())
	if got := state.LastApply(m.dir).Handovers["keeptime:main:a"]; err != nil || !got.Pending || !got.Until.Equal(noon) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRetiringWaitsForARunThatSlippedIn(t *testing.T) {
	for name, c := range map[string]struct {
		takes time.Duration
		left  string
		until time.Time
	}{
		"it ends, and its slot is served": {10 * time.Second, "", noon.Add(time.Second)},
		"it outlasts the wait":            {time.Hour, "a b", noon},
	} {
		m := newMachine(t)
		_, _ = m.apply("here", twoJobs)
		synctest.Test(t, func(t *testing.T) {
			host, ends := m.hosts["here"], time.Now().Add(c.takes)
			host.last = func() *adapters.Run {
				if time.Now().Before(ends) {
					return &adapters.Run{Started: noon.Add(time.Second), Outcome: adapters.Running}
				}
				return &adapters.Run{Started: noon.Add(time.Second), Outcome: adapters.OK}
			}
			var told []string
			r := m.open("here", twoJobs)
			r.Hosts.Progress = func(line string) { told = append(told, line) }
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			err := r.Retire(ctx)
			if host.names(t) != c.left || (err == nil) != (c.left == "") || err != nil && !strings.Contains(err.Error(), "the run of a has not ended") {
				t.Errorf("%s: the host holds %q, and the error is %v", name, host.names(t), err)
			}
			if listing, _ := host.List(t.Context(), ""); slices.ContainsFunc(listing.Jobs, func(job adapters.Installed) bool { return !job.Disabled }) {
				t.Errorf("%s: a job could start again meanwhile", name)
			}
			if got := state.LastApply(m.dir).Handovers["keeptime:main:a"].Until; !got.Equal(c.until) {
				t.Errorf("%s: it is served until %s", name, got)
			}
			if !slices.Equal(told, []string{"Waiting for the run of a to end."}) {
				t.Errorf("%s: it said %q", name, told)
			}
		})
	}
}
