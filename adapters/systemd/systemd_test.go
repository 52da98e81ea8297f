package systemd

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/testhost"
	"keeptime/internal/tick"
)

const (
	testProgram = "/opt/keep time $5 100%/reconcile"
	theirTimer  = "[Timer]\nOnCalendar=2199-01-01\n"
	theirJob    = "[Service]\nExecStart=/bin/true\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func get(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func start(t *testing.T) (*testhost.Systemd, *Host) {
	manager := testhost.StartSystemd(t, filepath.Join(t.TempDir(), "a home"))
	t.Setenv("PATH", manager.Bin+":"+os.Getenv("PATH"))
	return manager, &Host{program: testProgram}
}

func testJob(key string) adapters.Job {
	return adapters.Job{Key: key, Workspace: "/w", Dir: "/w", Cron: "7 9 * * *", Zone: "UTC", Timeout: time.Minute, Command: []string{"/bin/x"}}
}

func create(t *testing.T, host *Host, job adapters.Job) error {
	_, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Create, Key: job.Key, New: job}})
	return err
}

func only(t *testing.T, host *Host, key string) adapters.Installed {
	t.Helper()
	listing, err := host.List(t.Context(), key)
	if err != nil || len(listing.Jobs) != 1 {
		t.Fatalf("listed %+v, %v", listing, err)
	}
	return listing.Jobs[0]
}

func TestRealManagerConforms(t *testing.T) {
	manager, host := start(t)
	put(t, manager.Units+"/hosttest:main:theirs.timer", theirTimer)
	put(t, manager.Units+"/hosttest:main:theirs.service", theirJob)
	manager.Systemctl(t, "start", "hosttest:main:theirs.timer")
	hosttest.Run(t, hosttest.Subject{
		Host: host, Supervises: true, Executor: &tick.Ticker{}, Agent: "main", Delivery: adapters.Delivery{Channel: "team", To: "#ops room"},
		Foreign: func(t *testing.T) string {
			found := manager.Systemctl(t, "list-units", "--all", "--plain", "hosttest*.timer")
			must(t, filepath.WalkDir(manager.Units, func(path string, entry os.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					found += path + get(path)
				}
				return err
			}))
			return found
		},
		Tamper: func(t *testing.T, job adapters.Installed) {
			path := filepath.Join(manager.Units, job.Key+".service")
			put(t, path, strings.Replace(get(path), "[Service]\n", "[Service]\nNice=5\n", 1))
			manager.Systemctl(t, "disable", "--now", job.Key+".timer")
		},
	})
}

func TestHandEditsAreDriftThatAnUpdateRepairs(t *testing.T) {
	manager, host := start(t)
	job := testJob("k:a:job+1@x")
	name := unitName(job.Key)
	timer, service := filepath.Join(manager.Units, name+".timer"), filepath.Join(manager.Units, name+".service")
	must(t, create(t, host, job))
	for _, test := range []struct {
		want string
		edit func()
	}{
		{"timer stopped", func() { manager.Systemctl(t, "stop", name+".timer") }},
		{"timer started, though disabled", func() { manager.Systemctl(t, "disable", name+".timer") }},
		{"service disabled", func() { manager.Systemctl(t, "disable", name+".service") }},
		{"timer disabled", func() {
			link := filepath.Join(manager.Units, "timers.target.wants", name+".timer")
			must(t, errors.Join(os.Remove(link), os.Symlink(os.DevNull, link)))
		}},
		{"timer masked", func() {
			must(t, os.Remove(timer))
			manager.Systemctl(t, "mask", name+".timer")
		}},
		{"service masked", func() { put(t, service, "") }},
		{"timer missing", func() { must(t, os.Remove(timer)) }},
		{"service missing", func() { must(t, os.Remove(service)) }},
		{"service edited by hand", func() { put(t, service, strings.Replace(get(service), " tick ", " ", 1)) }},
		{"wakes *-*-* 10:07:00 UTC", func() { put(t, timer, strings.Replace(get(timer), "09:07", "10:07", 1)) }},
		{"timer changed since it was loaded", func() { put(t, timer, get(timer)) }},
	} {
		test.edit()
		edited := only(t, host, job.Key)
		if d := edited.Deviations; len(d) != 1 || d[0].Field+" "+d[0].Old != test.want || edited.Workspace != job.Workspace {
			t.Errorf("want %q, got %+v", test.want, edited)
		}
		_, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Update, Key: job.Key, Old: edited, New: job}})
		must(t, err)
		repaired := only(t, host, job.Key)
		state := manager.Systemctl(t, "show", "-p", "ActiveState,UnitFileState", "--value", name+".timer")
		if len(repaired.Deviations) > 0 || repaired.Disabled || state != "active\nenabled" {
			t.Fatalf("after %q, an update left %q and %+v", test.want, state, repaired)
		}
	}
}

func TestATimerThatOutlivesItsFilesIsListedAndRemoved(t *testing.T) {
	manager, host := start(t)
	const prefix = "k:a+b:"
	put(t, filepath.Join(manager.Units, unitName(prefix+"theirs")+".timer"), theirTimer)
	put(t, filepath.Join(manager.Units, unitName(prefix+"theirs")+".service"), theirJob)
	must(t, create(t, host, testJob(prefix+"job")))
	manager.Systemctl(t, "start", unitName(prefix+"theirs")+".timer")
	must(t, os.RemoveAll(manager.Units))

	left := only(t, host, prefix)
	if left.Key != prefix+"job" || len(left.Deviations) == 0 {
		t.Fatalf("listed %+v", left)
	}
	_, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Remove, Key: left.Key, Old: left}})
	must(t, err)
	if state := manager.Systemctl(t, "show", "-p", "ActiveState", "--value", unitName(left.Key)+".timer"); state != "inactive" {
		t.Errorf("after its removal the timer is %s", state)
	}
}

func TestForeignUnitsAndDropInsAreLeftAlone(t *testing.T) {
	manager, host := start(t)
	for key, file := range map[string]string{
		"k:a:service":   manager.Units + "/k:a:service.service",
		"k:a:timer":     manager.Units + "/k:a:timer.timer",
		"k:a:elsewhere": filepath.Join(manager.Units, "../../../.local/share/systemd/user/k:a:elsewhere.service"),
	} {
		put(t, file, theirJob)
		manager.Systemctl(t, "daemon-reload")
		if obstacle := obstacleTo(t, host, testJob(key)); !strings.Contains(obstacle, file) {
			t.Errorf("the obstacle to %s is %q", key, obstacle)
		}
		if err := create(t, host, testJob(key)); !errors.Is(err, adapters.ErrRejected) || get(file) != theirJob {
			t.Errorf("creating %s gave %v, and left %q", key, err, get(file))
		}
	}

	must(t, create(t, host, testJob("k:b:job")))
	dropIn := manager.Units + "/k:b:job.timer.d/more.conf"
	put(t, dropIn, theirTimer)
	manager.Systemctl(t, "daemon-reload")
	listing, err := host.List(t.Context(), "k:b:")
	if err != nil || len(listing.Advice) != 1 || !strings.Contains(listing.Advice[0], dropIn) {
		t.Fatalf("listed %+v, %v", listing, err)
	}
	theirs := manager.Units + "/k:b:job.service"
	put(t, theirs, theirJob)
	_, err = host.Apply(t.Context(), []adapters.Change{{Action: adapters.Remove, Key: "k:b:job", Old: only(t, host, "k:b:")}})
	if err != nil || get(dropIn) != theirTimer || get(theirs) != theirJob || get(manager.Units+"/k:b:job.timer") != "" {
		t.Errorf("a removal gave %v, and left %q and %q", err, get(dropIn), get(theirs))
	}

	manager.Stop()
	if listing, err := host.List(t.Context(), "none:"); err == nil {
		t.Errorf("a stopped manager listed %+v", listing)
	}
}

func obstacleTo(t *testing.T, host *Host, job adapters.Job) string {
	t.Helper()
	_, err := host.List(t.Context(), "k:")
	must(t, err)
	found, err := host.Inspect(t.Context(), []adapters.Job{job})
	must(t, err)
	return found.Obstacles[job.Key]
}

func TestADropInThatDecidesOnARunIsDriftThatNoApplyMends(t *testing.T) {
	manager, host := start(t)
	job := testJob("k:a:job")
	must(t, create(t, host, job))
	for _, test := range []struct{ folder, content, want string }{
		{"k:a:job.service.d", "[Service]\nNice=5\n#ExecStart=\nExecStartPost=/bin/true\n[Unit]\nOnFailure=tell.service", ""},
		{"k:a:job.service.d", "[Service]\nExecStart=\nExecStart=/bin/true", "ExecStart="},
		{"k:a:job.service.d", "[Service]\n  RemainAfterExit = yes", "RemainAfterExit="},
		{"k:a:job.service.d", "[Service]\nExecStartPre=/bin/false", "ExecStartPre="},
		{"k:a:job.service.d", "[Service]\r# a note \\\rRemainAfterExit\\\r=yes\r", "RemainAfterExit="},
		{"k:a:job.service.d", "[Service]\nEnvironment=A=1 \\\n Unit=x", ""},
		{"service.d", "[Unit]\nConditionPathExists=/nowhere", "ConditionPathExists="},
		{"k:a:job.timer.d", "[Timer]\nOnCalendar=\nOnCalendar=2199-01-01", "OnCalendar="},
		{"k:a:job.timer.d", "[Timer]\nUnit=other.service", "Unit="},
	} {
		file := filepath.Join(manager.Units, test.folder, "override.conf")
		put(t, file, test.content)
		manager.Systemctl(t, "daemon-reload")
		installed := only(t, host, "k:")
		if got := fmt.Sprint(installed.Deviations); !strings.Contains(got, test.want) || (got == "[]") != (test.want == "") {
			t.Errorf("with %q, the deviations are %s", test.content, got)
		}
		_, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Update, Key: job.Key, Old: installed, New: installed.Job}})
		if errors.Is(err, adapters.ErrRejected) != (test.want != "") || get(file) != test.content {
			t.Errorf("with %q, an update gave %v", test.content, err)
		}
		must(t, os.Remove(file))
	}
}

func TestAnOldSystemdIsRefused(t *testing.T) {
	for version, want := range map[string]bool{"239 (239-82.el8)\n": true, "v241": true, "242": false, "252.39-1~deb12u1": false, "unknown": false} {
		found, _ := (&Host{version: version, pairs: map[string]pair{"k:a:job": {}}}).Inspect(t.Context(), []adapters.Job{testJob("k:a:job")})
		if got := found.Obstacles["k:a:job"]; (got != "") != want {
			t.Errorf("%q: got %q", version, got)
		}
	}
}

func TestAServiceThatFailsBeforeTickIsReported(t *testing.T) {
	manager, _ := start(t)
	for name, test := range map[string]struct {
		program, dropIn string
		reported        bool
	}{
		"gone":   {"/nowhere/reconcile", "", true},
		"before": {"/bin/true", "[Service]\nExecStartPre=/bin/false", true},
		"ran":    {"/bin/false", "", false}, // tick keeps its own record of a job that fails
	} {
		host, key := &Host{program: test.program}, "k:a:"+name
		if test.dropIn != "" {
			put(t, filepath.Join(manager.Units, key+".service.d", "override.conf"), test.dropIn)
		}
		must(t, create(t, host, testJob(key)))
		manager.Systemctl(t, "start", "--no-block", key+".service")
		testhost.Eventually(t, "the service has failed", func() bool {
			return manager.Systemctl(t, "show", "-p", "ActiveState", "--value", key+".service") == "failed"
		})
		listing, err := host.List(t.Context(), key)
		if err != nil || strings.Contains(strings.Join(listing.Warnings, "\n"), "could not start") != test.reported {
			t.Errorf("%s: warnings %q, %v", name, listing.Warnings, err)
		}
	}
}

func TestWhatSystemdCannotDoIsNamed(t *testing.T) {
	for want, change := range map[string]func(*adapters.Job, *Host){
		"mail: output":        func(j *adapters.Job, _ *Host) { j.MailOutput = true },
		"prompt":              func(j *adapters.Job, _ *Host) { j.Prompt = "Hello" },
		"whole minutes":       func(j *adapters.Job, _ *Host) { j.Cron = "@every 90s" },
		"2199":                func(j *adapters.Job, _ *Host) { j.Cron = "@at 2200-01-01T00:00:00Z" },
		"shorten its name":    func(j *adapters.Job, _ *Host) { j.Key += strings.Repeat("x", longestName) },
		"into a script":       func(j *adapters.Job, _ *Host) { j.Stdin = strings.Repeat("x", longestCommand) },
		"plain absolute path": func(_ *adapters.Job, o *Host) { o.program = "/it's/reconcile" },
	} {
		job, host := testJob("k:a:job"), &Host{program: testProgram}
		change(&job, host)
		if _, err := host.Normalize(job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want a blocker with %q, got %v", want, err)
		}
	}
}

func TestLingeringIsAskedFor(t *testing.T) {
	folder := t.TempDir()
	jobs := []adapters.Job{testJob("k:a:job")}
	if got := warnOfNoLingering(jobs, folder); len(got) != 1 || !strings.Contains(got[0], "enable-linger") {
		t.Errorf("without lingering: %q", got)
	}
	me, err := user.Current()
	must(t, err)
	put(t, filepath.Join(folder, me.Username), "")
	if got := warnOfNoLingering(jobs, folder); len(got) != 0 {
		t.Errorf("with lingering: %q", got)
	}
}
