package reconcile

import (
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/state"
)

func TestWhenAnInstalledJobIsDatedAnew(t *testing.T) {
	const daily = "cron: 0 9 * * *, timezone: UTC"
	later := noon.Add(time.Hour)
	for name, c := range map[string]struct {
		before, after string
		now           time.Time
		losesRecord   bool
		want          time.Time
	}{
		"it is enabled again":           {daily + ", enabled: false", daily, later, false, later},
		"it gets another zone":          {daily, "cron: 0 9 * * *, timezone: Asia/Tokyo", later, false, later},
		"the record is lost":            {daily, daily, later, true, later},
		"the clock was ahead":           {daily, daily, noon.AddDate(-1, 0, 0), false, noon.AddDate(-1, 0, 0)},
		"it becomes a run that is past": {daily, "at: 2027-01-04T12:30:00Z", later, false, time.Time{}},
	} {
		m := newMachine(t)
		_, _ = m.apply("here", "{a: {command: [a], "+c.before+"}}")
		if m.now = c.now; c.losesRecord {
			_ = os.Remove(state.InstalledFile(m.dir).Path)
		}
		_, err := m.apply("here", "{a: {command: [a], "+c.after+"}}")
		if got := state.LastApply(m.dir).Since["keeptime:main:a"]; err != nil || !got.Equal(c.want) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestARemovalIsOnRecordBeforeItIsMade(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", twoJobs)
	m.hosts["here"].fail = refusing(adapters.Remove)
	_, _ = m.apply("here", "{a: {command: [/bin/a], every: 1h}}")
	if got := state.LastApply(m.dir).Removed; !slices.Equal(got, []string{"keeptime:main:b"}) {
		t.Errorf("got %q", got)
	}
}

func TestApplyingOneJobKeepsWhatTheOthersFollow(t *testing.T) {
	const jobs = "{a: {command: [a], every: 1h}, b: {command: [b], after: a}}"
	m := newMachine(t)
	_, _ = m.apply("here", jobs)
	_, err := m.open("here", jobs).Apply(t.Context(), Scope{Names: []string{"a"}})
	if got := state.LastApply(m.dir).Inputs["keeptime:main:b"]; err != nil || !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestABrokenProfileKeepsTheOwnersLastRoute(t *testing.T) {
	m := newMachine(t)
	route := &state.Route{Delivery: adapters.Delivery{Channel: "chat"}}
	if err := state.InstalledFile(m.dir).Save(state.Installed{Owner: route}); err != nil {
		t.Fatal(err)
	}
	_ = safefile.Write(m.dir.State("managed-scheduling.json"), []byte("{"))
	_, err := m.apply("here", twoJobs)
	if got := state.LastRoute(m.dir); err == nil || m.hosts["here"].names(t) != "a b" || got == nil || *got != *route {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestADeclaredPlaceIsNeverRecordedAsATrial(t *testing.T) {
	declared, trial := state.Place{Host: "crontab"}, state.Place{Host: "crontab", ByFlag: true}
	for _, places := range [][]state.Place{{declared, trial}, {trial, declared}} {
		var record state.Installed
		for _, place := range places {
			recordPlace(&record, place)
		}
		if len(record.Places) != 1 || record.Places[0].ByFlag {
			t.Errorf("after %+v: got %+v", places, record.Places)
		}
	}
}

func TestAJobThatIsTakenOverOrRenamedToANewScheduleIsDatedAnew(t *testing.T) {
	for name, c := range map[string]struct{ workspace, declared string }{
		"from another workspace": {"/elsewhere", "{a: {command: [a], every: 1h}}"},
		"renamed":                {"", "{b: {command: [a], every: 2h, renamed_from: a}}"},
	} {
		m := newMachine(t)
		first, _ := m.apply("here", "{a: {command: [a], every: 1h}}")
		held := first.Installed[0]
		held.Workspace = cmp.Or(c.workspace, held.Workspace)
		m.hosts["here"].Put(held)
		m.now = noon.Add(time.Hour)
		done, err := m.apply("here", c.declared)
		if got := state.LastApply(m.dir).Since[done.Desired[0].Key]; err != nil || !got.Equal(m.now) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestAFormerNameStaysOnRecordUntilItsSuccessorIsInstalled(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", "{old: {command: [a], every: 1h}}")
	m.hosts["here"].fail = func(change adapters.Change) error {
		if change.Action == adapters.Create {
			return adapters.ErrRejected
		}
		return nil
	}
	_, err := m.apply("here", "{new: {command: [a], every: 1h, renamed_from: old}}")
	if got := state.LastApply(m.dir).Since["keeptime:main:old"]; err == nil || m.hosts["here"].names(t) != "" || !got.Equal(noon) {
		t.Errorf("got %s, %v", got, err)
	}
}
