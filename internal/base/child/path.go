package child

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

// LookIn finds an executable in the given folders, and returns "" if there is none.
func LookIn(folders []string, name string) string {
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return found
		}
	}
	return ""
}

// lookPath finds a program. Unlike exec.LookPath, it searches the PATH in the child's environment.
func lookPath(name string, env []string) (string, error) {
	if filepath.Base(name) != name {
		return name, nil
	}
	for i := len(env) - 1; i >= 0; i-- {
		if path, ok := strings.CutPrefix(env[i], "PATH="); ok {
			if found := LookIn(filepath.SplitList(path), name); found != "" {
				return found, nil
			}
			return "", exec.ErrNotFound
		}
	}
	found, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) {
		err = exec.ErrNotFound
	}
	return found, err
}

// Exists reports whether a program could be started from dir with the given search path.
func Exists(program, dir string, path []string) bool {
	switch {
	case filepath.IsAbs(program):
		path = []string{filepath.Dir(program)}
	case filepath.Base(program) != program:
		path = []string{filepath.Join(dir, filepath.Dir(program))}
	}
	return LookIn(path, filepath.Base(program)) != ""
}
