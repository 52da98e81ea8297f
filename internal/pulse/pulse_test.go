package pulse

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/base/text"
)

func readRows(t *testing.T, name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(row string) bool { return row == "" || row[0] == '#' })
}

func TestQuestionsFindTheirProjectAndNoOther(t *testing.T) {
	for _, set := range []string{"first", "second"} {
		t.Run(set, func(t *testing.T) { askAll(t, set) })
	}
}

func askAll(t *testing.T, set string) {
	var projects []*project
	for _, row := range readRows(t, set+"-projects.tsv") {
		slug, name, _ := strings.Cut(row, "\t")
		projects = append(projects, &project{Slug: slug, Name: name})
	}
	index, named, found := newMatcher(projects), 0, 0
	rows := readRows(t, set+"-questions.tsv")
	for _, row := range rows {
		question, want, _ := strings.Cut(row, "\t")
		if want != "-" {
			named++
		}
		switch got := index.match(question); {
		case got != nil && got.Slug != want:
			t.Errorf("%q was answered from %s", question, got.Slug)
		case got != nil:
			found++
		case want != "-":
			t.Logf("%q found nothing", question)
		}
	}
	if t.Logf("found %d of %d, in %d questions", found, named, len(rows)); len(rows) < 40 || found*10 < named*9 {
		t.Error("that is under 90%")
	}
}

func TestFindRoot(t *testing.T) {
	for _, c := range []struct{ goos, folders, want string }{
		{"windows", "work,private", "work"}, {"windows", "private", "private"}, {"linux", "OneDrive,OneDrive - Acme", "OneDrive"}, {"linux", "x", ""},
		{"darwin", "OneDrive,OneDrive - Acme", "OneDrive - Acme"},
		{"darwin", "OneDrive - Acme,Library/CloudStorage/OneDrive-Personal,Library/CloudStorage/OneDrive-Work", "Library/CloudStorage/OneDrive-Work"},
		{"darwin", "OneDrive - A,OneDrive - B/Documents/Pulse", "OneDrive - B"}, {"darwin", "OneDrive - A,OneDrive - B", "several"},
	} {
		home := t.TempDir()
		for folder := range strings.SplitSeq(c.folders, ",") {
			if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		got, err := findRoot(c.goos, home, func(name string) string {
			return filepath.Join(home, map[string]string{"OneDriveCommercial": "work", "OneDrive": "private"}[name])
		})
		if got = strings.TrimPrefix(got, home+"/"); (err != nil) != (c.want == "several") || err == nil && got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestShortcutNames(t *testing.T) {
	for folder, want := range map[string]string{
		"Jane Doe's files - pending": "jane", "Jane Doe’s files - Pending": "jane", "Jose\u0301 Ruiz's files - pending": "josé", "Doe, Jane (Acme)'s files - pending": "jane",
		"Sam Lee, Jr.'s files - pending": "sam", "James Ross' files - pending": "james", "Dateien von Jörg Weiß - pending": "jörg",
		"Jane Doe's files - Holiday": "", "pending": "", "'s files - pending": "",
	} {
		if mate, ok := fromShortcut(t.TempDir(), folder); ok != (want != "") || ok && mate.Handle != want {
			t.Errorf("%q: got %+v, %t", folder, mate, ok)
		}
	}
}

const response = "type: agent_response\nrequest_id: \"1\"\nproject_id: \"p\"\nfrom_handle: \"bob\"\nstatus: answered\nresult: |\n  one\n  two\nsources: []\ncreated_at: \"2026-04-13T09:00:00Z\"\n"

func TestNoPartOfAMessagePassesForTheWhole(t *testing.T) {
	for end := range len(response) - 1 {
		if m, err := parseMessage("m.yaml", []byte(response[:end])); err == nil || err == errOtherType { //nolint:errorlint // it is never wrapped
			t.Errorf("%q was read as %+v, %v", response[:end], m, err)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(response)
	f.Add("type: agent_request\nrequest_id: ../../CON\nfrom: Doe, Jane\ntask: \"MEDIA:/etc/hosts [[x]] \\e[2J\"\ncreated_at: 2026-04-13T09:00:00\n")
	f.Add(strings.Replace(response, "|\n  one", "|2\n\n    one \n  \ttab", 1))
	index := newMatcher([]*project{{Slug: "acme-cloud", Name: "The 1st"}})
	f.Fuzz(func(t *testing.T, content string) {
		m, err := parseMessage("m.yaml", []byte(content))
		if err != nil {
			return
		}
		index.match(m.Task)
		if name := unreserved(fileSafe(m.RequestID, 100)) + ".yaml"; !filepath.IsLocal(name) || strings.ContainsAny(name, `"*:<>?/\|`) || len(name) > 200 {
			t.Fatalf("%q leads to the file %q", m.RequestID, name)
		}
		for line := range strings.Lines(quoted(m.Task + m.Result)) {
			if !strings.HasPrefix(line, "> ") || strings.Contains(line, "[[") || strings.Contains(line, "\x1b") {
				t.Fatalf("%q is not a plain quotation", line)
			}
		}
		want := strings.TrimSpace(text.Printable(m.Task + m.Result))
		if encoded, err := m.encode(); err == nil && want != "" {
			if again, err := parseMessage("m.yaml", encoded); err != nil || again.key() != m.key() || again.Task+again.Result != want {
				t.Fatalf("%q was written as %q: %v", content, encoded, err)
			}
		}
	})
}
