package reconcile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

var foreignLine = rapid.OneOf(
	rapid.SampledFrom([]string{
		"", "  ", "SHELL=/bin/zsh", "SHELL=/usr/sbin/nologin", "MAILTO=me", "# keeptime:main:a", "0 5 * * * echo keeptime:main:a\r", "\xff\xfe",
		"* * * * * /bin/reconcile tick keeptime:main2:a -- x", "* * * * * /bin/reconcile tock keeptime:main:a zone=UTC",
	}),
	rapid.StringMatching(`[^\n\x00]{0,40}`),
)

func drawJobs(t *rapid.T, dir string) []config.Job {
	word := rapid.OneOf(rapid.SampledFrom(hosttest.AwkwardArguments), rapid.StringMatching(`[^\x00]{0,5}`))
	return rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) config.Job {
		s, _ := schedule.Parse(rapid.SampledFrom([]string{"@daily", "*/7 1-3 * jan MON"}).Draw(t, "cron"), rapid.SampledFrom([]string{"UTC", "Asia/Kolkata"}).Draw(t, "zone"))
		return config.Job{Schedule: s, Job: adapters.Job{
			Key: "keeptime:main:" + rapid.StringMatching(`[a-c]{1,2}`).Draw(t, "name"), Cron: s.Cron.String(), Zone: s.Zone.String(), Workspace: dir, Dir: dir, Timeout: time.Minute,
			Command:  append([]string{"/bin/x"}, rapid.SliceOfN(word, 0, 4).Draw(t, "args")...),
			Env:      rapid.MapOf(rapid.SampledFrom([]string{"A", "B"}), word).Draw(t, "env"),
			CatchUp:  time.Duration(rapid.IntRange(0, 30).Draw(t, "catch up")) * time.Minute,
			Disabled: rapid.Bool().Draw(t, "disabled"),
		}}
	}), func(job config.Job) string { return job.Key }).Draw(t, "jobs")
}

func TestAnyDeclarationConvergesIntoAnyCrontab(t *testing.T) {
	bin := t.TempDir()
	program := filepath.Join(bin, "reconcile")
	if err := os.WriteFile(program, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		path := filepath.Join(dir, "crontab")
		read := func() string { data, _ := os.ReadFile(path); return string(data) }
		var original string
		for _, line := range rapid.SliceOfN(foreignLine, 0, 8).Draw(rt, "foreign") {
			original += line + "\n"
		}
		if err := os.WriteFile(path, []byte(original), 0o600); err != nil {
			rt.Fatal(err)
		}
		cfg := &config.Config{Dir: workspace.Dir(dir), Namespace: "keeptime", Agent: "main", ListsJobs: true, Path: []string{bin}}
		place := state.Place{Host: "crontab", Settings: map[string]string{"file": path}, Prefix: cfg.Prefix()}
		r := &Reconciler{Config: cfg, Place: place, Hosts: &hosts.Pool{Config: cfg, Ticker: &tick.Ticker{}}}
		for range 2 {
			cfg.Jobs = drawJobs(rt, dir)
			if _, err := r.Apply(t.Context(), Scope{}); err != nil {
				rt.Fatal(err)
			}
			plan, err := r.Plan(t.Context(), Scope{})
			if err != nil || plan.Pending() > 0 || len(plan.Installed) != len(cfg.Jobs) {
				rt.Fatalf("after an apply, the plan is %+v, %v", plan, err)
			}
			theirs := slices.DeleteFunc(strings.SplitAfter(read(), "\n"), func(line string) bool { return strings.Contains(line, program) })
			if got := strings.Join(theirs, ""); got != original {
				rt.Fatalf("the foreign lines became %q", got)
			}
		}
		if _, err := r.Apply(t.Context(), Scope{RemoveAll: true}); err != nil || read() != original {
			rt.Fatalf("remove left %q, %v", read(), err)
		}
	})
}
