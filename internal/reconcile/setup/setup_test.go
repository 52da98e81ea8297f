package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

func TestIgnorePrivateFiles(t *testing.T) {
	for before, want := range map[string]string{
		"":                           "agent-state/\nsecrets/\n*.env\nINTERACTION_CONTRACT.md\n",
		"bin\r\n/secrets/*\r\n*.env": "bin\r\n/secrets/*\r\n*.env\r\nagent-state/\r\nINTERACTION_CONTRACT.md\r\n",
		"!*.env\nagent-state\n":      "!*.env\nagent-state\nsecrets/\nINTERACTION_CONTRACT.md\n",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, ".gitignore")
		_ = os.WriteFile(path, []byte(before), 0o600)
		err := IgnorePrivateFiles(workspace.Dir(dir))
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestADryRunOfInitWritesNothing(t *testing.T) {
	dir := workspace.Dir(filepath.Join(t.TempDir(), "new"))
	done, err := Init(t.Context(), dir, Choices{Host: "Crontab", Agent: "null", Zone: "Asia/Tokyo"}, true, nil)
	if err != nil || safefile.Exists(string(dir)) || !strings.Contains(done.Draft, `agent: "null"`) || !strings.Contains(done.Draft, "host: crontab") {
		t.Errorf("got %s, %v", done.Draft, err)
	}
}
