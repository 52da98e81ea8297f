//go:build unix

package child

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/secret"
)

func shell(line string) Command { return Command{Argv: Shell(line)} }

func TestOutputIsBounded(t *testing.T) {
	flood := shell("head -c 100000 /dev/zero | tr '\\0' x; echo end")
	flood.Limit = 1024
	result, err := Run(t.Context(), flood)
	if err != nil || len(result.Stdout) != 1024 || !result.Cut || len(result.Tail) != tailSize || !strings.HasSuffix(result.Tail, "xend\n") {
		t.Errorf("kept %d and %d bytes, cut %t, %v", len(result.Stdout), len(result.Tail), result.Cut, err)
	}
	if _, err := Output(t.Context(), flood); err == nil {
		t.Error("a cut answer passed for a whole one")
	}
	if out, err := Output(t.Context(), Command{Argv: []string{"cat"}, Stdin: strings.NewReader("abc"), Limit: 3}); string(out) != "abc" || err != nil {
		t.Errorf("an answer that just fits gave %q, %v", out, err)
	}
}

func TestSecretsAndColoursAreTakenOut(t *testing.T) {
	c := shell(`printf 'hun\033[0mter2 plain '; printf 'hunter2 hunt' >&2`)
	c.PlainText, c.Secrets = true, secret.List{"hunter2", "plain"}
	if r, err := Run(t.Context(), c); err != nil || string(r.Stdout) != "[hidden] [hidden] " || r.Stderr != "[hidden] hunt" || r.Whole != nil {
		t.Errorf("got %+v, %v", r, err)
	}
	c.Transcript = &Transcript{OnePipe: true, Secrets: secret.List{"hunter2"}}
	r, err := Run(t.Context(), c)
	if err != nil || string(r.Whole) != "[hidden] plain [hidden] hunt" || r.Tail != "[hidden] [hidden] [hidden] hunt" || r.Stderr != "" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestFailingDiffersFromNotStarting(t *testing.T) {
	if r, err := Run(t.Context(), shell("echo why >&2; exit 3")); err == nil || r.ExitCode != 3 || r.Explain(err).Error() != "sh: exit status 3: why" {
		t.Errorf("got %+v, %v", r, err)
	}
	for why, c := range map[string]Command{
		"not found":           {Argv: []string{"sh"}, Env: []string{"PATH=/bin", "PATH=/nowhere"}},
		"no such file":        {Argv: []string{"/nowhere/sh"}},
		"its folder /nowhere": {Argv: []string{"sh"}, Dir: "/nowhere"},
	} {
		if r, err := Run(t.Context(), c); !errors.Is(err, ErrNotStarted) || !strings.Contains(err.Error(), why) || r.ExitCode != -1 {
			t.Errorf("%s: got %v", why, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Command{Argv: []string{"/nowhere/sh"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interruption, got %v", err)
	}
}

func TestTheTimeLimit(t *testing.T) {
	c := Command{Argv: []string{"sleep", "0.05"}, Timeout: time.Millisecond}
	if _, err := Run(t.Context(), c); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
	c.Unlimited = true
	if _, err := Run(t.Context(), c); err != nil {
		t.Errorf("with no limit, got %v", err)
	}
}

func TestExists(t *testing.T) {
	t.Chdir("/")
	for _, c := range []struct {
		program, dir, path string
		want               bool
	}{
		{"sh", "/", "/bin", true}, {"/bin/sh", "/nowhere", "", true}, {"./sh", "/bin", "", true},
		{"sh", "/bin", "/nowhere", false}, {"sh", "/", "bin", false}, {"./sh", "/", "/bin", false},
	} {
		if got := Exists(c.program, c.dir, []string{c.path}); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
