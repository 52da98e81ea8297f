package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestEditKeepsAnEditMadeMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shared")
	must(t, Edit(path, 100, func(old []byte) ([]byte, error) {
		if old == nil {
			must(t, os.WriteFile(path, []byte("theirs "), 0o600))
		}
		return []byte(string(old) + "ours"), nil
	}))
	if got := content(t, path); got != "theirs ours" {
		t.Errorf("got %q", got)
	}
}

func TestWriteKeepsSymlinkAndMode(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	must(t, errors.Join(os.WriteFile(target, nil, 0o600), os.Chmod(target, 0o640), os.Symlink(target, link)))
	must(t, Write(link, []byte("new")))
	if info, _ := os.Stat(target); content(t, target) != "new" || info.Mode().Perm() != 0o640 {
		t.Errorf("the target is %q with mode %s", content(t, target), info.Mode())
	}
}

func TestCreateAndMoveNeverOverwrite(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	must(t, errors.Join(Create(a, []byte("a")), Create(b, []byte("b"))))
	if !errors.Is(Create(a, nil), fs.ErrExist) || !errors.Is(Move(a, b), fs.ErrExist) || content(t, a)+content(t, b) != "ab" {
		t.Error("a file was overwritten")
	}
}

func TestAStoreThatCannotBeReadIsNeitherEmptyNorOverwritten(t *testing.T) {
	for stored, want := range map[string]string{
		"": "damaged", "{": "damaged", "null": "no format version", `{"version": 2, "N": "x"}`: "newer", "{\"version\": 1,\n\"N\": \"x\"}": "line 2: .N",
	} {
		store := Store[struct{ N int }]{Path: filepath.Join(t.TempDir(), "store.json")}
		must(t, os.WriteFile(store.Path, []byte(stored), 0o600))
		err := store.Update(t.Context(), func(v *struct{ N int }) error { v.N++; return nil })
		if err == nil || !strings.Contains(err.Error(), want) || content(t, store.Path) != stored {
			t.Errorf("%q: got %v, want %q and no write", stored, err, want)
		}
	}
}
