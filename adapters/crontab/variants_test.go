package crontab

import (
	"strings"
	"testing"

	"keeptime/adapters"
)

func TestTheShortSpellingIsDriftOnlyWhereItBreaks(t *testing.T) {
	for _, c := range []struct {
		word  string
		cron  flaws
		drift bool
	}{
		{"#ops", flaws{}, false}, {"#ops", flaws{joinsSpaces: true}, false}, {"#ops", flaws{cutsAtHash: true}, true},
		{"a   b", flaws{}, false}, {"a   b", flaws{cutsAtHash: true}, false}, {"a   b", flaws{joinsSpaces: true}, true},
	} {
		job := testJob(c.word)
		job.Env["V"], job.Dir, job.Delivery.To = c.word, "/"+c.word, c.word
		short, _ := spellLine(testProgram, job, quote)
		line, _ := renderLine(testProgram, job)
		if strings.Contains(line, "#") || strings.Contains(line, "  ") {
			t.Errorf("not every cron reads %q", line)
		}
		table := parseTable(short + "\n" + line + "\n")
		got := table.list("k:a:", testProgram, func() flaws { return c.cron })
		if len(got.Jobs[0].Deviations) > 0 != c.drift || got.Jobs[1].Deviations != nil || got.Warnings != nil {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestALineTooLongToEscapeWarnsWhereItBreaks(t *testing.T) {
	line, err := renderLine(testProgram, testJob(strings.Repeat("#", 500)))
	if err != nil {
		t.Fatal(err)
	}
	table := parseTable(line + "\n")
	if got := table.list("k:a:", testProgram, noFlaws); got.Warnings != nil {
		t.Errorf("got %q", got.Warnings)
	}
	if got := table.list("k:a:", testProgram, func() flaws { return flaws{cutsAtHash: true} }); len(got.Warnings) != 1 || got.Jobs[0].Deviations != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAJobIsMutedByTheLastMailtoAboveIt(t *testing.T) {
	job := testJob()
	line, _ := renderLine(testProgram, job)
	for above, want := range map[string]bool{`MAILTO=""`: true, `MAILTO = ''`: true, `#MAILTO=""`: false, "MAILTO=\nMAILTO=me": false} {
		for _, below := range []string{"", line + "\nMAILTO=\n"} { // before it is installed, and after
			host := New(Options{File: "crontab"})
			host.listed = parseTable(above + "\n" + below)
			if found, _ := host.Inspect(t.Context(), []adapters.Job{job}); found.Muted[job.Key] != want {
				t.Errorf("%q and %q: muted is %t", above, below, !want)
			}
		}
	}
}

func TestWhichProgramsAreCrons(t *testing.T) {
	for command, want := range map[string]string{"/usr/sbin/cron -f": "/usr/sbin/cron -f", "busybox crond": "crond", "vi cron": "", "crontab -e": "", "": ""} {
		if got := strings.Join(cronArgs(strings.Fields(command)), " "); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
