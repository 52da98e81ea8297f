package pulse

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keeptime/internal/base/safefile"
)

// underFreeName calls put with name, then name-2, name-3 and so on, until one is free. Two files with the same name
// are therefore both kept.
func underFreeName(folder, name string, put func(path string) error) error {
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for attempt := 2; ; attempt++ {
		if err := put(filepath.Join(folder, name)); !errors.Is(err, fs.ErrExist) {
			return err
		}
		name = fmt.Sprintf("%s-%d%s", strings.ToValidUTF8(stem[:min(len(stem), 200)], ""), attempt, extension)
	}
}

// moveInto moves a file into one of our own folders. If a power cut undoes that, the file is still where it was, and
// the next run moves it again.
func moveInto(folder, name, path string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return underFreeName(folder, name, func(to string) error { return safefile.MoveUnsynced(path, to) })
}

// keepCopy writes a file into one of our own folders, unless an earlier run already has.
func keepCopy(folder, name string, data []byte) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return underFreeName(folder, name, func(path string) error {
		if !safefile.Exists(path) {
			return safefile.Create(path, data)
		}
		if there, err := safefile.Read(path, len(data)); err == nil && bytes.Equal(there, data) {
			return nil
		}
		return fs.ErrExist
	})
}

// listFolder lists a folder. A missing folder counts as empty.
func listFolder(folder string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
