package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Retirement is agent-state/retired.json. While that file exists, the workspace runs no job and sends no message,
// because its work has gone to another machine, or has not yet fully arrived from one.
type Retirement struct {
	// ID is that of the archive that took the work away. It is "" if a restore into a new workspace is unfinished.
	ID string `json:"id,omitempty"`
	// Exported has the digest of each file that went into the archive, by its name there.
	Exported map[string]string `json:"exported,omitempty"`
	// Restoring is true from the first write of a restore to its last.
	Restoring bool `json:"restoring,omitempty"`
}

// RetirementFile holds it. Whoever saves it holds the ApplyLock.
func RetirementFile(d workspace.Dir) safefile.Store[Retirement] {
	return safefile.Store[Retirement]{Path: d.State("retired.json")}
}

// ApplyLock is the path of the lock that is held while a workspace's jobs are changed.
func ApplyLock(d workspace.Dir) string { return d.State("apply.lock") }

// IsRetired reports whether the workspace may do no work. A file that cannot be read counts, but not a folder that
// cannot be searched: jobs go on running through trouble with agent-state.
func IsRetired(d workspace.Dir) bool {
	_, err := os.Lstat(RetirementFile(d).Path)
	return err == nil
}

// IsRestoring reports whether a restore has begun and not ended.
func IsRestoring(d workspace.Dir) bool {
	retirement, _ := RetirementFile(d).Load() // one that cannot be read is a plain retirement
	return retirement.Restoring
}

// CheckActive says why a retired workspace does no work, and how to change that. For any other it returns nil.
func CheckActive(d workspace.Dir) error {
	if !IsRetired(d) {
		return nil
	}
	if IsRestoring(d) {
		return fmt.Errorf("the workspace %s is only partly restored; run `reconcile restore` again", d)
	}
	return fmt.Errorf("the workspace %s is retired, so it runs and sends nothing; `reconcile export --undo` starts its jobs again", d)
}

// Handover says where one host stopped serving a job, so that the next can go on from there.
type Handover struct {
	// Until is the time up to which the job's slots have been dealt with. It goes by the schedule itself, without the
	// delay that jitter adds, since that differs between machines.
	Until time.Time `json:"until"`
	// Pending is true until an apply has given the job to the next host.
	Pending bool `json:"pending,omitempty"`
}

// IsLock reports whether a file of agent-state is a lock that is held while Keeptime runs a job or changes a record.
func IsLock(name string) bool {
	return slices.Contains([]string{".lock", ".running", ".alerting"}, filepath.Ext(name)) ||
		slices.Contains([]string{"lock", "lock.tmp"}, filepath.Base(name))
}

// IsInLog reports whether a file of agent-state is a week of a job's Log.
func IsInLog(name string) bool {
	matches, _ := path.Match("runs/*.log/*", name) // the pattern is valid
	return matches
}

// Files returns the path of every file in agent-state, by its name there with forward slashes. Where a spare folder
// holds the copy that counts, the path is that copy's.
func Files(d workspace.Dir) (map[string]string, error) {
	files := map[string]string{}
	for _, root := range FileAt(d).paths() {
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err == nil && !entry.IsDir():
				files[name] = filepath.Join(root, filepath.FromSlash(name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
	}
	return files, nil
}
