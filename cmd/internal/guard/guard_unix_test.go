//go:build unix

package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"keeptime/internal/workspace"
)

func TestANamedWorkspaceHasToExist(t *testing.T) {
	dir := t.TempDir()
	for named, exists := range map[string]bool{"": true, dir: true, dir + "/none": false, dir + "/keeptime.yaml": false} {
		if err := requireNamed(named); (err == nil) != exists {
			t.Errorf("%q: got %v", named, err)
		}
	}
}

func TestRootIsKeptOutOfOtherUsersFiles(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root is refused")
	}
	const root, daemon, noAccount = 0, 1, 54321
	for name, c := range map[string]struct {
		owner                int
		inUse, inJob, byFlag bool
		want                 string // a pattern for the error
	}{
		"root's own":         {owner: root, inUse: true, want: `^<nil>$`},
		"another user's":     {owner: daemon, want: `^it belongs to daemon, not to root; run: sudo -u daemon -H \S+ -w /`},
		"named by a flag":    {owner: daemon, byFlag: true, want: `-H \S+ add$`},
		"its own job":        {owner: daemon, inJob: true, want: `^<nil>$`},
		"another's job":      {owner: daemon, inJob: true, byFlag: true, want: `belongs to daemon`},
		"a mounted checkout": {owner: noAccount, want: `^<nil>$`},
		"in use, no account": {owner: noAccount, inUse: true, want: `sudo -u '#54321'`},
	} {
		dir := t.TempDir()
		if err := os.Chown(dir, c.owner, -1); err != nil {
			t.Fatal(err)
		}
		t.Setenv(workspace.EnvWorkspace, map[bool]string{false: dir}[c.byFlag])
		t.Setenv(workspace.EnvJob, map[bool]string{true: "keeptime:main:a"}[c.inJob])
		args := os.Args
		os.Args = []string{"remind", "add"}
		err := refuseRoot(dir, "it", filepath.Join(dir, "not", "yet"), c.inUse)
		os.Args = args
		if !regexp.MustCompile(c.want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
