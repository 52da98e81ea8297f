package setup

import (
	"fmt"
	"path/filepath"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// IgnorePrivateFiles keeps secrets out of git, and all that belongs to one machine: its state, and the contract, which
// describes its profile. It appends to .gitignore the patterns that it does not mention.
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
		for _, pattern := range []string{"agent-state/", "secrets/", "*.env", filepath.Base(dir.ContractFile())} {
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
