package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/child"
)

// Program is one of Keeptime's own programs.
type Program string

// The programs. A job may `run` the first three.
const (
	Heartbeat   Program = "heartbeat"
	Obligations Program = "obligations-check"
	Pulse       Program = "pulse-poll"
	Remind      Program = "remind"
	Reconcile   Program = "reconcile"
)

// Announces is true of the runners that tell the owner what they find.
func (p Program) Announces() bool { return p == Obligations || p == Pulse }

// Find returns the permanent path of one of Keeptime's programs: beside the running one, else on the jobs' PATH.
func (c *Config) Find(program Program) (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell where this program is: %w", err)
	}
	folders := slices.DeleteFunc(append([]string{filepath.Dir(self)}, c.SearchPath()...), isGoRunFolder)
	if found := child.LookIn(folders, string(program)); found != "" {
		return found, nil
	}
	if isGoRunFolder(filepath.Dir(self)) {
		return "", fmt.Errorf("`go run` makes a temporary program, which no job may name; run `make install` and use the installed %s", program)
	}
	return "", fmt.Errorf("the program %s is neither in %s nor on `path:`; install all five programs in one folder", program, filepath.Dir(self))
}

// isGoRunFolder knows both homes of a `go run` binary: go-build123/b001/exe, and ab/abcd…-d in the build cache.
func isGoRunFolder(folder string) bool {
	const cacheEntry = len("-d") + 64
	name := filepath.Base(folder)
	return name == "exe" && strings.Contains(folder, "go-build") || len(name) == cacheEntry && strings.HasSuffix(name, "-d")
}
