package config

import (
	"testing"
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
