package pulse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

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
		got = strings.TrimPrefix(got, home+"/")
		if (err != nil) != (c.want == "several") || err == nil && got != c.want {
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
	index := match.New([]match.Project{{Slug: "acme-cloud", Name: "The 1st"}})
	f.Fuzz(func(t *testing.T, content string) {
		m, err := parseMessage("m.yaml", []byte(content))
		if err != nil {
			return
		}
		index.Find(m.ProjectID, m.Task)
		if name := unreserved(fileSafe(m.RequestID, 100)) + ".yaml"; !filepath.IsLocal(name) || strings.ContainsAny(name, `"*:<>?/\|`) || len(name) > 200 {
			t.Fatalf("%q leads to the file %q", m.RequestID, name)
		}
		for line := range strings.Lines(safeQuote(m.Task + m.Result)) {
			if !strings.HasPrefix(line, "> ") || strings.Contains(line, "[[") || strings.Contains(line, "\x1b") {
				t.Fatalf("%q is not a plain quotation", line)
			}
		}
		want := strings.TrimSpace(text.Printable(m.Task + m.Result))
		if encoded, err := m.encode(); err == nil && want != "" {
			if again, err := parseMessage("m.yaml", encoded); err != nil || again.idKey() != m.idKey() || again.Task+again.Result != want {
				t.Fatalf("%q was written as %q: %v", content, encoded, err)
			}
		}
	})
}
