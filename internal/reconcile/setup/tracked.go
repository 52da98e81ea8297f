package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/workspace"
)

// WarnOfTracked returns a warning if git tracks a file that belongs to one machine. .gitignore does not affect those.
func WarnOfTracked(ctx context.Context, dir workspace.Dir) []string {
	argv := []string{"git", "ls-files", "--", filepath.Base(dir.ContractFile()), filepath.Base(dir.State())}
	out, err := child.Output(ctx, child.Command{Argv: argv, Dir: string(dir)})
	if err != nil || len(out) == 0 { // with no git, or no repository, nothing is tracked
		return nil
	}
	return []string{fmt.Sprintf("git tracks files that belong to this machine alone, so a clone on another would conflict; "+
		"in %s, run `git rm -r --cached --ignore-unmatch %s`, and commit", dir, strings.Join(argv[3:], " "))}
}
