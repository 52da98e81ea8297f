package systemd

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
)

// fakeManager puts a systemctl on PATH that only logs its commands. It returns a folder for units, and reads the log.
func fakeManager(t *testing.T) (folder string, commands func() string) {
	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "systemctl"), []byte("#!/bin/sh\nprintf '%s ' $2 >>\"$0.log\"\n"), 0o700))
	t.Setenv("PATH", bin)
	return t.TempDir(), func() string {
		defer os.Remove(filepath.Join(bin, "systemctl.log"))
		return strings.TrimSpace(get(filepath.Join(bin, "systemctl.log")))
	}
}

// loadedPair reads the test job's files, as a manager would hold them that has loaded both and started the timer.
func loadedPair(t *testing.T, folder string) pair {
	t.Helper()
	service, serviceErr := readUnit(folder, "k:a:job", ".service", "default.target")
	timer, timerErr := readUnit(folder, "k:a:job", ".timer", "timers.target")
	must(t, errors.Join(serviceErr, timerErr))
	service.state, timer.state = state{load: "loaded", active: "inactive"}, state{load: "loaded", active: "inactive"}
	if timer.enabled {
		timer.active = "active"
	}
	return pair{"k:a:job", service, timer}
}

func applyTo(t *testing.T, p pair, action adapters.Action, job adapters.Job) error {
	change := adapters.Change{Action: action, Old: adapters.Installed{Revision: p.revision()}, New: job}
	edits, err := (&Host{program: testProgram}).prepare([]adapters.Change{change}, []pair{p})
	return errors.Join(err, carryOut(t.Context(), edits))
}

func TestATimerIsRestartedOnlyIfItChanges(t *testing.T) {
	folder, commands := fakeManager(t)
	job := testJob("k:a:job")
	longer, moved, off := job, job, job
	longer.Timeout, moved.Cron, off.Disabled = time.Hour, "0 0 * * *", true
	for _, step := range []struct {
		job  adapters.Job
		want string
	}{{job, "daemon-reload start"}, {longer, "daemon-reload"}, {moved, "stop daemon-reload start"}, {off, "stop daemon-reload"}, {job, "daemon-reload start"}} {
		must(t, applyTo(t, loadedPair(t, folder), adapters.Update, step.job))
		installed := loadedPair(t, folder).installed(testProgram)
		if got := commands(); got != step.want || installed.Deviations != nil || installed.Disabled != step.job.Disabled || installed.Timeout != step.job.Timeout {
			t.Errorf("want %q, got %q and %+v", step.want, got, installed)
		}
	}
	must(t, applyTo(t, loadedPair(t, folder), adapters.Remove, adapters.Job{}))
	if left, _ := filepath.Glob(filepath.Join(folder, "*", "k:*")); left != nil || loadedPair(t, folder).isOurs() {
		t.Errorf("a removal left files or the links %q", left)
	}
}

func TestWhatIsNotOursIsNotWritten(t *testing.T) {
	for _, content := range []string{theirJob, theirJob + keySetting + "=k:a:other\n", ""} {
		folder, _ := fakeManager(t)
		path := filepath.Join(folder, "k:a:job.service")
		put(t, path, content)
		if err := applyTo(t, loadedPair(t, folder), adapters.Create, testJob("k:a:job")); !errors.Is(err, adapters.ErrRejected) || get(path) != content {
			t.Errorf("%q gave %v, and became %q", content, err, get(path))
		}
	}
	folder, _ := fakeManager(t)
	must(t, applyTo(t, loadedPair(t, folder), adapters.Create, testJob("k:a:job")))
	if _, err := new(Host).prepare([]adapters.Change{{Action: adapters.Remove}}, []pair{loadedPair(t, folder)}); !errors.Is(err, adapters.ErrStale) {
		t.Errorf("another revision gave %v", err)
	}
	for _, name := range []string{"k:a:job.service", "k:a:job.timer"} {
		put(t, filepath.Join(folder, name), theirJob)
		must(t, applyTo(t, loadedPair(t, folder), adapters.Remove, adapters.Job{}))
		if get(filepath.Join(folder, name)) != theirJob {
			t.Errorf("a removal took their %s", name)
		}
	}
}

func TestWhatTheManagerSaysIsNoticed(t *testing.T) {
	folder, _ := fakeManager(t)
	must(t, applyTo(t, loadedPair(t, folder), adapters.Create, testJob("k:a:job")))
	deciding, harmless := filepath.Join(folder, "a.conf"), filepath.Join(folder, "b c.conf")
	put(t, deciding, "[Timer]\n OnBootSec = 1\n")
	put(t, harmless, "[Service]\n#ExecStart=\nExecStartPost=/bin/true\n")
	same := filepath.Join(folder, "same.conf")
	put(t, same, "[Timer]\nAccuracySec=1s\n")
	const early, late = "Tue 2030-01-01 09:00:00 UTC", "Tue 2030-01-01 10:00:00 UTC"
	for _, c := range []struct{ service, timer, want string }{
		{"", "", ""},
		{"", "ActiveState=inactive", "timer stopped"},
		{"NeedDaemonReload=yes", "", "service changed since it was loaded"},
		{"LoadState=bad-setting", "", "service not loaded (bad-setting)"},
		{"", "LoadState=masked", "timer masked"},
		{"FragmentPath=" + deciding, "", "service someone else's, blocked"},
		{"ActiveState=failed\nExecMainStatus=203", "", "warned"},
		{"ActiveState=failed\nExecMainStatus=1", "", ""},
		{"SubState=auto-restart", "", "warned"},
		{"ActiveState=failed\nExecMainExitTimestamp=" + early, "", ""},
		{"ExecMainExitTimestamp=" + early, "LastTriggerUSec=" + late, "warned"},
		{"ExecMainStartTimestamp=" + early + "\nExecMainExitTimestamp=" + late, "LastTriggerUSec=" + late, ""},
		{"Job=7", "LastTriggerUSec=" + late, ""},
		{"ActiveState=failed\nExecMainStatus=2\nExecMainExitTimestamp=" + early, "", "warned"},
		{"SubState=auto-restart\nExecMainStatus=11\nExecMainExitTimestamp=" + early, "", "warned"},
		{"SubState=auto-restart\nExecMainStatus=9\nExecMainExitTimestamp=" + early, "", ""},
		{"", "DropInPaths=" + same, "advised"},
		{`DropInPaths="` + harmless + `"`, "", "advised"},
		{"", `DropInPaths="` + harmless + `" ` + deciding, "drop-in, advised"},
		{"ActiveState=failed\nStateChangeTimestamp=Mon 2001-01-01 09:00:00 UTC", "DropInPaths=" + same, "warned, advised"},
		{"ActiveState=failed\nStateChangeTimestamp=Fri 2100-01-01 09:00:00 UTC", "DropInPaths=" + same, "drop-in, warned, advised"},
	} {
		p := loadedPair(t, folder)
		p.service.state, p.timer.state = parseState("LoadState=loaded\n"+c.service), parseState("LoadState=loaded\nActiveState=active\n"+c.timer)
		var got []string
		for _, d := range p.installed(testProgram).Deviations {
			if d.Field != "drop-in" {
				d.Field += " " + d.Old
			}
			got = append(got, d.Field)
		}
		if p.warnings() != nil {
			got = append(got, "warned")
		}
		if p.advice() != nil {
			got = append(got, "advised")
		}
		if found, _ := (&Host{pairs: map[string]pair{p.key: p}}).Inspect(t.Context(), []adapters.Job{{Key: p.key}}); len(found.Obstacles) > 0 {
			got = append(got, "blocked")
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestOnlyAJobThatAlertsIsRestartedAfterAKill(t *testing.T) {
	job := testJob("k:a:job")
	quiet, atBoot := job, job
	quiet.NoAlert, quiet.KeepBackground, atBoot.Cron = true, true, "@reboot"
	for want, job := range map[string]adapters.Job{"mixed\nRestart=on-abnormal": job, "process\nRestart=no": quiet, "mixed\nRestart=no": atBoot} {
		if files, err := render(testProgram, job); err != nil || !strings.Contains(files.service, "KillMode="+want) {
			t.Errorf("no %q in %s, %v", want, files.service, err)
		}
	}
}

func TestADropInCannotKeepAJobFromBeingSwitchedOff(t *testing.T) {
	dropIn := filepath.Join(t.TempDir(), "a.conf")
	put(t, dropIn, "ExecStart=\n")
	host, job := &Host{program: testProgram}, testJob("k:a:job")
	for _, job.Disabled = range []bool{true, false} {
		_, err := host.prepare([]adapters.Change{{Action: adapters.Update, New: job}}, []pair{{service: unit{state: state{dropIns: []string{dropIn}}}}})
		if (err == nil) != job.Disabled {
			t.Errorf("with Disabled %t, got %v", job.Disabled, err)
		}
	}
}

func TestOnlyOurTimerIsOursWithoutItsFile(t *testing.T) {
	ours := state{active: "active", source: "/u/t", description: descriptionStart + "k:a:job"}
	stopped, elsewhere, theirs := ours, ours, ours
	stopped.active, elsewhere.source, theirs.description = "inactive", "/etc/t", "Mine"
	for i, s := range []state{ours, stopped, elsewhere, theirs} {
		if got := (pair{key: "k:a:job", timer: unit{path: "/u/t", state: s}}).isOurs(); got != (i == 0) {
			t.Errorf("%+v is ours: %t", s, got)
		}
	}
}

func TestAKeyIsReadFromAUnitsName(t *testing.T) {
	for file, want := range map[string]string{
		`k:a:b\x2bc-d.timer`: "k:a:b+c-d", "k:a:b.service": "k:a:b", "k:a:b.socket": "", "a.timer": "", `k:a:\x62.timer`: "",
	} {
		if key, ok := keyOf(file); ok != (want != "") || ok && key != want {
			t.Errorf("%s gave %q, %t", file, key, ok)
		}
	}
}

func TestAManagerThatSaysTooLittleIsAnError(t *testing.T) {
	fakeManager(t)
	_, folderErr := unitFolder(t.Context())
	if _, err := states(t.Context(), []string{"a.timer"}); err == nil || folderErr == nil {
		t.Errorf("got %v and %v", err, folderErr)
	}
}

// standIn is a manager that loads every unit, and keeps a file for each timer that it has started.
const standIn = `#!/bin/sh
home=${0%/*} command=$2
shift 2
case $command$1 in show--property=UnitPath) echo "$home/systemd/user.control /etc"; exit;; esac
for unit; do
	case $unit in -*) continue;; esac
	case $command in
	start) : >"$home/$unit";;
	stop) /bin/rm "$home/$unit";;
	show) [ -e "$home/$unit" ] && echo ActiveState=active || echo ActiveState=inactive; printf 'LoadState=loaded\n\n';;
	esac
done
`

func TestAStandInConforms(t *testing.T) {
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "systemctl"), []byte(standIn), 0o700))
	t.Setenv("PATH", home)
	units := filepath.Join(home, "systemd", "user")
	theirs := filepath.Join(units, "hosttest:main:theirs.service")
	put(t, theirs, theirJob)
	hosttest.Run(t, hosttest.Subject{
		Host: &Host{program: testProgram}, Supervises: true, Agent: "main", Delivery: adapters.Delivery{Channel: "team", To: "ops"},
		Foreign: func(*testing.T) string { return get(theirs) },
		Tamper: func(t *testing.T, job adapters.Installed) {
			must(t, os.Remove(filepath.Join(units, "default.target.wants", job.Key+".service")))
			must(t, os.Remove(filepath.Join(units, "timers.target.wants", job.Key+".timer")))
		},
	})
}
