package reconcile

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// flawedHost is a host in memory that can misbehave.
type flawedHost struct {
	hosttest.Memory
	token    string
	listings int
	// fail is asked before each write. If it returns errSilent, the write is dropped and reported as made.
	fail func(adapters.Change) error
	// last, if it is set, gives each job's latest run.
	last func() *adapters.Run
	// ran names the jobs that it was asked to run. It starts none, and answers with outcome.
	ran     []string
	outcome adapters.Outcome
}

var errSilent = errors.New("dropped")

// refusing fails every change of one kind.
func refusing(action adapters.Action) func(adapters.Change) error {
	return func(change adapters.Change) error {
		if change.Action == action {
			return errors.New("down")
		}
		return nil
	}
}

func (h *flawedHost) Info() adapters.Info { return adapters.Info{Name: "memory", TokenDigest: h.token} }

func (h *flawedHost) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	h.listings++
	return h.Memory.List(ctx, prefix)
}

func (h *flawedHost) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	for done, change := range changes {
		var err error
		if h.fail != nil {
			err = h.fail(change)
		}
		if err == nil {
			_, err = h.Memory.Apply(ctx, changes[done:done+1])
		}
		if err != nil && !errors.Is(err, errSilent) {
			return done, err
		}
	}
	return len(changes), nil
}

func (h *flawedHost) Run(_ context.Context, job adapters.Installed) (adapters.Run, error) {
	h.ran = append(h.ran, job.Name())
	return adapters.Run{Outcome: cmp.Or(h.outcome, adapters.OK)}, nil
}

func (h *flawedHost) Runs(context.Context, adapters.Installed, adapters.Want) (current adapters.State, _ []adapters.Run, _ error) {
	if h.last != nil {
		current.Last = h.last()
	}
	return current, nil, nil
}

func (h *flawedHost) names(t *testing.T) string {
	listing, _ := h.Memory.List(t.Context(), "")
	var names []string
	for _, job := range listing.Jobs {
		names = append(names, job.Name())
	}
	return strings.Join(names, " ")
}

// machine is a workspace, and hosts by their address.
type machine struct {
	t     *testing.T
	dir   workspace.Dir
	hosts map[string]*flawedHost
	now   time.Time
}

func newMachine(t *testing.T) *machine {
	t.Setenv("HOME", t.TempDir())
	return &machine{t, workspace.Dir(t.TempDir()), map[string]*flawedHost{"here": {}, "there": {}}, noon}
}

const twoJobs = "{a: {command: [/bin/a], every: 1h}, b: {command: [/bin/b], every: 1h}}"

func (m *machine) open(address, jobs string) *Reconciler {
	if err := os.WriteFile(m.dir.ConfigFile(), []byte("jobs: "+jobs), 0o600); err != nil {
		m.t.Fatal(err)
	}
	cfg, err := config.Load(m.dir)
	if err != nil {
		m.t.Fatal(err)
	}
	kind := adapters.Kind{Open: func(setup adapters.Setup) (adapters.Host, error) { return m.hosts[setup.Settings["url"]], nil }}
	now := clock.Clock{Fixed: m.now}
	return &Reconciler{
		Config: cfg, Place: state.Place{Host: "openclaw", Settings: map[string]string{"url": address}, Prefix: cfg.Prefix()},
		Hosts: &hosts.Pool{Config: cfg, Find: func(string) (adapters.Kind, error) { return kind, nil }},
		Queue: delivery.Queue{Dir: m.dir, Clock: now}, Clock: now,
	}
}

func (m *machine) apply(address, jobs string) (*Plan, error) {
	return m.open(address, jobs).Apply(m.t.Context(), Scope{})
}

func TestApply(t *testing.T) {
	failing := func(name string, times int, err error) func(adapters.Change) error {
		return func(change adapters.Change) error {
			if change.New.Name() != name || times == 0 {
				return nil
			}
			times--
			return err
		}
	}
	for name, c := range map[string]struct {
		fail           func(adapters.Change) error
		holds, wantErr string
	}{
		"a good host":             {nil, "a b", ""},
		"a write that is dropped": {failing("b", 1, errSilent), "a", "does not hold what was written"},
		"a race":                  {failing("a", mostRaces, adapters.ErrStale), "a b", ""},
		"endless races":           {failing("a", mostRaces+1, adapters.ErrStale), "", "2 changes still to make"},
		"a job that is rejected":  {failing("a", 9, adapters.ErrRejected), "b", "a is blocked"},
		"a host that goes down":   {failing("b", 1, errors.New("down")), "a", "1 change still to make"},
	} {
		m := newMachine(t)
		m.hosts["here"].fail = c.fail
		_, err := m.apply("here", twoJobs)
		if got := m.hosts["here"].names(t); got != c.holds || (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
			t.Errorf("%s: the host holds %q, and the error is %v", name, got, err)
		}
		if len(state.LastApply(m.dir).Places) != 1 {
			t.Errorf("%s: the host is not on record", name)
		}
	}
}

func TestAnotherWorkspacesJobsAreLeftAlone(t *testing.T) {
	first, second := newMachine(t), newMachine(t)
	second.hosts = first.hosts
	_, _ = first.apply("here", twoJobs)
	if _, err := second.apply("here", "{}"); err == nil || !strings.HasPrefix(err.Error(), "the installed jobs belong to") || first.hosts["here"].names(t) != "a b" {
		t.Errorf("the host holds %q, and the error is %v", first.hosts["here"].names(t), err)
	}
}

func TestMovingToAnotherHost(t *testing.T) {
	for name, c := range map[string]struct {
		change func(m *machine)
		left   string
		places int
	}{
		"the old host is cleared":          {func(*machine) {}, "", 1},
		"not before the new one has a job": {func(m *machine) { m.hosts["there"].fail = func(adapters.Change) error { return errors.New("down") } }, "a b", 2},
		"it stays on record if that fails": {func(m *machine) { m.hosts["here"].fail = func(adapters.Change) error { return errors.New("down") } }, "a b", 2},
	} {
		m := newMachine(t)
		_, _ = m.apply("here", twoJobs)
		c.change(m)
		_, _ = m.apply("there", twoJobs)
		if got, places := m.hosts["here"].names(t), state.LastApply(m.dir).Places; got != c.left || len(places) != c.places {
			t.Errorf("%s: it holds %q, and %d places are on record", name, got, len(places))
		}
	}
}

func TestANewTokenIsNeverSentToTheOldAddress(t *testing.T) {
	m := newMachine(t)
	old := m.hosts["here"]
	old.token = "first"
	_, _ = m.apply("here", twoJobs)
	old.token, old.listings = "second", 0
	plan, err := m.apply("there", twoJobs)
	if err != nil || old.listings > 0 || !strings.Contains(strings.Join(plan.Warnings, " "), "was not contacted") {
		t.Errorf("it was listed %d times; the warnings are %q, and the error is %v", old.listings, plan.Warnings, err)
	}
}

func TestEachJobIsDatedFromItsSchedule(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", "{a: {command: [a], every: 1h}, b: {command: [b], every: 1h}, c: {command: [c], every: 1h}, d: {command: [d], every: 1h}}")
	m.now = noon.Add(time.Hour)
	_, err := m.apply("here", "{a: {command: [other], every: 1h}, b: {command: [b], every: 2h}, e: {command: [c], every: 1h, renamed_from: c}}")
	want := map[string]time.Time{"keeptime:main:a": noon, "keeptime:main:b": m.now, "keeptime:main:e": noon}
	if got := state.LastApply(m.dir).Since; err != nil || !maps.EqualFunc(got, want, time.Time.Equal) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestARenameThatIsCutShortKeepsTheJobsDate(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", "{old: {command: [a], every: 1h}}")
	m.hosts["here"].fail = refusing(adapters.Create)
	for _, want := range []string{"", "new"} {
		m.now = m.now.Add(time.Hour)
		_, err := m.apply("here", "{new: {command: [a], every: 1h, renamed_from: old}}")
		if got, since := m.hosts["here"].names(t), state.LastApply(m.dir).Since["keeptime:main:new"]; got != want || !since.Equal(noon) {
			t.Errorf("the host holds %q, dated %s, and the error is %v", got, since, err)
		}
		m.hosts["here"].fail = nil
	}
}

func TestAnApplyEndsAPauseThatIsOver(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", twoJobs)
	if err := state.SetPauses(m.dir, "keeptime:main:a", state.Pauses{Own: state.Pause{Since: noon, Until: noon.Add(3 * time.Hour)}}); err != nil {
		t.Fatal(err)
	}
	for _, wantDisabled := range []bool{true, false} {
		m.now = m.now.Add(90 * time.Minute)
		if plan, err := m.apply("here", twoJobs); err != nil || plan.Installed[0].Disabled != wantDisabled {
			t.Errorf("at %s the job is %+v, %v", m.now, plan.Installed[0], err)
		}
	}
}

func TestWhichJobsAReleaseEnables(t *testing.T) {
	for name, c := range map[string]struct {
		keys         string
		wantDisabled bool
	}{
		"a job that was only paused":         {"every: 1h", false},
		"a job that is declared as disabled": {"every: 1h, enabled: false", true},
		"a single run that is still to come": {"at: " + noon.Add(3*time.Hour).Format(time.RFC3339), false},
		"a single run within the pause":      {"at: " + noon.Add(time.Hour).Format(time.RFC3339), true},
	} {
		m := newMachine(t)
		jobs, key := "{a: {command: [/bin/a], "+c.keys+"}}", "keeptime:main:a"
		if err := state.SetPauses(m.dir, key, state.Pauses{Own: state.Pause{Since: noon, Until: noon.Add(2 * time.Hour)}}); err != nil {
			t.Fatal(err)
		}
		paused, err := m.apply("here", jobs)
		if err != nil || len(paused.Installed) != 1 || !paused.Installed[0].Disabled {
			t.Fatalf("%s is not installed as paused: %+v, %v", name, paused, err)
		}
		m.now = noon.Add(2 * time.Hour)
		r := m.open("here", jobs)
		err = r.ReleaseEnded(t.Context(), Scope{})
		listing, _ := m.hosts["here"].List(t.Context(), "")
		if disabled := listing.Jobs[0].Disabled; err != nil || disabled != c.wantDisabled || r.PauseOf(key).NeedsRelease() {
			t.Errorf("%s: disabled is %t, and the pause is %+v, %v", name, disabled, r.PauseOf(key), err)
		}
	}
}
