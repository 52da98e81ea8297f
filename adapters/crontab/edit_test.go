package crontab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
