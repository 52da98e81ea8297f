// Package e2e tests the built programs as their users run them.
package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"keeptime/internal/testhost"
)

var programs = []string{"reconcile", "heartbeat", "remind", "obligations-check", "pulse-poll"}

// bin holds the programs. guards holds a crontab, an openclaw and a systemctl that refuse, so that no test can reach
// those of whoever runs it.
var bin, guards string

func TestMain(m *testing.M) {
	root, err := os.MkdirTemp("", "keeptime-e2e")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil {
		bin, guards = filepath.Join(root, "bin"), filepath.Join(root, "guards")
		err = build()
	}
	code := 1
	if err != nil {
		fmt.Println(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(root)
	os.Exit(code)
}

func build() error {
	compile := exec.Command("go", "build", "-tags", "faults", "-o", bin+"/", "../cmd/...")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0") // as in a release, so that they run in a container
	if out, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	refuse := []byte("#!/bin/sh\necho 'not for tests' >&2\nexit 9\n")
	return errors.Join(os.Mkdir(guards, 0o700), os.WriteFile(filepath.Join(guards, "systemctl"), refuse, 0o700),
		os.WriteFile(filepath.Join(guards, "kubectl"), refuse, 0o700),
		os.WriteFile(filepath.Join(guards, "crontab"), refuse, 0o700), os.WriteFile(filepath.Join(guards, "openclaw"), refuse, 0o700))
}

// dependOnSource looks at every source file, so that `go test` does not repeat a cached result after one has changed. It
// cannot see by itself what build has compiled, and it notes only what is looked at during a test.
var dependOnSource = sync.OnceFunc(func() {
	for _, folder := range []string{"../adapters", "../cmd", "../internal", "../skills"} {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
})

func safePath() string { return bin + ":" + guards + ":/usr/bin:/bin" }

// user is someone with a scratch home.
type user struct {
	t    *testing.T
	home string
	env  []string
	// launcher goes before every command, to start it in another mount namespace.
	launcher []string
}

// newUser also keeps the test out of -short, which has time only for the scripts.
func newUser(t *testing.T, env ...string) *user {
	testhost.NotShort(t)
	dependOnSource()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return &user{t: t, home: home, env: append([]string{"HOME=" + home, "PATH=" + safePath(), "TZ=UTC"}, env...)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name, content string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	must(u.t, os.WriteFile(u.path(name), []byte(content), 0o700))
}

// read gives "" for a missing file.
func (u *user) read(name string) string {
	data, _ := os.ReadFile(u.path(name))
	return string(data)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(bin, program)
	}
	argv := slices.Concat(u.launcher, []string{program}, args)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = u.env, u.home
	return cmd
}

type outcome struct {
	stdout, stderr string
	exit           int
}

func finish(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the exit code tells
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// breach says how an outcome breaks the contract that all programs share, or is "".
func (o outcome) breach(wantExit int) string {
	switch {
	case o.exit != wantExit:
		return fmt.Sprintf("exit %d, want %d", o.exit, wantExit)
	case strings.TrimSpace(o.stdout) == "" || !strings.HasSuffix(o.stdout, "\n"):
		return "no line on stdout"
	case o.exit != 1 && o.stderr != "":
		return "stderr is not empty, though the run did not fail"
	}
	return ""
}

// exits runs a program, holds it to the contract, and returns its stdout.
func (u *user) exits(code int, program string, args ...string) string {
	u.t.Helper()
	o := finish(u.command(program, args...))
	if breach := o.breach(code); breach != "" {
		u.t.Fatalf("%s %q: %s\n%s%s", program, args, breach, o.stdout, o.stderr)
	}
	return o.stdout
}

func (u *user) run(program string, args ...string) string {
	u.t.Helper()
	return u.exits(0, program, args...)
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// tick is what cron would start at a time for a job in the file crontab.
func (u *user) tick(name, now string) *exec.Cmd {
	cmd := u.command("/bin/sh", "-c", "exec "+tickCommand(u.read("crontab"), name))
	cmd.Env = append(slices.Clone(cmd.Env), "KEEPTIME_NOW="+now)
	return cmd
}
