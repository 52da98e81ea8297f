package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

const (
	busyConfig = `crontab: {file: ~/crontab}
channels: {telegram: {type: command, command: "cat >>~/sent"}}
obligations: {skill_command: [sh, -c, "echo ran >>~/ran"]}
jobs:
  watches: {run: obligations-check, every: 15m}
  pulse: {run: pulse-poll, every: 5m}
  plain: {every: 1d, catch_up: 1d, command: "mktemp ~/plain.XXXXXX"}
`
	pulseHome = "OneDrive/Documents/Pulse/"
	bobsInbox = "OneDrive/Bob Stone's files - pending"
	noon      = "2027-01-05T12:00:00Z"
	request   = "type: agent_request\nrequest_id: r1\nproject_id: acme\nfrom_handle: bob\ntask: News?\ncreated_at: 2027-01-05\n"
	response  = "type: agent_response\nrequest_id: %s\nproject_id: %q\nfrom_handle: bob\nstatus: answered\nresult: Answer %[1]s.\ncreated_at: 2027-01-05\n"
)

// busyUser uses all five programs, and has work waiting for each.
func busyUser(t *testing.T) *user {
	u := newUser(t, "KEEPTIME_NOW=2027-01-04T10:00:00Z")
	u.write("crontab", "0 5 * * * theirs\n")
	u.write(".keeptime/keeptime.yaml", busyConfig)
	u.run("remind", confirmDaily...)
	u.run("reconcile", "apply")
	u.run("remind", "request", "add", "--kind", "review", "--prompt", "First?")
	u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", "Watch fired.")
	u.write(bobsInbox+"/.keep", "")
	u.run("pulse-poll", "setup", "--handle", "me")
	u.write(pulseHome+"projects/acme.yaml", "status: active\n")
	u.run("pulse-poll", "share", "acme", "--always")
	u.write(pulseHome+"jobs/pending/request.yaml", request)
	u.write(pulseHome+"jobs/pending/enrich.yaml", fmt.Sprintf(response, "a", "acme"))
	u.write(pulseHome+"jobs/pending/general.yaml", fmt.Sprintf(response, "b", ""))
	u.write(pulseHome+"jobs/pending/orphan.yaml", fmt.Sprintf(response, "c", "gone"))
	return u
}

func (u *user) sh(script string) {
	u.t.Helper()
	if o := finish(u.command("/bin/sh", "-ec", script)); o.exit != 0 {
		u.t.Fatalf("%s: %+v", script, o)
	}
}

func (u *user) count(pattern string) int {
	found, _ := filepath.Glob(u.path(pattern))
	return len(found)
}

// occurs holds a text to between least and most copies of a phrase.
func (u *user) occurs(text, phrase string, least, most int) {
	u.t.Helper()
	if n := strings.Count(text, phrase); n < least || n > most {
		u.t.Errorf("%q occurs %d times, want %d to %d, in:\n%s", phrase, n, least, most, text)
	}
}

// A write is a command to break, with a shell script that prepares for it, and the next run with its checks.
type write struct {
	prepare string
	command func(u *user) *exec.Cmd
	recover func(u *user)
}

func call(line string) func(*user) *exec.Cmd {
	words := strings.Fields(line)
	return func(u *user) *exec.Cmd { return u.command(words[0], words[1:]...) }
}

// repeated is a command whose next run is itself.
func repeated(prepare, line string, check func(u *user)) write {
	words := strings.Fields(line)
	return write{prepare, call(line), func(u *user) { u.run(words[0], words[1:]...); check(u) }}
}

// ticked breaks a tick and the job under it. Delivery is at least once, and each of the two faults may repeat a message.
func ticked(prepare, job string, check func(u *user)) write {
	return write{prepare, func(u *user) *exec.Cmd { return u.tick(job, noon) }, func(u *user) {
		u.sh("mkdir -p read; mv \"" + bobsInbox + "\"/* read || true") // a teammate does not wait for our next run
		u.fire(0, job, "2027-01-05T12:15:00Z")
		u.fire(0, job, "2027-01-05T12:30:00Z")
		check(u)
	}}
}

func inSync(u *user) {
	u.run("reconcile", "check")
	u.occurs(u.read("crontab"), "0 5 * * * theirs\n", 1, 1)
}

func repliedOnce(u *user) {
	if sent := u.count("read/*") + u.count(bobsInbox+"/*.yaml"); sent != 1 || u.count(pulseHome+"jobs/completed/*response-me*") != 1 {
		u.t.Errorf("Bob got %d replies, and %d copies were kept", sent, u.count(pulseHome+"jobs/completed/*response-me*"))
	}
}

const addSkill = "obligations-check cancel all --project p; obligations-check add --project p --after 0 --max-fires 1 --skill s --gate "

var writes = map[string]write{
	"init":   repeated("rm -r .keeptime", "reconcile init --crontab-file crontab", func(u *user) { u.run("reconcile", "validate") }),
	"apply":  repeated("sed -i 's/15m/30m/; s/plain/renamed/' .keeptime/keeptime.yaml", "reconcile apply", inSync),
	"remove": repeated("", "reconcile remove --yes", func(u *user) { u.occurs(u.read("crontab"), "\n", 1, 1) }),
	"move": repeated("sed -i 's,~/crontab,~/second,' .keeptime/keeptime.yaml", "reconcile apply", func(u *user) {
		inSync(u)
		u.occurs(u.read("crontab")+u.read("second"), " tick ", 4, 4)
	}),
	"adopt": repeated("echo 'TOKEN=abc\n0 6 * * * one\n0 7 * * * two' >>crontab", "reconcile import --adopt one two", func(u *user) {
		inSync(u)
		u.occurs(u.read("crontab"), " tick ", 6, 6)
		u.occurs(u.read("crontab"), "\n0 6 * * * one", 0, 0)
		u.occurs(u.read(".keeptime/keeptime.yaml"), "env_file", 2, 2)
		u.occurs(u.read(".keeptime/secrets/token.env"), "abc", 1, 1)
	}),
	"heartbeat": repeated("", "heartbeat --strict", func(*user) {}),
	"confirm": repeated("", "remind setup confirm --at 11:00", func(u *user) {
		inSync(u)
		u.occurs(u.read("crontab"), "0 11 * * *", 1, 1)
		u.occurs(u.read(".keeptime/INTERACTION_CONTRACT.md"), "`0 11 * * *`", 1, 1)
	}),
	"ask": repeated("sed -i 's/: \"configured\"/: \"needs-owner-question\"/' .keeptime/agent-state/managed-scheduling.json", "remind setup ask",
		func(u *user) { u.occurs(u.run("remind", "list"), "(setup)", 1, 1) }),
	"request add": repeated("", "remind request add --kind review --prompt Second?", func(u *user) { u.occurs(u.run("remind", "list"), "?", 2, 3) }),
	"obligation add": repeated("", "obligations-check add --project p --after 1h", func(u *user) {
		u.occurs(u.run("obligations-check", "list", "--project", "p"), "next eval", 2, 3)
	}),
	"cancel": repeated("", "obligations-check cancel all --project p", func(u *user) { contains(u.t, u.run("obligations-check", "list", "--project", "p"), "No active") }),
	"approve": {addSkill + "approve; obligations-check --project p", call("obligations-check approve ob-20270104-002 --project p"), func(u *user) {
		finish(call("obligations-check approve ob-20270104-002 --project p")(u))
		u.run("obligations-check", "--project", "p")
		u.occurs(u.read("ran"), "ran", 1, 1)
	}},
	"pulse setup": repeated("mkdir -p OneDrive/Documents/Pulse-Team/me; mv "+pulseHome+"jobs OneDrive/Documents/Pulse-Team/me", "pulse-poll setup --remove-legacy",
		func(u *user) { contains(u.t, u.run("pulse-poll", "inbox"), "4 messages") }),
	"pulse ask": repeated("", "pulse-poll ask --all Hello? --project acme", func(u *user) { u.occurs(u.read(pulseHome+"projects/acme.yaml"), "pending", 1, 1) }),
	"pulse reply": {"", call("pulse-poll reply r1 --result Yes."), func(u *user) {
		u.run("pulse-poll")
		repliedOnce(u)
	}},
	"pulse share": repeated("pulse-poll unshare acme", "pulse-poll share acme --text Fine.", func(u *user) {
		contains(u.t, u.run("pulse-poll", "preview", "How is Acme?"), "> Fine.")
	}),
	"new project": ticked("echo 'status: new' >"+pulseHome+"projects/gone.yaml", "pulse", func(u *user) {
		repliedOnce(u) // and he is asked nothing
		u.occurs(u.read("sent"), "What do you know about gone?", 1, 3)
		u.occurs(u.read(pulseHome+"projects/gone.yaml"), "[TEAM]", 1, 1) // from the adopted orphan
	}),
	"job": ticked("", "plain", func(u *user) {
		if runs := u.count("plain.*"); runs != 1 {
			u.t.Errorf("the job ran %d times", runs)
		}
	}),
	"notice": ticked("", "watches", func(u *user) { u.occurs(u.read("sent"), "Watch fired.", 1, 3) }),
	"action": ticked(addSkill+"autonomous", "watches", func(u *user) {
		u.occurs(u.read("ran"), "ran", 1, 1)
		u.occurs(u.read("sent"), "[ob-20270104-002]", 1, 4)
	}),
	"poll": ticked("", "pulse", func(u *user) {
		repliedOnce(u)
		u.occurs(u.read(pulseHome+"projects/acme.yaml"), "[TEAM]", 1, 1)
		u.occurs(u.read("sent"), "Answer b.", 1, 3)
		if u.count(pulseHome+"jobs/pending/*") != 0 || u.count(pulseHome+"jobs/completed/*.yaml") != 5 || u.count(pulseHome+".broadcast-orphans/*.yaml") != 1 {
			u.t.Error("a message is not where it belongs")
		}
	}),
}

func (u *user) everyFileOpens() {
	must(u.t, filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); filepath.Ext(path) == ".json" && !json.Valid(data) {
			u.t.Errorf("%s holds %q", path, data)
		}
		return err
	}))
}

// Each command is killed at every write step in turn, finds the disk full from every step on, and runs on a file
// system that really is full.
func TestSurvival(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	for name, w := range writes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, saved := busyUser(t), t.TempDir()
			u.sh(w.prepare + "\ncp -a . " + saved)
			attempt := func(what string, breakIt func(*exec.Cmd) *exec.Cmd) outcome {
				u.sh("find . -mindepth 1 -delete; cp -a " + saved + "/. .")
				o := finish(breakIt(w.command(u)))
				if o.exit > 0 && o.breach(o.exit) != "" {
					t.Errorf("%s", o.breach(o.exit))
				}
				u.everyFileOpens()
				if w.recover(u); t.Failed() {
					t.Fatalf("after %s: %+v", what, o)
				}
				return o
			}
			for step := 1; ; step++ {
				with := func(fault string) outcome {
					fault = fmt.Sprintf("KEEPTIME_FAULT=%s:%d", fault, step)
					return attempt(fault, func(cmd *exec.Cmd) *exec.Cmd { cmd.Env = append([]string{fault}, cmd.Env...); return cmd })
				}
				if with("kill").exit == 0 {
					if step == 1 {
						t.Fatal("it was never killed")
					}
					break
				}
				with("full")
			}
			testhost.NeedMounts(t)
			if o := attempt("a full disk", u.onFullDisk); o.exit != 1 {
				t.Errorf("on a full disk: %+v", o)
			}
		})
	}
}

// onFullDisk runs a command with the home on a small file system that has been filled, and keeps what it leaves.
func (u *user) onFullDisk(cmd *exec.Cmd) *exec.Cmd {
	const script = `mount --bind "$HOME" "$0" && mount -t tmpfs -o size=1m none "$HOME" && cp -a "$0/." "$HOME" && cd "$HOME" || exit 9
cat /dev/zero >filler 2>/dev/null
"$@"; status=$?
rm filler; find "$0" -mindepth 1 -delete; cp -a . "$0"; exit $status`
	wrapped := u.command("/usr/bin/unshare", append([]string{"-m", "sh", "-c", script, u.t.TempDir()}, cmd.Args...)...)
	wrapped.Env = cmd.Env
	return wrapped
}
