package state

import (
	"testing"

	"keeptime/internal/workspace"
)

func TestTheFirstJobWithAKeyHasFilesOfThatName(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	must(t, ResetJob(dir, "k:a:job"))
	if got := FilesOf(dir, "k:a:job").History().Path(); got != dir.State("runs", "k.a.job.json") {
		t.Errorf("got %s", got)
	}
}
