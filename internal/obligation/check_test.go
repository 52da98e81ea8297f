//go:build unix

package obligation

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/store"
	"keeptime/internal/workspace"
)

// answers makes Jira give this answer to every query.
func answers(c *Checker, answer string) {
	c.Settings.Jira.Command = []string{"/bin/sh", "-c", `echo "$0"`, answer}
}

func TestAChangeIsToldOnce(t *testing.T) {
	const changes = "condition: {type: jql, query: a, changes: status-changed}, cooldown: 1m, max_fires: null"
	for _, keys := range []string{changes, changes + ", gate: autonomous, action: {type: invoke_skill, skill: s}"} {
		c, _ := withSkill(t, keys, "")
		var fires []int
		for hour, status := range []string{"Open", "Open", "In QA", "In QA", "Open"} {
			c.Clock.Fixed = april(14, hour)
			answers(&c, `[{"status": "`+status+`"}]`)
			fires = append(fires, check(t, c).Fired)
		}
		if !slices.Equal(fires, []int{0, 0, 1, 0, 1}) || stored(t, c).Notes.Result.Outcome != store.Compared {
			t.Errorf("%s: fired %v", keys, fires)
		}
	}
}

func TestTheLastResultKeepsItsFirstTime(t *testing.T) {
	c := checkerOf(t, watched+", cooldown: 1m")
	for hour, step := range []struct {
		answer  string
		outcome store.Outcome
		since   int
	}{{"[]", store.DoesNotHold, 0}, {"[]", store.DoesNotHold, 0}, {"broken", store.DoesNotHold, 0}, {"[{}]", store.Holds, 3}} {
		c.Clock.Fixed = april(14, hour)
		answers(&c, step.answer)
		report := check(t, c)
		if got := stored(t, c).Notes.Result; got.Outcome != step.outcome || got.Since.Hour() != step.since || (len(report.Warnings) == 1) != (step.answer == "broken") {
			t.Errorf("at %d: %+v, %q", hour, got, report.Warnings)
		}
	}
}

func TestASkillThatAnotherCheckHasTriedIsNotStarted(t *testing.T) {
	for name, meanwhile := range map[string]func(*store.Obligation){
		"fired": func(o *store.Obligation) { o.FiredCount++ }, "failed": func(o *store.Obligation) { o.Notes.FailedAt = april(14, 9) },
		"cancelled": func(o *store.Obligation) { o.Status = store.Cancelled },
	} {
		c, _ := withSkill(t, reminder+", gate: autonomous, action: {type: invoke_skill, skill: s}", "")
		files, _ := c.Read(c.Stores[0], c.Stores[0])
		meanwhile(files[1].Entries[0])
		if d := (decision{pass: &pass{Checker: c, first: files[0]}, file: files[1]}); d.start("a", false) != nil {
			t.Errorf("it was started although it had %s", name)
		}
	}
}

func TestAWatchThatExpiresWhileItAsksGetsNoLastCheck(t *testing.T) {
	c, _ := withSkill(t, watched+", action: {type: approve_then_invoke, skill: s}", "")
	scheduled(t, c, language.English, condition.Observation{Holds: true})
	c.Clock.Fixed = april(17, 9)
	if d := scheduled(t, c, language.English, condition.Observation{Err: jira.ErrUnreachable}); told(d) != "Obligation a (x) expired while it waited for approval." {
		t.Errorf("the owner was told %q", told(d))
	}
}

func TestCheckingOneLeavesTheOthers(t *testing.T) {
	c := checkerOf(t, reminder+"}\n- {id: b, "+reminder+"}\n- {id: closed, status: cancelled")
	if report, err := c.Check(t.Context(), "b"); err != nil || report.Checked != 1 || report.Events[0].ID != "b" {
		t.Errorf("%+v, %v", report, err)
	}
	if report, err := c.Check(t.Context(), "closed"); err != nil || report.Inactive != "closed" || report.Checked != 0 {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestWatchesThatFailTogetherShareANotice(t *testing.T) {
	var others string
	for _, key := range []string{"AB-1", "AB-1", "AB-2", "AB-3"} {
		others += "}\n- {condition: {type: jql, query: key = " + key + "}"
	}
	d := scheduled(t, checkerOf(t, watched+others), language.English, condition.Observation{Err: jira.ErrUnreachable})
	if want := "Keeptime cannot check “x”, AB-1 and 2 more: Jira is not answering."; told(d) != want || d.Failed != 5 {
		t.Errorf("%d failed, and the owner was told %q", d.Failed, told(d))
	}
}

func TestAWorkspaceKnowsItsProjects(t *testing.T) {
	c, _ := withSkill(t, gated, "")
	home := string(c.Config.Dir)
	project := store.At(filepath.Join(home, ".claude/tasks/app/obligations.yaml"))
	c.Config.Dir = workspace.Dir(filepath.Join(home, ".keeptime"))
	err := errors.Join(os.MkdirAll(filepath.Dir(project.Path), 0o700), os.Mkdir(string(c.Config.Dir), 0o700), os.Rename(c.Stores[0].Path, project.Path))
	if err != nil {
		t.Fatal(err)
	}
	write(t, c.Config.Dir.ConfigFile(), "")
	c.Stores, c.AllProjects = []store.Store{project}, true
	check(t, c)
	if summary, err := c.Summarize(); err != nil || len(summary.Active) != 1 || len(summary.Approvals) != 1 {
		t.Errorf("%+v, %v", summary, err)
	}
	for _, disabled := range []bool{true, false} {
		c.Config.Jobs = []config.Job{{Job: adapters.Job{Disabled: disabled}, Run: workspace.Obligations}}
		if problems := c.Unattended(); (len(problems) == 1) != disabled || disabled && !strings.Contains(problems[0], "run: obligations-check") {
			t.Errorf("with the job disabled %t: %q", disabled, problems)
		}
	}
	if c.Stores = nil; os.Remove(project.Path) != nil || !check(t, c).Lost {
		t.Error("the deleted store was not noticed")
	}
}

func TestJiraSettingsComeBeforeTheEnvironment(t *testing.T) {
	env := []string{"JIRA_URL=https://old.example", "JIRA_URL=https://env.example", "JIRA_EMAIL=env"}
	for configured, want := range map[string]string{
		"": "https://env.example env", "https://a.atlassian.net": "https://a.atlassian.net env", "https://jira.example": "https://jira.example ",
	} {
		if site := (JiraSettings{URL: configured}).site("", env); site.URL+" "+site.Email != want {
			t.Errorf("%q: got %s %s", configured, site.URL, site.Email)
		}
	}
}

func TestTheJiraTokenComesFromItsFileOrElseTheEnvironment(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	write(t, path, "filed\n")
	for _, test := range []struct{ file, env, want string }{{path, "set", "filed"}, {"", "set", "set"}, {"", " ", ""}} {
		site := JiraSettings{TokenFile: test.file}.site("", []string{"JIRA_API_TOKEN=" + test.env})
		if got, err := site.Token(); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}

func TestAHandWrittenWatchLearnsItsCheckout(t *testing.T) {
	for repo, want := range map[string]string{"": "o/r", "own/repo": "own/repo"} {
		c := checkerOf(t, "condition: {type: gh_query, query: gh pr list, repo: '"+repo+"'}")
		files, _ := c.Read(c.Stores...)
		o := files[0].Entries[0]
		(&pass{}).findCheckout(o)
		(&pass{here: func() gh.Checkout { return gh.Checkout{Repo: "o/r", Dir: "/app"} }}).findCheckout(o)
		if at := o.Condition.Checkout; at.Repo != want || (at.Dir != "") != (repo == "") {
			t.Errorf("%q: got %+v", repo, at)
		}
	}
}

func TestAnActionThatKeepsFailingIsOneWarningADay(t *testing.T) {
	c, _ := withSkill(t, reminder+", gate: autonomous, action: {type: invoke_skill, skill: s}", "echo $$ >&2; exit 1")
	c.Announcer.Active, c.Announcer.Dir = true, c.Config.Dir
	for i, now := range []time.Time{april(14, 9), april(15, 8), april(15, 9)} {
		c.Clock.Fixed = now
		check(t, c)
		if waiting, err := delivery.Waiting(c.Config.Dir); err != nil || len(waiting) != 1+i/2 {
			t.Errorf("at %s, %d warnings wait: %v", now, len(waiting), err)
		}
	}
}

func TestOnlyItsOwnProjectsCheckoutIsGivenToAWatch(t *testing.T) {
	bin, app := t.TempDir(), filepath.Join(t.TempDir(), "app")
	git := []byte("#!/bin/sh\necho remote.origin.gh-resolved o/r\n")
	if err := errors.Join(os.MkdirAll(filepath.Join(app, ".git"), 0o700), os.WriteFile(filepath.Join(bin, "git"), git, 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Chdir(app)
	for project, want := range map[string]string{"app": "o/r", "other": ""} {
		c := checkerOf(t, "condition: {type: gh_query, query: gh pr list}, last_fired: 2026-04-14T08:00:00Z")
		c.Stores[0].Project = project
		if check(t, c); stored(t, c).Condition.Checkout.Repo != want {
			t.Errorf("in %s: got %+v", project, stored(t, c).Condition.Checkout)
		}
	}
}

func TestAQueryRunsOnlyIfItsAnswerCounts(t *testing.T) {
	for keys, want := range map[string]int{"fired_count: 0": 1, "last_fired: 2026-04-14T08:00:00Z": 0, "fired_count: 3": 0} {
		c, runs := withSkill(t, watched+", "+keys, "echo []")
		c.Settings.Jira.Command = c.Settings.SkillCommand // to count its runs
		if check(t, c); runs() != want {
			t.Errorf("%s: Jira was asked %d times", keys, runs())
		}
	}
}

func TestAnOutageNamesWhatIsWatched(t *testing.T) {
	for watches, want := range map[string]string{
		"{type: gh_query, query: gh issue view 7 --json state, predicate: state == 'CLOSED', repo: o/r}": "#7",
		"{type: compound, conditions: [{type: jql, query: key = AB-1}, {type: jql, query: key = AB-2}]}": "AB-1 and AB-2",
	} {
		d := scheduled(t, checkerOf(t, "condition: "+watches), language.English, condition.Observation{Err: jira.ErrUnreachable})
		if !strings.HasPrefix(told(d), "Keeptime cannot check "+want+":") {
			t.Errorf("told %q, want %s named", told(d), want)
		}
	}
}
