package crontab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"keeptime/adapters"
)

// shape writes each of our lines as its job's name, and joins the lines with |.
func shape(content string) string {
	var lines []string
	for _, l := range parseTable(content).lines {
		if l.own != nil {
			l.text = l.own.job.Name()
		}
		lines = append(lines, strings.TrimPrefix(l.text, adoptedPrefix))
	}
	return strings.Join(lines, "|")
}

func TestWhereALineGoes(t *testing.T) {
	old, _ := renderLine(testProgram, testJob())
	listed := adapters.Installed{ID: "k:a:job#1", Revision: old, Launcher: testProgram}
	job := testJob()
	job.Key, job.Cron, job.Command = "k:a:new", "0 0 * * *", []string{"/bin/sh", "-c", "x"}
	create := adapters.Change{Action: adapters.Create, Key: job.Key, New: job}
	renamed := create
	renamed.Former = "k:a:job"
	update, remove := adapters.Change{Action: adapters.Update, Old: listed, New: testJob("y")}, adapters.Change{Action: adapters.Remove, Old: listed}
	const off = adoptedPrefix
	for _, c := range []struct {
		before  string
		changes []adapters.Change
		want    string
	}{
		{"A=1\nSHELL=/bin/fish", []adapters.Change{create}, "A=1|SHELL=/bin/fish|new"},
		{"A=1\nSHELL=/bin/perl", []adapters.Change{create}, "A=1|new|SHELL=/bin/perl"},
		{old + "\nA=1", []adapters.Change{update}, "job|A=1"},
		{"SHELL=/bin/perl\n" + old, []adapters.Change{update}, "job|SHELL=/bin/perl"},
		{old + "\nA=1", []adapters.Change{remove, renamed}, "new|A=1"},
		{off + "@hourly x\n" + off + "@daily x\nA=1", []adapters.Change{create}, "@hourly x|@daily x|new|A=1"},
		{off + "@daily y\n" + off + "@hourly x\nA=1", []adapters.Change{create}, "@daily y|@hourly x|new|A=1"},
		{off + "@daily x\n" + old + "\nA=1", []adapters.Change{create}, "@daily x|job|A=1|new"},
		{"@daily x\nA=1", []adapters.Change{create}, "@daily x|A=1|new"},
	} {
		if got, err := parseTable(c.before+"\n").edit(c.changes, testProgram); err != nil || shape(got) != c.want {
			t.Errorf("got %s, %v, want %s", shape(got), err, c.want)
		}
	}
	if _, err := parseTable(old+"\n").edit([]adapters.Change{{Action: adapters.Create, Key: "k:a:job"}}, testProgram); !errors.Is(err, adapters.ErrStale) {
		t.Errorf("a second creation gave %v", err)
	}
}

func TestASuccessorIsAddedOnce(t *testing.T) {
	before := parseTable("@daily a\n@daily b\n")
	var adoptions []adapters.Adoption
	for _, l := range before.foreignLines() {
		adoptions = append(adoptions, adapters.Adoption{Original: l.describe(on(debian())), Successor: testJob()})
	}
	if got, err := before.adopt(adoptions, testProgram); err != nil || shape(got) != "@daily a|job|@daily b" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatAListingNotices(t *testing.T) {
	ours, _ := renderLine(testProgram, testJob())
	for content, want := range map[string]string{
		"A=1\nLOGNAME=x\n" + ours + "\nB=2\n":            "[A=1]",
		ours + " 2>&1\n":                                 "[] line",
		strings.Replace(ours, "7,22,", "7,", 1) + "\n":   "[] wakes",
		strings.Replace(ours, "keep time", "old ", 1):    "[] program warning",
		"SHELL=/bin/perl\n" + ours + "\n":                "[SHELL=/bin/perl] position",
		"RANDOM_DELAY=5\n" + ours + "\n":                 "[RANDOM_DELAY=5] RANDOM_DELAY",
		ours + "\n" + strings.TrimLeft(ours, "7") + "\n": "[] warning",
	} {
		listing := parseTable(content).list("k:a:", testProgram, noFlaws)
		got := fmt.Sprint(listing.Jobs[0].HostVariables)
		for _, d := range listing.Jobs[0].Deviations {
			got += " " + d.Field
		}
		if got += strings.Repeat(" warning", len(listing.Warnings)); got != want {
			t.Errorf("%q gave %s, want %s", content, got, want)
		}
	}
}

func TestEachChangeIsBackedUpOnce(t *testing.T) {
	host := New(Options{Backups: t.TempDir()})
	for i := range 2 * (keptBackups + 2) {
		if err := host.backUp(fmt.Sprint(i / 2)); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(host.options.Backups, "*"))
	if oldest, _ := os.ReadFile(files[0]); len(files) != keptBackups || string(oldest) != "2" {
		t.Errorf("there are %d backups, from %q on", len(files), oldest)
	}
}

// fakeCrontab puts a crontab program on PATH, and returns the file in which it logs its flags.
func fakeCrontab(t *testing.T, script string) (log string) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "crontab"), []byte("#!/bin/sh\nprintf %s \"$1\" >>\"$0.log\"\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return filepath.Join(dir, "crontab.log")
}

func TestOnlyCronsOwnWordsMeanAnEmptyCrontab(t *testing.T) {
	for script, isEmpty := range map[string]bool{
		"echo no crontab for me >&2; exit 1": true, `echo "can't open 'me': No such file or directory" >&2; exit 1`: true,
		"echo you are not allowed >&2; exit 1": false, "printf '@daily cut'": false,
	} {
		fakeCrontab(t, script)
		if _, err := New(Options{}).List(t.Context(), "k:"); (err == nil) != isEmpty {
			t.Errorf("%s gave %v", script, err)
		}
	}
}

func TestOnlyALiveLineNeedsToKnowItsCron(t *testing.T) {
	for prefix, want := range map[string]string{"": "-l-V", adoptedPrefix: "-l"} {
		log := fakeCrontab(t, "case $1 in -V) echo cronie 1.7.2;; *) echo '"+prefix+"@daily -n a';; esac")
		host := New(Options{})
		_, err := host.List(t.Context(), "k:")
		found := listForeign(t, host)
		if calls, _ := os.ReadFile(log); err != nil || string(calls) != want || (found[0].LeftOut == "") != (prefix == "") {
			t.Errorf("the calls were %q, and gave %+v, %v", calls, found, err)
		}
	}
}

func TestTheCronIsIdentifiedOnce(t *testing.T) {
	log := fakeCrontab(t, "case $1 in -V) echo cronie 1.7.2;; *) echo '@daily a';; esac")
	host := New(Options{})
	for range 2 {
		if _, err := host.List(t.Context(), "k:"); err != nil {
			t.Fatal(err)
		}
		listForeign(t, host)
	}
	if calls, _ := os.ReadFile(log); string(calls) != "-l-V-l" {
		t.Errorf("the calls were %q", calls)
	}
}

func TestSomeFilesAreRefusedWhole(t *testing.T) {
	for content, want := range map[string]string{
		"@daily a\r@daily b\n": "carriage return", "@daily a\r": "carriage return", "@daily a\r\n": "",
		"@daily root /bin/true\n": "system crontab", "@daily root /bin/true\n@daily /bin/true\n": "", "a\x00": "NUL",
	} {
		path := filepath.Join(t.TempDir(), "crontab")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(Options{File: path}).Foreign(t.Context()); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

func TestAGuardedCommandIsPointedOut(t *testing.T) {
	for command, want := range map[string]bool{
		"[ -e a ] && b && c": true, "[[ -e a ]] && b | c": true, "test -e a": false, "[ -e a ] && b || c": false, "[ -e a ] && b; c": false, "a && b": false,
	} {
		if got := parseScript(command).isGuarded(); got != want {
			t.Errorf("%s gave %t", command, got)
		}
	}
}

func TestAChangeIsRedoneOnACrontabThatWasEditedMeanwhile(t *testing.T) {
	log := fakeCrontab(t, `case $1 in -) exec /bin/cat >"$0.new";; esac; read calls <"$0.log"; [ "$calls" = -l ] || echo @daily added`)
	host := New(Options{Program: testProgram, Backups: t.TempDir()})
	_, listErr := host.List(t.Context(), "k:")
	_, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Create, Key: "k:a:job", New: testJob()}})
	installed, _ := os.ReadFile(strings.TrimSuffix(log, "log") + "new")
	backups, _ := os.ReadDir(host.options.Backups)
	if err := errors.Join(listErr, err); err != nil || shape(string(installed)) != "@daily added|job" || len(backups) != 1 {
		t.Errorf("installed %q with %d backups, %v", installed, len(backups), err)
	}
}

func TestAListingWithEscapesNeedsTheExactText(t *testing.T) {
	for edited, want := range map[string]string{`a\r\n`: "a\r\n", `a\\r\n`: "a\\r\n", `b\n`: ""} {
		fakeCrontab(t, "printf '"+edited+"'")
		if got, err := exact(t.Context(), "a\\r\n"); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v", edited, got, err)
		}
	}
	if got := withoutBanner("# DO NOT EDIT THIS FILE\n# (a)\n# (b)\n# (c)\n"); got != "# (c)\n" {
		t.Errorf("without its banner, the listing is %q", got)
	}
}

func TestNoDaemonIsAWarningOnlyWhereAJobNeedsOne(t *testing.T) {
	if runtime.GOOS != "linux" || hasSystemdCron() {
		t.Skip("here Keeptime cannot tell whether cron runs")
	}
	ours, _ := renderLine(testProgram, testJob())
	for _, c := range []struct {
		content, file          string
		running                []daemon
		disabled, hidden, want bool
	}{
		{content: ours, want: true}, {}, {content: ours, disabled: true}, {content: ours, file: "f"}, {content: ours, hidden: true},
		{content: ours, running: []daemon{{}}},
	} {
		host, job := New(Options{File: c.file}), testJob()
		host.listed, host.daemons, job.Disabled = parseTable(c.content), func() ([]daemon, bool) { return c.running, !c.hidden }, c.disabled
		if found, _ := host.Inspect(t.Context(), []adapters.Job{job}); (found.Warnings != nil) != c.want {
			t.Errorf("%+v gave %q", c, found.Warnings)
		}
	}
}

func TestWhatCronCannotHoldIsNamed(t *testing.T) {
	often := testJob()
	often.Cron = "@every 90s"
	for want, c := range map[string]struct {
		program string
		job     adapters.Job
	}{
		"whole minutes": {testProgram, often}, "into a script": {testProgram, testJob(strings.Repeat("a", longestCommand))},
		"absolute path": {"reconcile", testJob()}, "cannot call": {"/bin/other", testJob()},
	} {
		if _, err := New(Options{Program: c.program}).Normalize(c.job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
