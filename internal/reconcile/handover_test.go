package reconcile

import (
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
)

// moveOut installs jobs at eight in the morning and retires them. At noon the workspace is ready to be applied again.
func (m *machine) moveOut(jobs string) {
	m.now = noon.Add(-4 * time.Hour)
	if _, err := m.apply("here", jobs); err != nil {
		m.t.Fatal(err)
	}
	if err := m.open("here", jobs).Retire(m.t.Context()); err != nil {
		m.t.Fatal(err)
	}
	if err := os.Remove(state.RetirementFile(m.dir).Path); err != nil {
		m.t.Fatal(err)
	}
	m.now = noon
}

func TestSlotsThatFellIntoAMove(t *testing.T) {
	const daily = "cron: 0 9 * * *, catch_up: 6h"
	fails := func(m *machine) { m.hosts["there"].outcome = adapters.Failed }
	hasRun := func(m *machine) {
		m.hosts["there"].last = func() *adapters.Run { return &adapters.Run{Started: noon, Outcome: adapters.OK} }
	}
	wasPaused := func(m *machine) {
		pause := state.Pause{Since: noon.Add(-4 * time.Hour), Until: noon.Add(-time.Hour)}
		if err := state.SetPauses(m.dir, "keeptime:main:a", state.Pauses{Own: pause}); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		keys  string
		setUp func(*machine)
		runs  int
		warns string
	}{
		"there was none":                     {"cron: 0 7 * * *, catch_up: 6h", nil, 0, ""},
		"one is caught up":                   {daily, nil, 1, ""},
		"its late run fails":                 {daily, fails, 1, "a was due during the move, and failed"},
		"the new host has run it":            {daily, hasRun, 0, ""},
		"it was in a pause":                  {daily, wasPaused, 0, ""},
		"it is too old":                      {"cron: 0 9 * * *, catch_up: 1h", nil, 0, "a missed"},
		"the next one makes up for it":       {"cron: 10 * * * *, catch_up: 0s", nil, 0, ""},
		"a single run has only just gone by": {"at: 2027-01-04T11:59:30Z, catch_up: 0s", nil, 0, "a missed"},
	} {
		m, jobs := newMachine(t), "{a: {command: [/bin/a], timezone: UTC, "+c.keys+"}}"
		m.moveOut(jobs)
		if c.setUp != nil {
			c.setUp(m)
		}
		var warnings []string
		for range 2 { // the second apply adds nothing
			plan, err := m.apply("there", jobs)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for _, warning := range plan.Warnings {
				if strings.HasPrefix(warning, "a ") {
					warnings = append(warnings, warning)
				}
			}
		}
		if ran := m.hosts["there"].ran; len(ran) != c.runs || len(warnings) != min(len(c.warns), 1) || !strings.HasPrefix(strings.Join(warnings, ""), c.warns) {
			t.Errorf("%s: %q ran, and the warnings are %q", name, ran, warnings)
		}
	}
}

func TestAReminderIsCaughtUpDaysAfterAMove(t *testing.T) {
	m := newMachine(t)
	r := m.open("there", "{}")
	var told string
	r.Hosts.Progress = func(line string) { told += line }
	reminder := adapters.Job{Key: r.ReminderKey(), Cron: "0 9 * * 5", Zone: "UTC"}
	warning, err := r.catchUp(t.Context(), &Plan{Installed: []adapters.Installed{{Job: reminder}}}, reminder, noon.AddDate(0, 0, -5))
	if ran := m.hosts["there"].ran; err != nil || warning != "" || len(ran) != 1 || !strings.HasPrefix(told, "Running owner-reminder") {
		t.Errorf("%q ran; it said %q, and gave %q, %v", ran, told, warning, err)
	}
}

func TestTheHandoverOfAJobThatWasTakenOutIsForgotten(t *testing.T) {
	m := newMachine(t)
	m.moveOut(twoJobs)
	_, err := m.apply("there", "{a: {command: [/bin/a], every: 1h}}")
	if got := state.LastApply(m.dir).Handovers; err != nil || len(got) != 1 || got["keeptime:main:a"].Until.IsZero() {
		t.Errorf("got %+v, %v", got, err)
	}
}
