package command

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/calendar"
	"keeptime/internal/obligation/store"
	"keeptime/internal/workspace"
)

// fields reads "pr=7|when=merged", by the names that the fields have in JSON.
func fields(t *testing.T, source string) (f Fields) {
	t.Helper()
	values := map[string]any{}
	for pair := range strings.SplitSeq(source, "|") {
		name, given, _ := strings.Cut(pair, "=")
		if values[name] = given; name == "args" {
			values[name] = []string{given}
		}
	}
	data, _ := json.Marshal(values)
	if err := json.Unmarshal(data, &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func withStore(t *testing.T, content string) obligation.Checker {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	c := checkerAt(monday)
	c.Config.Dir, c.Stores = workspace.Dir(home), []store.Store{{Path: filepath.Join(home, "s.yaml")}}
	if err := os.WriteFile(c.Stores[0].Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return c
}

func entryOf(t *testing.T, c obligation.Checker, id string) *store.Obligation {
	t.Helper()
	found, err := locate(c, id)
	if err != nil {
		t.Fatal(err)
	}
	return found.Entry
}

// summary writes down on one line all that fields can set.
func summary(o *store.Obligation) string {
	limit, expiry := "none", string(o.Expiry.Kind)
	if o.MaxFires != nil {
		limit = strconv.Itoa(*o.MaxFires)
	}
	if o.Expiry.Kind == store.ByDate {
		expiry = o.Expiry.Date.Format("01-02 15:04")
	} else if o.Expiry.Until != nil {
		expiry = o.Expiry.Until.Source
	}
	stated := "unsaid"
	if o.TimeStated != nil {
		stated = strconv.FormatBool(*o.TimeStated)
	}
	return fmt.Sprintf("name %s; %s; says %s; %s; stated %s; limit %s; expiry %s; cooldown %s; %s %s; gate %s", o.Name, conditionInWords(o.Condition), o.Preview(),
		timingInWords(o, monday), stated, limit, expiry, text.Duration(o.Cooldown), o.Action.Kind, o.Action.Command(), o.Gate)
}

// Each case is the fields of an add, and then those of any edits. It wants some parts of the summary, or of an error.
func TestAddAndEdit(t *testing.T) {
	for steps, want := range map[string]string{
		"at=+2h":                                 "at 11:00 UTC & stated true & limit 1; expiry 04-16 09:00",
		"at=2026-05-01":                          "1 May at 09:00 & stated false & expiry 05-04 09:00",
		"after=+2h|cooldown=1h":                  "limit 3 & cooldown 1h",
		"after=+2h|expires_after_fires=5":        "limit 5; expiry count",
		"pr=7":                                   "name check-pr-7-review & limit 3; expiry 04-16 09:00; cooldown 24h",
		"pr=7|whenever=approved":                 "limit none; expiry 05-13 09:00; cooldown 1m",
		"pr=7|max_fires=unlimited|expires=never": "limit none; expiry never",
		"pr=7|max_fires=2|expires_after_fires=5": "limit 2",
		"pr=7|jql=a = b":                         ") and (a = b → result_count > 0)",
		"every=2h":                               "at the next check; no end & limit none; expiry never",
		"every=0 9 * * *":                        "next on Tuesday 14 April at 09:00",
		"every=day at 8am for 3 days":            "expiry 04-16 09:00",
		"every=week|after=2026-04-17":            "Friday at 09:00 & stated false",
		"rrule=FREQ=WEEKLY;BYDAY=TU":             "Tuesday at 09:00 & stated false",
		"at=+2h|skill=deploy|args=prod":          "invoke_skill deploy prod; gate approve",
		"at=+2h|skill=s|gate=autonomous":         "gate autonomous",
		"message=x":                              "error: & nothing to watch",
		"at=2026-04-01":                          "error: & has passed",
		"at=+2h|after=+1h":                       "error: & not both",
		"at=+2h|max_fires=2":                     "error: & fires once",
		"at=+2h|expires=+1h":                     "error: & before it could fire",
		"at=+2h|action=invoke_skill":             "error: & needs --skill",
		"at=+2h|text=x":                          "error: & --text comes before",
		"every=2h|cooldown=1h":                   "error: & does not go with a pattern",
		"pr=7|max_fires=0":                       "error: & no fire",
		"pr=7|repo=nowhere":                      "error: & not a repository",
		"pr=7|gh=gh pr list":                     "error: & not both",
		"pr=7,8|predicate=a":                     "error: & --predicate",
		"pr=7|expires=+1d|expires_if=a":          "error: & only one of",
		"gh=gh pr merge 7":                       "error: & read-only",

		"pr=7|when=merged|text=go|repo=o/r > pr=8":                                 "name watch-pr-8-merged & in o/r & says Reminder: go. PR #8 has been merged.",
		"pr=7|repo=o/r|name=mine|message=Go > when=merged":                         "name mine & state == 'MERGED' & says Go;",
		"pr=7|when=merged|text=go|repo=o/r > text=":                                "says PR #7 has been merged.",
		"pr=7|repo=o/r|after=+1h > jira=AA-1|status=Done":                          "name watch-aa-1-done; key = AA-1 AND & after 2026-04-13 10:00",
		"jira=AA-1|status=Done > pr=7":                                             "error: & which repository",
		"jql=a|predicate=x == 1 > jql=b":                                           "b → x == 1",
		"gh=gh pr view 1 --json state|repo=o/r > pr=2":                             "gh pr view 2 --json state → result_count",
		"gh=gh pr view 1 --json state|repo=o/r > reviewer=ann":                     "error: & give --until or --when too",
		"pr=7|repo=o/r|until=merged|expires_if=state == 'MERGED' > until=approved": "expiry reviewDecision == 'APPROVED'",
		"pr=7|repo=o/r|expires_if=x == 1 > until=approved":                         "error: & its expiry is a condition",
		"at=+2h > every=day at 8am":                                                "limit none; expiry never",
		"at=+2h > at=2026-06-01T10:00":                                             "expiry 06-04 10:00",
		"every=day at 8am > every=":                                                "on Tuesday 14 April at 08:00 UTC & limit 1",
		"every=day at 8am > rrule=FREQ=WEEKLY;BYDAY=FR":                            "Friday at 08:00",
		"every=day at 8am > at=9pm":                                                "error: & times of its own",
		"every=2h > cooldown=3h":                                                   "cooldown 3h",
		"at=+2h|skill=s|gate=autonomous|args=a > skill=other":                      "invoke_skill other a; gate autonomous",
		"at=+2h|skill=s|args=a > args=":                                            "invoke_skill s; gate approve",
		"rrule=FREQ=DAILY;COUNT=2|at=2026-01-01":                                   "error: & before its first slot",
		"rrule=FREQ=DAILY|at=2026-04-15T00:00":                                     "at 00:00 & stated true",
		"rrule=FREQ=DAILY|after=2026-04-15":                                        "next on Wednesday 15 April at 09:00",
		"every=2h|timezone=UTC":                                                    "stated unsaid",
		"after=2026-04-15 > rrule=FREQ=DAILY":                                      "next on Wednesday 15 April at 09:00",
		"at=2026-04-15T07:00 > rrule=FREQ=DAILY":                                   "next on Wednesday 15 April at 07:00 & stated unsaid",
		"every=0 8 * * fri > every=0 8 * * *":                                      "next on Tuesday 14 April at 08:00",
		"every=0 8 * * fri > after=2026-04-20":                                     "next on Friday 24 April at 08:00",
		"pr=7|repo=o/r|every=2h > every=":                                          "limit none",
		"pr=7|repo=o/r > when=merged|pr=https://github.com/a/b/pull/1 > base=dev":  "'dev', in a/b",
		"when=a/b#1 is merged and #2 is closed|repo=o/r > repo=c/d":                "'MERGED', in c/d) and",
		"pr=7|repo=o/r > pr=":                                                      "error: & leaves nothing",
		"pr=7,8|repo=o/r > jql=a":                                                  "error: & several things",
		"gh=gh pr view 1 --json state|repo=o/r > when=merged":                      "gh pr view 1 --json state,title,url → state == 'MERGED'",
		"gh=gh pr view 1 --json state|repo=o/r > pr=2,3":                           "error: & give --until or --when too",
		"at=+2h|skill=s > skill=":                                                  "notify ''; gate notify",
	} {
		each := strings.Split(steps, " > ")
		o, err := create(fields(t, each[0]), monday)
		for _, step := range each[1:] {
			if err == nil {
				o, _, err = edit(o, fields(t, step), monday)
			}
		}
		got := fmt.Sprint("error: ", err)
		if err == nil {
			got = summary(o)
		}
		requireParts(t, steps, got, want)
	}
}

func TestANewActionVoidsItsApproval(t *testing.T) {
	for change, isVoid := range map[string]bool{"args=prod": true, "skill=other": true, "name=other": false} {
		o, _ := create(fields(t, "at=+2h|skill=deploy"), monday)
		o.Notes.Pending = o.Proposal()
		edited, warnings, err := edit(o, fields(t, change), monday)
		if err != nil || (edited.Notes.Pending == "") != isVoid || edited.Notes.Replaced != isVoid || (len(warnings) == 1) != isVoid {
			t.Errorf("%s: %+v, %q, %v", change, edited.Notes, warnings, err)
		}
	}
}

const entries = `
- {id: due, created: 2026-04-13, condition: {type: time, after: '2026-04-13 12:00'}, max_fires: 1}
- {id: sent, created: 2026-04-13, condition: {type: time, after: 2026-04-13}, max_fires: 1, fired_count: 1, last_fired: 2026-04-13, status: expired}
- {id: nudge, created: 2026-04-13, condition: {type: jql, query: a}, fired_count: 1, last_fired: 2026-04-13}
- {id: unwanted, created: 2026-04-13, condition: {type: jql, query: a}, status: cancelled}
- {id: old, created: 2026-01-01, status: cancelled}
`

func TestSnooze(t *testing.T) {
	for request, want := range map[SnoozeRequest]string{
		{"due", "1h"}:      "13 April at 12:00 & limit 1",
		{"due", "10d"}:     "23 April at 09:00 & limit 1; expiry 04-26 09:00",
		{"sent", "1h"}:     "13 April at 10:00 & limit 2",
		{"nudge", "1h"}:    "13 April at 10:00 & limit 4",
		{"nudge", "2d"}:    "15 April at 09:00 & limit 3",
		{"unwanted", "1h"}: "is cancelled", {"due", "2026-04-01"}: "has passed",
	} {
		c := withStore(t, entries)
		_, err := Snooze(t.Context(), c, request)
		got := fmt.Sprint(err)
		if err == nil {
			got = summary(entryOf(t, c, request.Which))
		}
		requireParts(t, fmt.Sprint(request), got, want)
	}
}

func TestListFinishAndCancel(t *testing.T) {
	c := withStore(t, entries)
	requireList := func(all bool, want string) {
		t.Helper()
		listing, err := List(t.Context(), c, ListRequest{All: all})
		var got []string
		for _, e := range listing.Obligations {
			got = append(got, fmt.Sprint(e.Index, " ", e.ID, " ", e.State))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
	requireList(false, "1 due active, 2 nudge active")
	if _, err := Cancel(t.Context(), c, EndRequest{"sent"}); err == nil {
		t.Error("a reminder that has been sent was cancelled")
	}
	if _, err := Edit(t.Context(), c, EditRequest{"unwanted", fields(t, "name=x")}); err == nil {
		t.Error("a cancelled entry was edited")
	}
	if file, err := calendar.Render(c); err != nil || file.Events != 1 || !strings.Contains(file.Content, "DTSTART:20260413T120000Z") {
		t.Errorf("want only the coming reminder; got %+v, %v", file, err)
	}
	_, finishErr := Finish(t.Context(), c, EndRequest{"2"})
	if ended, err := Cancel(t.Context(), c, EndRequest{"all"}); err != nil || finishErr != nil || len(ended.Obligations) != 1 {
		t.Errorf("%+v, %v, %v", ended, err, finishErr)
	}
	requireList(true, "0 due cancelled, 0 sent sent, 0 nudge resolved, 0 unwanted cancelled, 0 old archived")
}

func TestAddEntryAndHandoff(t *testing.T) {
	c := withStore(t, "")
	added, err := AddEntry(t.Context(), c, []byte("{condition: {type: jql, query: a, changes: commented}, action: {message: Look at it}}"))
	if err != nil || added.Obligation.Name != "look-at-it" || len(entryOf(t, c, added.ID).Condition.Baseline) != 1 || len(added.Obstacles) != 2 {
		t.Errorf("%+v, %v", added, err)
	}
	if _, err := AddEntry(t.Context(), c, []byte("{condition: {type: jql, query: a}, expiry: 2020-01-01}")); err == nil {
		t.Error("an entry that has expired was added")
	}
	added, err = Handoff(t.Context(), c, HandoffRequest{"AA-1", "o/r"})
	if err != nil || !strings.Contains(summary(added.Entry), "limit 3; expiry 04-27 09:00") || added.Entry.DedupKey != "handoff-AA-1" {
		t.Errorf("%+v, %v", added, err)
	}
	if _, err := Handoff(t.Context(), c, HandoffRequest{"a --web", "o/r"}); err == nil {
		t.Error("a task key with a space was taken")
	}
}

// requireParts wants each of the parts that " & " separates.
func requireParts(t *testing.T, name, got, want string) {
	t.Helper()
	for part := range strings.SplitSeq(want, " & ") {
		if !strings.Contains(got, part) {
			t.Errorf("%s\n\tgave %s\n\twant %s", name, got, part)
		}
	}
}
