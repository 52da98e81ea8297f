package workspace

import (
	"testing"

	"keeptime/adapters"
)

func TestPathIsPATHOnlyOnWindows(t *testing.T) {
	for _, c := range []struct{ name, system, want string }{
		{"Path", "windows", "PATH"}, {"path", "windows", "PATH"}, {"Home", "windows", "Home"}, {"Path", "linux", "Path"},
	} {
		if got := variableKey(c.name, c.system); got != c.want {
			t.Errorf("%s on %s is %s, want %s", c.name, c.system, got, c.want)
		}
	}
}

func TestIsLeftToHost(t *testing.T) {
	inherits, own := adapters.Job{}, adapters.Job{Dir: "/srv", Env: map[string]string{"PATH": "/bin"}}
	for program, want := range map[string]bool{"sh": true, "./sync": true, "/bin/sh": false} {
		if IsLeftToHost(inherits, program) != want || IsLeftToHost(own, program) {
			t.Errorf("%s: want %v for a job that inherits, and false for one that does not", program, want)
		}
	}
}
