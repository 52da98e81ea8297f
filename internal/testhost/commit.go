package testhost

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// BuildCommit builds the programs of an earlier commit, and returns their folder. It is for the tests of a package at
// the top of the repository.
func BuildCommit(t *testing.T, commit string) string {
	NotShort(t)
	if exec.Command("git", "cat-file", "-e", commit+"^{commit}").Run() != nil {
		Missing(t, "the git history, back to "+commit, "run it in a full clone")
	}
	source := t.TempDir()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	archive := filepath.Join(source, "source.tar")
	for _, argv := range [][]string{
		{"git", "-C", "..", "archive", "-o", archive, commit},
		{"tar", "-xf", archive, "-C", source},
		// With -trimpath, the build cache serves later runs although the source's folder differs.
		{"go", "-C", source, "build", "-trimpath", "-buildvcs=false", "-o", folder + "/", "./cmd/..."},
	} {
		if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", argv, err, out)
		}
	}
	return folder
}
