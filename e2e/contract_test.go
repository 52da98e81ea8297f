package e2e

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/testhost"
)

// For each program: a call that writes and starts a child, and the lock that it takes.
var demanding = map[string]struct{ args, lock string }{
	"reconcile":         {"apply", ".keeptime/agent-state/apply.lock"},
	"heartbeat":         {"", ""},
	"remind":            {"setup confirm --at 11:00", ".keeptime/agent-state/managed-scheduling.lock"},
	"obligations-check": {"--project p", ".claude/tasks/p/.obligations.state.lock"},
	"pulse-poll":        {"", pulseHome + ".keeptime/lock.tmp"},
}

// hang makes every child wait for ever, after leaving the file "hanging".
func hang(u *user) {
	u.write("hang/crontab", "#!/bin/sh\ntouch ~/hanging\nexec sleep 600\n")
	u.env = append(u.env, "PATH="+u.path("hang")+":"+safePath())
	u.run("obligations-check", "add", "--project", "p", "--jql", "a = b")
	u.write(".keeptime/keeptime.yaml", strings.Replace(busyConfig, "crontab: {file: ~/crontab}",
		"jira: {command: [~/hang/crontab]}\npulse: {answers: command, answer_command: [~/hang/crontab]}", 1))
}

func terminated(u *user, cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	must(u.t, cmd.Start())
	testhost.Eventually(u.t, "a child hangs", func() bool { return safefile.Exists(u.path("hanging")) })
	must(u.t, cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestAlwaysALine(t *testing.T) {
	t.Parallel()
	troubles := map[string]struct {
		run  func(u *user, program string, args []string) outcome
		says string
		fine []string // the programs that rightly do their job all the same
	}{
		"bad flag": {says: "unknown flag", run: func(u *user, program string, args []string) outcome {
			return finish(u.command(program, append(args, "--nonsense")...))
		}},
		"missing workspace": {says: "does not exist", run: func(u *user, program string, args []string) outcome {
			return finish(u.command(program, append(args, "-w", "nowhere")...))
		}},
		"read-only workspace": {says: "read-only", run: func(u *user, program string, args []string) outcome {
			testhost.NeedMounts(u.t)
			u.sh("sed -i s/15m/30m/ .keeptime/keeptime.yaml")
			return finish(u.command("/usr/bin/unshare", append([]string{"-m", "sh", "-c", `mount --bind -o ro ~ ~ && exec "$@"`, "sh", program}, args...)...))
		}},
		"no HOME": {says: "HOME", run: func(u *user, program string, args []string) outcome {
			u.env = slices.DeleteFunc(u.env, func(v string) bool { return strings.HasPrefix(v, "HOME=") })
			return finish(u.command(program, args...))
		}},
		"held lock": {says: "holds the lock", fine: []string{"heartbeat"}, run: func(u *user, program string, args []string) outcome {
			if lock := demanding[program].lock; lock != "" {
				unlock, err := safefile.Lock(u.t.Context(), u.path(lock), 0)
				must(u.t, err)
				defer unlock()
				args = append(args, "--timeout", "2s")
			}
			return finish(u.command(program, args...))
		}},
		"hung child": {says: "timed out", run: func(u *user, program string, args []string) outcome {
			hang(u)
			return finish(u.command(program, append(args, "--timeout", "500ms")...))
		}},
		"SIGTERM": {says: "terminated", run: func(u *user, program string, args []string) outcome {
			hang(u)
			return terminated(u, u.command(program, args...))
		}},
		"panic": {says: "internal error", run: func(u *user, program string, args []string) outcome {
			u.env = append(u.env, "KEEPTIME_FAULT=panic")
			return finish(u.command(program, args...))
		}},
	}
	for name, trouble := range troubles {
		for _, program := range programs {
			t.Run(name+"/"+program, func(t *testing.T) {
				t.Parallel()
				for _, format := range []string{"--json=false", "--json"} {
					o := trouble.run(busyUser(t), program, append(strings.Fields(demanding[program].args), format))
					failed := !slices.Contains(trouble.fine, program)
					if breach := o.breach(exitCode(failed)); breach != "" || failed && !strings.Contains(o.stdout, trouble.says) {
						t.Errorf("%s: %+v", breach, o)
					}
					var object struct{ Status, Summary string }
					if format == "--json" && (json.Unmarshal([]byte(o.stdout), &object) != nil || object.Status == "" || object.Summary == "" || strings.Count(o.stdout, "\n") != 1) {
						t.Errorf("not one object with a status and a summary: %s", o.stdout)
					}
				}
			})
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	u := busyUser(t)
	for file, reader := range map[string]struct {
		limit int
		call  string
	}{
		".keeptime/keeptime.yaml":             {4, "reconcile validate"},
		".claude/tasks/p/obligations.yaml":    {16, "obligations-check --project p"},
		pulseHome + "jobs/pending/large.yaml": {1, "pulse-poll inbox --strict"},
		pulseHome + "projects/acme.yaml":      {16, "pulse-poll --strict"},
	} {
		before := u.read(file)
		for want, content := range testhost.PastLimits(reader.limit << 20) {
			u.write(file, content)
			u.sh("touch -d '2 hours ago' '" + file + "'") // or Pulse would wait for sync to finish it
			if o := finish(call(reader.call)(u)); o.exit < 1 || !strings.Contains(o.stdout, want) || u.read(file) != content {
				t.Errorf("%s, want %q: %.300s", file, want, o.stdout)
			}
		}
		if u.write(file, before); before == "" {
			u.sh("rm '" + file + "'")
		}
	}
}
