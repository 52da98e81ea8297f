package setup

import (
	"fmt"
	"path/filepath"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// IgnorePrivateFiles keeps state and secrets out of git. It appends to .gitignore the patterns that it does not mention.
func IgnorePrivateFiles(dir workspace.Dir) error {
	path := filepath.Join(string(dir), ".gitignore")
	err := safefile.Edit(path, safefile.StoreLimit, func(old []byte) ([]byte, error) {
		content := string(old)
		mentioned := map[string]bool{}
		for line := range strings.Lines(content) {
			mentioned[strings.Trim(strings.TrimSuffix(strings.TrimSpace(line), "/*"), "\uFEFF!/")] = true
		}
		newline := "\n"
		if strings.Contains(content, "\r\n") {
			newline = "\r\n"
		}
		for _, pattern := range []string{"agent-state/", "secrets/", "*.env"} {
			if mentioned[strings.TrimSuffix(pattern, "/")] {
				continue
			}
			if content != "" && !strings.HasSuffix(content, "\n") {
				content += newline
			}
			content += pattern + newline
		}
		return []byte(content), nil
	})
	if err != nil {
		return fmt.Errorf("cannot keep state and secrets out of git: %w", err)
	}
	return nil
}
