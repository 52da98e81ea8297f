package move

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/testhost"
	"keeptime/internal/workspace"
)

func TestWhatTravels(t *testing.T) {
	for name, want := range map[string]bool{
		"requests.json": true, "runs/a.b.c.json": true, "runs/a.b.c.stem": true, "queue/waiting/1.a.json": true, "not/invented/yet": true,
		"apply.lock": false, "queue/lock": false, "pulse/ann/lock.tmp": false, "runs/a.b.c.running": false, "runs/a.b.c.processes": false, "queue/.keeptime-1.tmp": false,
		"retired.json": false, "openclaw-device.json": false, "crontab-backups/1": false, "system-health.json": false,
	} {
		if travels(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestASecretInTheDeclarationTravelsOnlyIfAskedFor(t *testing.T) {
	for keys, isSecret := range map[string]bool{
		`command: 'PGPASSWORD=hunter2 pg_dump | gzip'`:               true,
		`command: [curl, -u, 'ann:hunter2', x]`:                      true,
		`command: date, env: {DB_PASSWORD: hunter2}`:                 true,
		`command: date, env: {TOKEN: {literal: $hunter2}}`:           true,
		`command: date, ping_url: 'https://a.example/hunter2'`:       true,
		`command: 'up --token "$TOKEN"', env: {TOKEN_FILE: ~/a.txt}`: false,
	} {
		t.Setenv("HOME", t.TempDir())
		r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, "+keys+"}}")
		options := ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz"), Retire: true}
		_, err := Export(t.Context(), r, options)
		if (err != nil) != isSecret || state.IsRetired(r.Config.Dir) == isSecret || isSecret && !strings.Contains(err.Error(), "in jobs.a.") {
			t.Errorf("%s: got %v", keys, err)
		}
		options.Secrets, options.File = true, options.File+"2"
		if _, err := Export(t.Context(), r, options); err != nil {
			t.Errorf("%s: with --secrets, got %v", keys, err)
		}
	}
}

func TestKeepMixesNoRecordsAndNamesWhatItLeavesOut(t *testing.T) {
	a, _ := exported(t)
	dir := workspace.Dir(t.TempDir())
	_ = os.WriteFile(dir.ConfigFile(), []byte("jobs: {}"), 0o600)
	plan, err := PlanRestore(a, dir, RestoreOptions{Keep: true})
	if err != nil || plan.Err() != nil || !strings.Contains(strings.Join(plan.Result(true).Warnings, "\n"), "keeptime.yaml was not restored") {
		t.Fatalf("got %+v, %v", plan, err)
	}
	_ = state.InstalledFile(dir).Save(state.Installed{Path: []string{"/mine"}})
	plan, _ = PlanRestore(a, dir, RestoreOptions{Keep: true})
	if err := plan.Perform(t.Context()); err == nil || !strings.Contains(err.Error(), "records of its own") {
		t.Errorf("got %v", err)
	}
}

// exported is the archive of a retired workspace, and its path.
func exported(t *testing.T) (*Archive, string) {
	t.Setenv("HOME", t.TempDir())
	r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: 'true', env_file: ~/a.env}}")
	file := filepath.Join(t.TempDir(), "a.tgz")
	done, err := Export(t.Context(), r, ExportOptions{File: file, Retire: true})
	if err != nil {
		t.Fatal(err)
	}
	return done.Archive, file
}

func TestABadArchiveIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Archive){
		`"workspace/../x" leads outside`:                     func(a *Archive) { a.add("workspace/../x", nil); a.Secrets = []string{"workspace/../x"} },
		`"/x" leads outside`:                                 func(a *Archive) { a.add("/x", nil) },
		`"home/.profile" leads outside`:                      func(a *Archive) { a.add("home/.profile", nil) },
		`"workspace/agent-state/retired.json" leads outside`: func(a *Archive) { a.add(inState+"retired.json", nil) },
		"is not as the manifest says":                        func(a *Archive) { a.files[configName] = []byte("jobs: {}") },
		"it lacks":                                           func(a *Archive) { delete(a.files, installedName) },
		"upgrade Keeptime":                                   func(a *Archive) { a.Version++ },
		"its manifest has no id":                             func(a *Archive) { a.Moves = nil },
		"it has no manifest":                                 func(a *Archive) { a.Format = "" },
	} {
		a, file := exported(t)
		spoil(a)
		data, _ := a.encode()
		_ = os.WriteFile(file, data, 0o600)
		read, err := Read(file)
		if err == nil {
			_, err = PlanRestore(read, workspace.Dir(t.TempDir()), RestoreOptions{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnInterruptedRestoreRunsNothingAndIsFinishedByTheNext(t *testing.T) {
	a, _ := exported(t)
	dir := workspace.Dir(t.TempDir())
	restore := func(ctx context.Context) error {
		plan, err := PlanRestore(a, dir, RestoreOptions{Host: "systemd"})
		if err != nil || len(plan.Supply) != 1 {
			t.Fatalf("got %+v, %v", plan, err)
		}
		return plan.Perform(ctx)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if err := restore(interrupted); err == nil || state.CheckActive(dir) == nil {
		t.Fatalf("half a workspace is active: %v", err)
	}
	err := restore(t.Context())
	if written, _ := os.ReadFile(dir.ConfigFile()); err != nil || state.IsRetired(dir) || !strings.Contains(string(written), "host: systemd") {
		t.Errorf("got %s, %v", written, err)
	}
}

func TestACronLineGivesTheCommandItsWords(t *testing.T) {
	words := []string{"50%", `a\%b`, `two\\`, "it's", "a\nb", "$HOME", ""}
	job := config.Job{Job: adapters.Job{
		Command: append([]string{"/bin/sh", "-c", `printf '<%s>' "$@" "$V" "$PWD"; cat`, "sh"}, words...),
		Env:     map[string]string{"V": "a b%"}, Dir: "/", Stdin: "in%\\n\n",
	}}
	line := cronCommand(&config.Config{}, job)
	got, err := exec.Command("/bin/sh", "-c", testhost.CronCommand("* * * * * "+line)).Output()
	if want := "<" + strings.Join(words, "><") + "><a b%></>" + job.Stdin; err != nil || string(got) != want || strings.Contains(line, "\n") {
		t.Errorf("%s printed %q, want %q: %v", line, got, want, err)
	}
}

func TestAJobIsOffIfAShellWouldMisreadItsEnvFile(t *testing.T) {
	for content, isOff := range map[string]bool{
		"# note\n\nexport A='two $words'\nB=\"it's \\$5 in $HOME\" # why\nC=${A}/x\nD=": false,
		"A=two words\n": true, "A=pa$word\n": true, "A=1\r\n": true, "A=a&b\n": true, "A=\"a\\nb\"\n": true, "A=\"`id`\"\n": true, "A = 1\n": true,
	} {
		r := reconciletest.Open(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: date, env_file: a.env}}")
		_ = os.WriteFile(r.Config.Jobs[0].EnvFiles[0], []byte(content), 0o600)
		if job := Crontab(r)[0]; (job.Off != "") != isOff {
			t.Errorf("%q gave %+v", content, job)
		}
	}
}

func TestLogsTravelFromTheNewestWeekForAsLongAsThereIsRoom(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: date}}")
	grow := func(path string, size int64) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600), os.Truncate(path, size)); err != nil {
			t.Fatal(err)
		}
	}
	week := func(job, monday string) string {
		return filepath.Join(state.FilesOf(r.Config.Dir, job).Log().Path(), monday)
	}
	grow(week("a", "2027-01-04"), 1)
	grow(week("a", "2027-01-11"), sizeLimit)
	grow(week("b", "2027-01-18"), 1)
	options := ExportOptions{File: filepath.Join(t.TempDir(), "a.tgz"), DryRun: true}
	e, err := Export(t.Context(), r, options)
	if err != nil {
		t.Fatal(err)
	}
	logs := slices.DeleteFunc(e.names(), func(name string) bool { return !strings.Contains(name, ".log/") })
	if !slices.Equal(logs, []string{inState + "runs/b.log/2027-01-18"}) || len(e.Warnings) != 1 || !strings.Contains(e.Warnings[0], "week of 2027-01-11") {
		t.Errorf("got %v, with the warnings %v", logs, e.Warnings)
	}

	// Anything else that is too large is found while the jobs still run.
	if err := os.Rename(week("a", "2027-01-11"), r.Config.Dir.State("film")); err != nil {
		t.Fatal(err)
	}
	options.DryRun, options.Retire = false, true
	if _, err := Export(t.Context(), r, options); err == nil || !strings.Contains(err.Error(), "larger than") || state.IsRetired(r.Config.Dir) {
		t.Errorf("got %v", err)
	}
}
