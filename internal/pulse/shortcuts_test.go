package pulse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatLooksLikeAShare(t *testing.T) {
	root := t.TempDir()
	for path, want := range map[string]bool{
		"Fichiers de Ann - pending":          true,
		"Fichiers de Bob - jobs/pending":     true,
		"Fichiers de Cay - jobs/other":       false,
		"Fichiers de Dee - jobs.url":         true,
		"Fichiers de Eve - Pulse.url":        true,
		"Fichiers de Fay - Pulse":            false,
		"Fichiers de Gus - budget.url":       false,
		"Fichiers de Hal - hal/jobs/pending": true,
		"Documents/jobs/pending":             false,
	} {
		if err := os.MkdirAll(filepath.Join(root, path), 0o700); err != nil {
			t.Fatal(err)
		}
		if entry, _, _ := strings.Cut(path, "/"); looksLikeShare(root, entry) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
