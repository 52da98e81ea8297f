package obligation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

func TestAStoreThatIsNoProjectsNeedsAJobOfItsOwn(t *testing.T) {
	c := inDefaultWorkspace(t, reminder)
	c.Config.Jobs = []config.Job{{Run: workspace.Obligations}}
	check(t, c)
	want := "declare a job with the command `obligations-check " + c.Stores[0].Flag() + " --announce`"
	if problems := c.Unattended(); len(problems) != 1 || !strings.HasSuffix(problems[0], want) {
		t.Errorf("got %q", problems)
	}
}

func TestAnotherWorkspacesEntriesAreUnattendedOnceItIsGone(t *testing.T) {
	c, other := inDefaultWorkspace(t, reminder), workspace.Dir(t.TempDir())
	newProject(t, "app", reminder+", workspace: {folder: '"+filepath.ToSlash(string(other))+"', prefix: 'other:'}")
	write(t, other.ConfigFile(), "")
	if problems := c.Unattended(); len(problems) != 0 {
		t.Errorf("while it is there: %q", problems)
	}
	if err := os.Remove(other.ConfigFile()); err != nil {
		t.Fatal(err)
	}
	if problems := c.Unattended(); len(problems) != 1 || !strings.Contains(problems[0], "which is gone") {
		t.Errorf("once it is gone: %q", problems)
	}
}
