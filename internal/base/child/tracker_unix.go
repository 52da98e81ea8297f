//go:build unix

package child

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// lockDescriptor is above 3 to 9, which shell scripts take for themselves.
	lockDescriptor = 19
	markPrefix     = "KEEPTIME_RUN_"
)

// lastRun returns the group that the lock file stands for, if there is such a file.
//
// The mark is derived from the file's identity. So nothing has to be written, which a full disk would refuse, and a
// copy of the file names no process. Each run has a variable of its own, so that a job within a job has both marks.
func (t Tracker) lastRun() (group, bool) {
	info, err := os.Stat(string(t))
	if err != nil {
		return group{}, false
	}
	mark := fmt.Sprintf("%s%X_%X", markPrefix, info.Sys().(*syscall.Stat_t).Ino, uint64(info.ModTime().UnixNano()))
	return group{tracker: t, lock: info, mark: mark}, true
}

// newRun makes the lock file anew, and returns it locked. If it cannot, the file is nil, and a random mark has to do.
func (t Tracker) newRun() (group, *os.File) {
	path := string(t)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // if either fails, so does OpenFile
	t.forget()
	if file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // the kernel's own stamp is too coarse to tell two runs apart
		// Alive holds the lock for an instant. Where the file system has no locks, the mark still works.
		within(exiting, func() bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil })
		if g, found := t.lastRun(); found {
			return g, file
		}
		_ = file.Close()
	}
	return group{mark: markPrefix + rand.Text()}, nil
}

func (t Tracker) forget() { _ = os.Remove(string(t)) }
