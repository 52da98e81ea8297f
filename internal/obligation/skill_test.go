//go:build unix

package obligation

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
)

const gated = reminder + ", gate: approve, action: {type: invoke_skill, skill: deploy}"

// withSkill gives a checker a skill command that runs a script, and returns a count of its runs.
func withSkill(t *testing.T, keys, script string) (c Checker, runs func() int) {
	c = checkerOf(t, keys)
	log := c.Stores[0].Path + ".runs"
	c.Settings.SkillCommand = []string{"/bin/sh", "-c", `echo >>"$0"; ` + script, log}
	return c, func() int {
		data, _ := os.ReadFile(log)
		return len(data)
	}
}

func stored(t *testing.T, c Checker) *store.Obligation {
	t.Helper()
	found, err := c.Find("a")
	if err != nil {
		t.Fatal(err)
	}
	return found.Entry
}

// edit changes the store as a person would.
func edit(t *testing.T, c Checker, old, replacement string) {
	t.Helper()
	data, err := os.ReadFile(c.Stores[0].Path)
	if !strings.Contains(string(data), old) {
		t.Fatalf("%q is not in %s: %v", old, data, err)
	}
	write(t, c.Stores[0].Path, strings.Replace(string(data), old, replacement, 1))
}

func TestOnlyAnAutonomousSkillRunsUnasked(t *testing.T) {
	for keys, want := range map[string]struct {
		runs    int
		pending bool
	}{
		"gate: notify, action: {type: invoke_skill, skill: s}":            {0, false},
		"gate: approve, action: {type: invoke_skill, skill: s}":           {0, true},
		"gate: autonomous, action: {type: approve_then_invoke, skill: s}": {0, true},
		"gate: autonomous, action: {type: invoke_skill, skill: s}":        {1, false},
	} {
		c, runs := withSkill(t, reminder+", "+keys, "")
		dry := c
		dry.DryRun = true
		dry.Confirm = func(string) (bool, error) { return false, errors.New("a dry run asked a question") }
		if events := check(t, dry).Events; runs() != 0 || len(events) != 1 || strings.Contains(events[0].Message, "Would run the skill s.") != (want.runs == 1) {
			t.Errorf("%s: a dry run gave %d runs, and the events %v", keys, runs(), events)
		}
		check(t, c)
		check(t, c)
		if runs() != want.runs || stored(t, c).AwaitsApproval() != want.pending {
			t.Errorf("%s: %d runs, and the notes %+v", keys, runs(), stored(t, c).Notes)
		}
	}
}

// The gate is looked at again under the lock, since the entry may have been edited after the check chose to run it.
func TestASkillStartsOnlyWithPermission(t *testing.T) {
	for _, c := range []struct{ asked, approved, want bool }{{false, false, false}, {true, false, false}, {false, true, false}, {true, true, true}} {
		checker, _ := withSkill(t, gated, "")
		if c.asked {
			check(t, checker)
		}
		files, _ := checker.Read(checker.Stores[0], checker.Stores[0])
		d := decision{pass: &pass{Checker: checker, first: files[0]}, file: files[1]}
		if started := d.start("a", c.approved) != nil; started != c.want {
			t.Errorf("%+v: started %t", c, started)
		}
	}
}

func TestAnswers(t *testing.T) {
	replace := func(t *testing.T, c Checker) {
		edit(t, c, "deploy", "destroy")
		scheduled(t, c, language.English, condition.Observation{})
	}
	for name, test := range map[string]struct {
		meanwhile    func(*testing.T, Checker)
		approve      bool
		withCode     bool
		runs, fires  int
		stillPending bool
	}{
		"approved":                 {approve: true, runs: 1, fires: 1},
		"declined":                 {fires: 1},
		"edited since":             {meanwhile: func(t *testing.T, c Checker) { edit(t, c, "deploy", "destroy") }, approve: true, stillPending: true},
		"no longer due":            {meanwhile: func(t *testing.T, c Checker) { edit(t, c, "04-14 09", "04-15 09") }, approve: true},
		"replaced":                 {meanwhile: replace, approve: true, stillPending: true},
		"replaced, with that code": {meanwhile: replace, approve: true, withCode: true, runs: 1, fires: 1},
	} {
		t.Run(name, func(t *testing.T) {
			c, runs := withSkill(t, gated, "")
			if _, err := c.Answer(t.Context(), AnswerRequest{Which: "a", Approve: true}); err == nil {
				t.Error("it was approved before it had asked")
			}
			ask := func() string { return told(scheduled(t, c, language.English, condition.Observation{})) }
			if first, second := ask(), ask(); !strings.Contains(first, "approve a") || second != "" {
				t.Errorf("the owner was told %q, then %q", first, second)
			}
			if test.meanwhile != nil {
				test.meanwhile(t, c)
			}
			answer := AnswerRequest{Which: "a", Approve: test.approve}
			if test.withCode {
				answer.Code = stored(t, c).Code()
			}
			_, err := c.Answer(t.Context(), answer)
			if o := stored(t, c); runs() != test.runs || o.FiredCount != test.fires || (o.Notes.Pending != "") != test.stillPending || (err != nil) != test.stillPending {
				t.Errorf("%d runs, %d fires, %+v, %v", runs(), o.FiredCount, o.Notes, err)
			}
		})
	}
}

func TestThePersonAtTheTerminalDecides(t *testing.T) {
	for _, yes := range []bool{true, false} {
		c, runs := withSkill(t, gated, "")
		c.Confirm = func(string) (bool, error) { return yes, nil }
		if events := check(t, c).Events; (runs() == 1) != yes || len(events) != 1 || events[0].Outcome == AwaitingApproval {
			t.Errorf("the answer %t gave %d runs, and the events %v", yes, runs(), events)
		}
	}
}

func TestASkillThatFails(t *testing.T) {
	const autonomous = reminder + ", gate: autonomous, action: {type: invoke_skill, skill: s}"
	for script, isRetried := range map[string]bool{"exit 1": true, "kill -9 $$": false} {
		c, _ := withSkill(t, autonomous, script)
		if report := check(t, c); report.Failed != 1 || report.Fired != 0 || stored(t, c).FiredCount != 0 {
			t.Errorf("%s: %+v", script, report)
		}
		for _, wait := range []time.Duration{retryAfter - time.Second, retryAfter} {
			c.Clock.Fixed = april(14, 9).Add(wait)
			if d := scheduled(t, c, language.English, condition.Observation{}); (len(d.toRun) == 1) != (isRetried && wait == retryAfter) {
				t.Errorf("%s: after %s, it runs %v", script, wait, d.toRun)
			}
		}
	}
}

func TestASkillWhoseRunnerDiedIsReportedAndNotRunAgain(t *testing.T) {
	c, runs := withSkill(t, reminder+", gate: autonomous, action: {type: invoke_skill, skill: s}", "")
	files, _ := c.Read(c.Stores...)
	if _, err := (&pass{Checker: c, first: files[0]}).commit(t.Context(), func(d *decision) error { d.start("a", false); return nil }); err != nil {
		t.Fatal(err)
	}
	if first, second := check(t, c), check(t, c); len(first.Events) != 1 || first.Events[0].Outcome != Interrupted || len(second.Events) != 0 || runs() != 0 {
		t.Errorf("%v, then %v, and %d runs", first.Events, second.Events, runs())
	}
}

func TestANudgeIsCheckedAgainInTheMorning(t *testing.T) {
	c := checkerOf(t, watched+", action: {message: '{count} left'}")
	cause := scheduled(t, c, language.English, condition.Observation{Holds: true}).notices[0].Cause
	for script, want := range map[string]string{"echo '[{}, {}]'": "[a] 2 left", "echo []": "", "exit 1": "old"} {
		c.Settings.Jira.Command = []string{"/bin/sh", "-c", script}
		if got := c.Reword(t.Context(), *cause, "old"); got != want {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestAScheduledCheckQueuesWhatItTells(t *testing.T) {
	c := checkerOf(t, reminder+", expires: +1d")
	c.Announcer.Active, c.Announcer.Dir = true, c.Config.Dir
	check(t, c)
	if waiting, err := delivery.Waiting(c.Config.Dir); err != nil || len(waiting) != 2 {
		t.Errorf("want the reminder and the warning of a stray key; got %+v, %v", waiting, err)
	}
}

func TestEachFireIsRecordedJustBeforeItsOwnSkill(t *testing.T) {
	c := checkerOf(t, reminder)
	path, entries := c.Stores[0].Path, ""
	for _, id := range []string{"a", "b", "c", "d"} {
		entries += "- {id: " + id + ", " + reminder + ", status: active, gate: autonomous, action: {type: invoke_skill, skill: " + id + "}}\n"
	}
	write(t, path, entries)
	// Each skill notes how many fires are on record. The first also deletes c, and the second fails.
	const script = `echo "$1$(grep -c 'fired_count: 1' "$0")" >>"$0.runs"; grep -v 'id: c' "$0" >"$0.new"; mv "$0.new" "$0"; test $1 != b`
	c.Settings.SkillCommand = []string{"/bin/sh", "-c", script, path, "{skill}"}
	report := check(t, c)
	if runs, _ := os.ReadFile(path + ".runs"); string(runs) != "a1\nb2\nd2\n" || report.Fired != 2 || report.Failed != 1 {
		t.Errorf("ran %q: %+v", runs, report)
	}
}

func TestTheEndOfASkillKeepsWhatWasEditedMeanwhile(t *testing.T) {
	seen := condition.Observation{Holds: true, Baseline: condition.Baseline{"comments": "2"}, Ended: language.Verbatim("done")}
	for name, test := range map[string]struct {
		old, replacement string
		status           store.Status // "" if it is gone
		hasBaseline      bool
	}{
		"nothing":       {"", "", store.Resolved, true},
		"cancelled":     {"status: active", "status: cancelled", store.Cancelled, false},
		"another query": {"query: a", "query: b", store.Resolved, false},
		"deleted":       {"id: a", "id: b", "", false},
	} {
		c, _ := withSkill(t, comments+", status: active, gate: autonomous, action: {type: invoke_skill, skill: s}", "")
		started := &run{before: stored(t, c), seen: seen}
		edit(t, c, test.old, test.replacement)
		files, _ := c.Read(c.Stores...)
		d, err := (&pass{Checker: c, first: files[0]}).commit(t.Context(), func(d *decision) error { d.finish(started); return nil })
		if err != nil || !strings.Contains(told(d), "Ran the skill s.") {
			t.Fatalf("%s: told %q, %v", name, told(d), err)
		}
		if test.status == "" {
			continue
		}
		if o := stored(t, c); o.Status != test.status || (len(o.Condition.Baseline) > 0) != test.hasBaseline {
			t.Errorf("%s: it is %s, and has seen %v", name, o.Status, o.Condition.Baseline)
		}
	}
}

func TestASkillWhoseFireWasNeverSavedRunsWithNoWordOfAnInterruption(t *testing.T) {
	c, runs := withSkill(t, reminder+", gate: autonomous, action: {type: invoke_skill, skill: s}", "")
	if err := c.Stores[0].Edit(t.Context(), c.View(c.Stores[0]), func(f *store.File) error { f.Entries[0].Notes.Running = 1; return nil }); err != nil {
		t.Fatal(err)
	}
	if events := check(t, c).Events; len(events) != 1 || events[0].Outcome != Fired || runs() != 1 {
		t.Errorf("%v, and %d runs", events, runs())
	}
}
