package move

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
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
		"apply.lock": false, "runs/a.b.c.running": false, "runs/a.b.c.processes": false, "queue/.keeptime-1.tmp": false,
		"retired.json": false, "openclaw-device.json": false, "crontab-backups/1": false, "system-health.json": false,
	} {
		if travels(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestPathsAreMapped(t *testing.T) {
	paths := newPathMap(Folders{"/home/ann", "/home/ann/ops"}, Folders{"/home/ann/x", "/srv/kt"})
	for old, want := range map[string]string{
		"dir: /home/ann\n":                      "dir: /home/ann/x\n",
		`["/home/ann/ops/a", /home/ann/opsx]`:   `["/srv/kt/a", /home/ann/x/opsx]`,
		"PATH=/home/ann/a:/bin:/home/ann/b":     "PATH=/home/ann/x/a:/bin:/home/ann/x/b",
		"tar -C/home/ann >/home/ann/.log":       "tar -C/home/ann/x >/home/ann/x/.log",
		"workspace: ~/ops, $HOME/ops/a, ~/opsx": "workspace: /srv/kt, /srv/kt/a, ~/opsx",
		"/home/anna /home/ann.old /mnt/home/ann nas:/home/ann https://a.example/home/ann": "",
		"\x00 /home/ann": "",
	} {
		if got, n := paths.apply([]byte(old)); string(got) != cmp.Or(want, old) || (n == 0) != (want == "") {
			t.Errorf("%q became %q, with %d changes", old, got, n)
		}
	}
}

func TestAFolderWithASpaceIsQuotedForTheShell(t *testing.T) {
	got := quoteIn(`/a b/x "/a b/y" '/a b' \" /a b`, []string{"/a b"})
	if want := `'/a b'/x "/a b/y" '/a b' \" '/a b'`; got != want {
		t.Errorf("got %s, want %s", got, want)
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
