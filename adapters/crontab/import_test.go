package crontab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/internal/testhost"
)

// adoptionsOf gives each job a short successor of its own.
func adoptionsOf(originals []adapters.Foreign) []adapters.Adoption {
	var adoptions []adapters.Adoption
	for i, original := range originals {
		job := testJob()
		job.Key = fmt.Sprintf("new:new:%d", i)
		adoptions = append(adoptions, adapters.Adoption{Original: original, Successor: job})
	}
	return adoptions
}

func listForeign(t *testing.T, host *Host) []adapters.Foreign {
	t.Helper()
	found, err := host.Foreign(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAdoptOnTheRealCrontab(t *testing.T) {
	cron := testhost.NewCron(t)
	t.Setenv("PATH", cron.Bin+":"+os.Getenv("PATH"))
	t.Setenv("TZ", "Pacific/Chatham")
	const before = "@daily a\r\nMAILTO=me\n@daily a\r\nSHELL=/bin/perl\n@daily b\n"
	cron.Install(t, before)
	backups := t.TempDir()
	host := New(Options{Program: testProgram, Backups: backups})
	adoptions := adoptionsOf(listForeign(t, host))
	if job := adoptions[0].Original.Job; job.Command[2] != "a\r" || job.Zone == "Pacific/Chatham" {
		t.Errorf("the first job is %+v", job)
	}
	successor := func(i int) string {
		line, _ := renderLine(testProgram, adoptions[i].Successor)
		return line + "\n"
	}
	const off = adoptedPrefix
	want := off + "@daily a\r\n" + successor(0) + "MAILTO=me\n" + off + "@daily a\r\n" + successor(1) + successor(2) + "SHELL=/bin/perl\n" + off + "@daily b\n"
	for _, some := range [][]adapters.Adoption{adoptions[1:2], adoptions} {
		if err := host.Adopt(t.Context(), some); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, cron.Content(t)); diff != "" {
		t.Error(diff)
	}
	if files, _ := os.ReadDir(backups); len(files) != 2 {
		t.Errorf("two writes left %d backups", len(files))
	}
	if listing, err := host.List(t.Context(), "new:new:"); err != nil || len(listing.Jobs) != 3 || listing.Warnings != nil {
		t.Errorf("List gives %+v, %v", listing, err)
	}
}

func TestForeignAfterListReadsNothing(t *testing.T) {
	cron := testhost.NewCron(t)
	t.Setenv("PATH", cron.Bin)
	cron.Install(t, "@daily a\n")
	host := New(Options{Program: testProgram})
	if _, err := host.List(t.Context(), "k:a:"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	if got := listForeign(t, host); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAChangedOriginalIsStale(t *testing.T) {
	for after, want := range map[string]error{
		"A=1\n@daily b\n": adapters.ErrStale, "A=2\n@daily a\n": adapters.ErrStale, "A=1\n#@daily a\n": adapters.ErrStale,
		"A=1\n#Ansible: a\n@daily a\n": adapters.ErrStale, "@hourly new\nA=1\n@daily a\n": nil,
	} {
		path := filepath.Join(t.TempDir(), "crontab")
		write := func(content string) {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		host := New(Options{File: path, Program: testProgram})
		write("A=1\n@daily a\n")
		adoptions := adoptionsOf(listForeign(t, host))
		write(after)
		err := host.Adopt(t.Context(), adoptions)
		if got, _ := os.ReadFile(path); !errors.Is(err, want) || (string(got) == after) != (want != nil) {
			t.Errorf("%q gives %v, and becomes %q", after, err, got)
		}
	}
}

// Whatever the crontab, an adoption can be undone byte for byte, and changes no job's identity.
func FuzzAdopt(f *testing.F) {
	f.Add(foreign)
	f.Add("# name\nA = 'b'\n*/5 1-3 * jan 7 TOKEN=x flock -n l a \\% \"#\" %in\\\n@reboot a\n@reboot a\nSHELL=/bin/perl\n@daily b\n")
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, adoptedPrefix) || strings.Contains(content, "new:new:") {
			return
		}
		before := parseTable(content)
		var originals []adapters.Foreign
		for _, line := range before.foreignLines() {
			originals = append(originals, line.describe(on(debian())))
		}
		if len(originals) == 0 {
			return
		}
		adopted, err := before.adopt(adoptionsOf(originals), testProgram)
		if err != nil {
			t.Fatal(err)
		}
		after := parseTable(adopted)
		if !slices.EqualFunc(after.foreignLines(), originals, func(l foreignLine, o adapters.Foreign) bool {
			return l.adopted && l.id == o.ID && l.revision() == o.Revision
		}) {
			t.Errorf("%+v became %+v", originals, after.foreignLines())
		}
		restored := slices.DeleteFunc(after.lines, func(l line) bool { return strings.Contains(l.text, "new:new:") })
		if !slices.EqualFunc(restored, before.lines, func(a, b line) bool { return strings.TrimPrefix(a.text, adoptedPrefix) == b.text }) {
			t.Errorf("going back gives %+v", restored)
		}
	})
}
