package config

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Find returns the permanent path of one of Keeptime's programs: beside the running one, else on the jobs' PATH. If
// the running one was called through a link, so is the one that is returned.
func (c *Config) Find(program workspace.Program) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell where this program is: %w", err)
	}
	folders := slices.DeleteFunc(append([]string{filepath.Dir(self)}, c.SearchPath()...), isGoRunFolder)
	// The Debian package has keeptime-remind, since the plain name may be another package's program.
	if found := cmp.Or(child.LookIn(folders[:min(1, len(folders))], "keeptime-"+string(program)), child.LookIn(folders, string(program))); found != "" {
		return asCalled(found), nil
	}
	if isGoRunFolder(filepath.Dir(self)) {
		return "", fmt.Errorf("`go run` makes a temporary program, which no job may name; run `make install` and use the installed %s", program)
	}
	return "", fmt.Errorf("the program %s is neither in %s nor on `path:`; install all of Keeptime's programs in one folder", program, filepath.Dir(self))
}

// asCalled returns the link to a program that lies in the folder from which this one was called, or else the program.
// Homebrew, Nix and stow keep such links, and delete their targets in an upgrade.
func asCalled(program string) string {
	called, err := exec.LookPath(os.Args[0])
	if err == nil {
		called, err = filepath.Abs(called)
	}
	link := filepath.Join(withoutSystemLinks(filepath.Dir(called)), filepath.Base(program))
	if err != nil || isGoRunFolder(filepath.Dir(link)) || !safefile.Same(link, program) {
		return program
	}
	return link
}

// withoutSystemLinks follows the links that belong to the machine's layout, and that no upgrade moves: the home folder,
// and those such as /bin -> /usr/bin.
func withoutSystemLinks(folder string) string {
	home, _ := os.UserHomeDir()
	if rest, err := filepath.Rel(home, folder); err == nil && filepath.IsLocal(rest) {
		return filepath.Join(workspace.RealPath(home), rest)
	}
	top, rest, _ := strings.Cut(strings.TrimPrefix(folder, "/"), "/")
	if target := workspace.RealPath("/" + top); strings.HasPrefix(folder, "/") && filepath.Base(target) == top {
		return filepath.Join(target, rest)
	}
	return folder
}

// isGoRunFolder knows both homes of a `go run` binary: go-build123/b001/exe, and ab/abcd…-d in the build cache.
func isGoRunFolder(folder string) bool {
	const cacheEntry = len("-d") + 64
	name := filepath.Base(folder)
	return name == "exe" && strings.Contains(folder, "go-build") || len(name) == cacheEntry && strings.HasSuffix(name, "-d")
}
