package pulse

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// legacy is where an older Pulse kept this person's jobs, or "".
func (p *Pulse) legacy() string {
	if p.root == "" {
		return ""
	}
	return filepath.Join(p.root, "Documents", "Pulse-Team", p.handle)
}

// legacyWarning warns if messages lie in the old inbox. A teammate may still write there, and no poll reads it.
func (p *Pulse) legacyWarning() []string {
	inbox := filepath.Join(p.legacy(), "jobs", "pending")
	if p.legacy() == "" || safefile.Same(inbox, p.pending()) {
		return nil
	}
	if entries, _ := listFolder(inbox); slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isYAML(e.Name()) }) {
		return []string{"⚠ Messages wait in the legacy inbox " + inbox + " — run `pulse-poll setup` to move them."}
	}
	return nil
}

// moveLegacy moves messages from the legacy folder into Pulse's home, and deletes the emptied folder if asked to.
func (p *Pulse) moveLegacy(options SetupOptions) (report []string, err error) {
	jobs := filepath.Join(p.legacy(), "jobs")
	if p.legacy() == "" || !isFolder(jobs) || safefile.Same(filepath.Join(jobs, "pending"), p.pending()) {
		return nil, nil
	}
	moved := 0
	for _, name := range []string{"pending", "completed"} {
		entries, listErr := listFolder(filepath.Join(jobs, name))
		err = errors.Join(err, listErr)
		for _, entry := range entries {
			if moveErr := moveInto(p.path("jobs", name), entry.Name(), filepath.Join(jobs, name, entry.Name())); moveErr != nil {
				err = errors.Join(err, moveErr)
			} else {
				moved++
			}
		}
	}
	if moved > 0 {
		report = []string{fmt.Sprintf("Moved %s from %s.", text.Count(moved, "file"), jobs)}
	}
	remove := options.RemoveLegacy
	if err == nil && !remove && moved > 0 && options.Confirm != nil {
		remove, err = options.Confirm("Delete the emptied legacy folder " + p.legacy() + "?")
	}
	if err != nil || !remove {
		return append(report, "The legacy folder "+p.legacy()+" stays; `pulse-poll setup --remove-legacy` deletes it once it is empty."), err
	}
	for _, folder := range []string{filepath.Join(jobs, "pending"), filepath.Join(jobs, "completed"), jobs, p.legacy()} {
		if removeErr := os.Remove(folder); removeErr != nil && !errors.Is(removeErr, os.ErrNotExist) { // it removes only an empty one
			return append(report, "The legacy folder "+folder+" holds other things, and stays."), nil
		}
	}
	return append(report, "Deleted the empty legacy folder."), nil
}
