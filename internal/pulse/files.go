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

// jsonFile is one of Pulse's own records. A dry run reads it, and does not change it.
type jsonFile[T any] struct {
	path   string
	dryRun bool
}

func fileAt[T any](p *Pulse, path string) jsonFile[T] { return jsonFile[T]{path, p.DryRun} }

func (f jsonFile[T]) Load() (T, error) { return safefile.Store[T]{Path: f.path}.Load() }

func (f jsonFile[T]) Save(value T) error {
	if f.dryRun {
		return nil
	}
	return safefile.Store[T]{Path: f.path}.Save(value)
}

func (f jsonFile[T]) Remove() error {
	if f.dryRun {
		return nil
	}
	return safefile.RemoveOptional(f.path)
}

// remember writes a small text to a file in one of the private folders, except in a dry run.
func (p *Pulse) remember(folder, name, content string) error {
	if p.DryRun {
		return nil
	}
	return safefile.Write(p.private(folder, name), []byte(content))
}

// recall returns what remember wrote, or "".
func (p *Pulse) recall(folder, name string) string {
	content, _ := safefile.Read(p.private(folder, name), messageLimit)
	return string(content)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// underFreeName calls put with name, then name-2, name-3 and so on, until one is free. Two files with the same name
// are therefore both kept.
func underFreeName(folder, name string, put func(path string) error) error {
	extension := filepath.Ext(name)
	base := strings.TrimSuffix(name, extension)
	for attempt := 2; ; attempt++ {
		if err := put(filepath.Join(folder, name)); !errors.Is(err, fs.ErrExist) {
			return err
		}
		name = fmt.Sprintf("%s-%d%s", strings.ToValidUTF8(base[:min(len(base), 200)], ""), attempt, extension)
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
