package command

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/obligation/calendar"
	"keeptime/internal/obligation/store"
	"keeptime/internal/state"
)

func TestTheNextCheck(t *testing.T) {
	const key = "ns:agent:checks"
	for name, test := range map[string]struct {
		installed bool
		pause     state.Pause
		want      string
	}{
		"not installed":  {false, state.Pause{}, "is not installed"},
		"installed":      {true, state.Pause{}, "09:15"},
		"paused":         {true, state.Pause{Since: monday}, "is paused"},
		"paused a while": {true, state.Pause{Since: monday, Until: monday.Add(time.Hour)}, "10:00"},
	} {
		c := withStore(t, "")
		dir := c.Config.Dir
		err := os.WriteFile(dir.ConfigFile(), []byte("jobs: {checks: {run: obligations-check, every: 15m}}\ntimezone: UTC\n"), 0o600)
		cfg, loadErr := config.Load(dir)
		if err := errors.Join(err, loadErr); err != nil {
			t.Fatal(err)
		}
		c.Config, cfg.Jobs[0].Key = cfg, key
		if test.installed {
			err = errors.Join(state.InstalledFile(dir).Save(state.Installed{Since: map[string]time.Time{key: monday}}), state.SetPauseOfAll(dir, state.PauseOfAll{ID: "p", Pause: test.pause}))
		}
		next, problem := nextCheck(c, store.At(filepath.Join(string(dir), ".claude/tasks/app/obligations.yaml")), monday.Add(time.Minute))
		if err != nil || !strings.Contains(next.Format("15:04 ")+problem, test.want) || next.IsZero() == (problem == "") {
			t.Errorf("%s: %s, %q, %v", name, next, problem, err)
		}
	}
}

func TestWhatTheQuietWindowHolds(t *testing.T) {
	for source, isHeld := range map[string]bool{
		"at=2026-04-14T06:30": false, "after=2026-04-14": true, "at=+3d": false, "every=2h": true, "every=day at 6am": false,
		"pr=7": false, "pr=7|after=2026-04-14T06:30": true,
	} {
		o, err := create(fields(t, source), monday)
		if err != nil {
			t.Fatal(err)
		}
		if got := heldByQuiet(checkerAt(monday), store.Store{}, o, state.Route{Zone: "UTC", Quiet: "22:00-08:00"}); (len(got) == 1) != isHeld {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestWhenTheListSaysItIsNextLookedAt(t *testing.T) {
	for source, want := range map[string]string{
		"pr=7": "next check", "at=+2h": "today at 11:00", "at=+1d": "tomorrow at 09:00", "pr=7|after=+1d": "tomorrow", "at=+2d": "2026-04-15 at 09:00",
	} {
		if o, _ := create(fields(t, source), monday); nextEvalInWords(o, monday) != want {
			t.Errorf("%s: got %q", source, nextEvalInWords(o, monday))
		}
	}
}

func TestARepeatingReminderInTheCalendar(t *testing.T) {
	for source, want := range map[string]string{
		"every=day at 8am|timezone=Europe/Berlin": "1 event & TZID=Europe/Berlin:20260414T080000 & BEGIN:DAYLIGHT",
		"every=day at 8am|max_fires=4":            "1 event & ;COUNT=4",
		"every=2h|max_fires=3":                    "3 events & DTSTART:20260413T130000Z",
	} {
		c := withStore(t, "")
		_, addErr := Add(t.Context(), c, fields(t, source))
		file, err := calendar.Render(c)
		requireParts(t, source, fmt.Sprint(text.Count(file.Events, "event"), addErr, err, file.Content), want)
	}
}

func TestFieldsOverrideASentence(t *testing.T) {
	for request, want := range map[[2]string]string{
		{"Remind me tomorrow at 3pm to call", "max_fires=2"}:  "says Reminder: call; on Tuesday 14 April at 15:00 & limit 2",
		{"Remind me to renew my passport", "at=2026-05-03"}:   "says Reminder: renew my passport; on Sunday 3 May",
		{"Tell me when #7 is merged", "until=approved"}:       "PR #7 is still not approved",
		{"Nudge me daily until #7 is merged", "expires=+2d"}:  "expiry 04-15 09:00",
		{"Remind me to go when #7 is merged", "message=Mine"}: "says Mine;",
		{"Tell me when GPT-6 is released", ""}:                "in no Jira project",
		{"Tell me when KNOWN-6 is released", ""}:              "key = KNOWN-6",
	} {
		c := withStore(t, "- condition: {type: jql, query: key = KNOWN-1}")
		meaning, err := Interpret(t.Context(), c, SentenceRequest{request[0], fields(t, request[1])})
		got := fmt.Sprint(meaning.Doubt, err)
		if err == nil && meaning.Doubt == "" {
			o, _ := create(meaning.Readings[0].Fields, monday)
			got = summary(o)
		}
		requireParts(t, request[0], got, want)
	}
}

func TestASnoozedActionAsksAgain(t *testing.T) {
	o, _ := create(fields(t, "jql=a|skill=deploy"), monday)
	o.Notes.Pending = o.Proposal()
	if snoozed, _ := snooze(o, monday.Add(time.Hour), monday); snoozed.AwaitsApproval() {
		t.Error("its approval is still pending")
	}
}

func TestAnEditIsSavedAndShown(t *testing.T) {
	c := withStore(t, entries+"- {id: broken, created: 2026-04-13}\n")
	_, editErr := Edit(t.Context(), c, EditRequest{"nudge", fields(t, "message=Look")})
	if shown, err := Show(c, ShowRequest{"look"}); err != nil || editErr != nil || shown.ID != "nudge" || len(shown.NextFirings) != 2 {
		t.Errorf("%+v, %v, %v", shown, err, editErr)
	}
	_, editErr = Edit(t.Context(), c, EditRequest{"broken", fields(t, "at=+1h")})
	if _, err := Show(c, ShowRequest{"broken"}); err == nil || editErr == nil {
		t.Error("an entry that cannot be read was shown or edited")
	}
}

func TestAnotherZoneKeepsTheTimeOfDay(t *testing.T) {
	for _, pattern := range []string{"rrule=FREQ=DAILY|at=2026-04-15T06:30", "every=30 6 * * *"} {
		c := withStore(t, "")
		added, addErr := Add(t.Context(), c, fields(t, pattern))
		edited, err := Edit(t.Context(), c, EditRequest{added.ID, fields(t, "timezone=Asia/Tokyo")})
		requireParts(t, pattern, fmt.Sprint(edited.When, addErr, err), "at 06:30, Asia/Tokyo")
	}
}

func TestOnlyWhatCanStillFireIsEdited(t *testing.T) {
	const usedUp = "- {id: used, created: 2026-04-13, condition: {type: jql, query: a}, fired_count: 3}\n"
	for request, want := range map[[2]string]string{
		{"used", "name=x"}: "is over", {"used", "max_fires=4"}: "<nil>", {"used", "every=2h"}: "<nil>", {"sent", "max_fires=4"}: "is over",
	} {
		_, err := Edit(t.Context(), withStore(t, entries+usedUp), EditRequest{request[0], fields(t, request[1])})
		requireParts(t, fmt.Sprint(request), fmt.Sprint(err), want)
	}
}

func TestAddRecordsTheCheckout(t *testing.T) {
	c := withStore(t, "")
	t.Setenv("GH_REPO", "")
	t.Chdir(t.TempDir())
	if _, err := Add(t.Context(), c, fields(t, "pr=7")); err == nil {
		t.Error("a pull request was watched with no repository")
	}
	for _, args := range [][]string{{"init", "-q"}, {"remote", "add", "origin", "git@github.com:o/r.git"}} {
		if err := exec.CommandContext(t.Context(), "git", args...).Run(); err != nil {
			t.Fatal(err)
		}
	}
	added, err := Add(t.Context(), c, fields(t, "pr=7|skill=deploy"))
	requireParts(t, "add", fmt.Sprint(added.Obligation.Condition, added.Warnings, err), "in o/r & its action cannot run")
}
