package crontab

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/testhost"
	"keeptime/internal/tick"
	"keeptime/internal/tick/args"
)

const (
	testProgram = "/opt/keep time/reconcile"
	foreign     = "# mine\r\nSHELL=/bin/bash\nMAILTO=\"\"\n\n  5 4 * * *\ttr -d '\\r' \xff\b # hosttest:main:plain\n"
)

func conform(t *testing.T, host adapters.Host, get func() string, put func(string)) {
	put(foreign)
	hosttest.Run(t, hosttest.Subject{
		Host: host, Supervises: true, Executor: &tick.Ticker{}, Agent: "main", Delivery: adapters.Delivery{Channel: "team", To: "#ops room", Account: "bot"},
		Foreign: func(*testing.T) string { return get() },
		Tamper: func(_ *testing.T, job adapters.Installed) {
			put(strings.Replace(get(), job.Revision, "#"+job.Revision+" 2>&1", 1))
		},
		Duplicate: func(_ *testing.T, job adapters.Installed) { put(get() + job.Revision + "\n") },
	})
}

func TestFileConforms(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crontab")
	conform(t, New(Options{File: path, Program: testProgram}), func() string {
		data, _ := os.ReadFile(path)
		return string(data)
	}, func(content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRealCrontabConforms(t *testing.T) {
	cron := testhost.NewCron(t)
	t.Setenv("PATH", cron.Bin+":"+os.Getenv("PATH"))
	conform(t, New(Options{Program: testProgram}), func() string { return cron.Content(t) }, func(content string) { cron.Install(t, content) })
}

func testJob(args ...string) adapters.Job {
	return adapters.Job{
		Key: "k:a:job", Workspace: "/w", Dir: "/w", Cron: "7 9 * * *", Zone: "UTC", Timeout: time.Minute,
		Command: append([]string{"/bin/x"}, args...), Env: map[string]string{},
	}
}

func TestEveryShellReadsALineAlike(t *testing.T) {
	testhost.NotShort(t)
	program := filepath.Join(t.TempDir(), "it's 100% reconcile")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s\\0' \"$@\" >&2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	job := testJob(hosttest.AwkwardArguments...)
	line, err := renderLine(program, job)
	if err != nil {
		t.Fatal(err)
	}
	for _, shell := range []string{"sh", "bash", "zsh", "tcsh", "fish"} {
		if _, err := exec.LookPath(shell); err != nil {
			t.Run(shell, func(t *testing.T) { testhost.Missing(t, shell, "sudo apt-get install "+shell) })
			continue
		}
		// Debian's cron treats % and \ before the shell does; BusyBox and supercronic do not.
		for _, command := range []string{testhost.CronCommand(line), strings.SplitN(line, " ", 6)[5]} {
			cmd := exec.Command(shell, "-c", command)
			cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + t.TempDir()}
			out, err := cmd.CombinedOutput()
			words := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
			dashes := slices.Index(words, "--")
			if err != nil || dashes < 0 {
				t.Fatalf("%s: %v: %q", shell, err, out)
			}
			got, err := args.Parse(words[1:dashes], words[dashes+1:])
			if diff := cmp.Diff(job, got); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", shell, err, diff)
			}
		}
	}
}

func TestOnlyTheWholeMarkMakesALineOurs(t *testing.T) {
	line, _ := renderLine("/bin/reconcile", testJob())
	for edited, ours := range map[string]bool{
		line: true, "#" + line: true, line + "\r": true, line + " 2>&1 # note": true, line + " 'open": true,
		"@daily /old/reconcile tick k:a:job": true, "@daily X=1 /bin/reconcile tick k:a:job": false, "@daily (/bin/reconcile tick k:a:job)": false,
		"# k:a:job": false, "0 5 * * * backup # k:a:job": false, "0 5 * * * /bin/echo tick k:a:job": false,
		"0 5 * * * echo /bin/reconcile tick k:a:job": false, "# see how it is done /bin/reconcile tick k:a:job": false,
		strings.Replace(line, "tick", "tock", 1): false, strings.Replace(line, "k:a:", "xk:a:", 1): false,
		line + "0 5 * * * backup": false, line + " @daily backup >/dev/null": false, "X=" + line: false,
		line + "MAILTO=me": false, line + "# my note": false, line[:70] + "5 4 * * * /usr/bin/foreign": false,
	} {
		if got := len(parseTable(edited+"\n").list("k:a:", "", noFlaws).Jobs) == 1; got != ours {
			t.Errorf("%q: ours is %t, want %t", edited, got, ours)
		}
	}
}

func TestArgumentsThatLookLikeACrontabLineReadBack(t *testing.T) {
	words := []string{"x >/dev/null", discardStdout, "@daily", "5", "*", "V=1", "'", "%", `\`, "--", "#", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		job := testJob()
		for range random.IntN(10) {
			job.Command = append(job.Command, words[random.IntN(len(words))])
		}
		line, _ := renderLine(testProgram, job)
		if own := parseLine(line); own == nil || !cmp.Equal(job, own.job) {
			t.Fatalf("%q reads back as %+v", line, own.job)
		}
	}
}

func TestWake(t *testing.T) {
	for _, c := range []struct {
		cron    string
		catchUp time.Duration
		want    string
	}{
		{"7 9 * * 1", 0, "7,22,37,52 * * * *"}, {"*/10 * * * *", 0, "*/5 * * * *"},
		{"0 9 * * *", time.Hour, "0,15,30,45 * * * *"}, {"0 9 * * *", 10 * time.Minute, "* * * * *"},
	} {
		if got, _ := wake(adapters.Job{Cron: c.cron, CatchUp: c.catchUp}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func FuzzQuoting(f *testing.F) {
	for _, seed := range append(hosttest.AwkwardArguments, "{0x41}", "{0x4{0x41}}", "\xff", "\u00a0", "(a)", ">/dev/null 0 5 * * * x") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		job := testJob(word)
		job.Env["V"], job.Delivery.To = word, word
		line, err := renderLine(testProgram, job)
		if err != nil {
			return // too long
		}
		jobs := parseTable(line+"\n").list("k:a:", testProgram, noFlaws).Jobs
		if strings.ContainsAny(line, "\n\r\x00") || !strings.HasSuffix(testhost.CronCommand(line), discardStdout) || len(jobs) != 1 {
			t.Fatalf("%q broke the line %q", word, line)
		}
		if diff := cmp.Diff(job, jobs[0].Job); diff != "" || len(jobs[0].Deviations) > 0 {
			t.Fatalf("%q came back changed: %v\n%s", line, jobs[0].Deviations, diff)
		}
	})
}

func FuzzTable(f *testing.F) {
	line, _ := renderLine(testProgram, testJob())
	for _, seed := range []string{foreign, line + "\n# " + line + "\n", "SHELL=/bin/false\n", "no newline", "\xff k:a: >/dev/null>/dev/null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		parseTable(content).list("k:a:", testProgram, noFlaws)
		job := testJob()
		job.Key = "fuzz:a:job"
		if strings.Contains(content, "fuzz") {
			return
		}
		added, err := parseTable(content).edit([]adapters.Change{{Action: adapters.Create, Key: job.Key, New: job}}, testProgram)
		if err != nil {
			return // too many lines
		}
		jobs := parseTable(added).list("fuzz:a:", testProgram, noFlaws).Jobs
		if len(jobs) != 1 || len(jobs[0].Deviations) > 0 {
			t.Fatalf("%q lists as %+v", added, jobs)
		}
		removed, err := parseTable(added).edit([]adapters.Change{{Action: adapters.Remove, Key: job.Key, Old: jobs[0]}}, testProgram)
		if err != nil || removed != content && removed != content+"\n" {
			t.Fatalf("%q came back as %q, %v", content, removed, err)
		}
	})
}

func noFlaws() flaws { return flaws{} }
