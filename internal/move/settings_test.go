//go:build unix

package move

import (
	"strings"
	"testing"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
)

func TestASettingIsMappedByWhatItsKeyMeans(t *testing.T) {
	// NEW stands where the path has to change, and OLD where it must not.
	old, now := strings.NewReplacer("NEW", "/home/ann", "OLD", "/home/ann"), strings.NewReplacer("NEW", "/home/ann/x", "OLD", "/home/ann")
	for _, c := range []struct{ source, only, shown string }{
		{"defaults: {env: {DATA: NEW/data}}", "", "NEW/data"},
		{"openclaw: {command: NEW/it's/openclaw}", "", "NEW/it's/openclaw"},
		{"pulse: {teammates: {bob: NEW/bob}}", "", "NEW/bob"},
		{"pulse: {answer_command: [python3, NEW/answer.py]}", "", "python3 NEW/answer.py"},
		{"channels: {chat: {token_file: NEW/token}}", "", "NEW/token"},
		{"x-notes: {dir: OLD}\npath: NEW/bin", "", "NEW/bin"},
		{"action: {args: NEW/app}\nnotes: {dir: OLD}", "action", "NEW/app"},
		{"condition: {all: [{dir: NEW/app}]}", "condition", "NEW/app"},
	} {
		var mapped []Mapped
		got, err := config.Edited("", []byte(old.Replace(c.source+"\n")), func(root yamlfile.Mapping) error {
			var only []string
			if c.only != "" {
				only = []string{c.only}
			}
			mapped, _ = annsPaths.inSettings(root, only...)
			return nil
		})
		if err != nil || string(got) != now.Replace(c.source+"\n") || len(mapped) != 1 || mapped[0].After != now.Replace(c.shown) {
			t.Errorf("%s became %s, shown as %q: %v", c.source, got, mapped, err)
		}
	}
}
