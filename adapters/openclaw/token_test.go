package openclaw

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadToken(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"token", "\uFEFFabc\r\n", "abc"},
		{"token", "a pass phrase\n", "a pass phrase"},
		{"token", "hush\nand more\n", ""},
		{"token", "\n", ""},
		{"openclaw.json", "{gateway: {auth: {token: 'abc'}}, // a comment\n}", "abc"},
		{"openclaw.json", `{"gateway": {"auth": {"mode": "password", "token": "old", "password": "abc"}}}`, "abc"},
		{"openclaw.json", `{"gateway": {"auth": {"password": "abc"}}}`, "abc"},
		{"openclaw.json", `{"gateway": {"auth": {"mode": "token", "password": "hush"}}}`, ""},
		{"openclaw.json", `{"gateway": {"auth": {"token": "${hush}"}}}`, ""},
		{"openclaw.json", `{"gateway": {"auth": {"token": {"source": "env", "id": "hush"}}}}`, ""},
		{"openclaw.json", `{"gateway": {"auth": {"mode": "password", "password": "abc", "token": {"source": "env"}}}}`, "abc"},
		{"openclaw.json", `{"gateway": hush`, ""},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := readToken(path); got != c.want || (err == nil) != (c.want != "") || err != nil && strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gives %q, %v", c.content, got, err)
		}
	}
}
