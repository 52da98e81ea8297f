//go:build unix

package tick

import (
	"path/filepath"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

func TestAWorkspaceThatIsGoneIsNotMadeAgain(t *testing.T) {
	f := newFixture(t, "")
	f.job.Workspace = filepath.Join(f.job.Dir, "moved")
	_, tickErr := f.tick(0)
	_, runErr := at(0).Run(t.Context(), adapters.Installed{Job: f.job})
	for _, err := range []error{tickErr, runErr} {
		if err == nil || !strings.Contains(err.Error(), "is gone") {
			t.Errorf("got %v", err)
		}
	}
	if f.expect(0, ""); safefile.Exists(f.job.Workspace) {
		t.Error("it is back")
	}
}
