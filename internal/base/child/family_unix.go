//go:build unix

package child

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"keeptime/internal/base/safefile"
)

const (
	// lockDescriptor is above 3 to 9, which shell scripts take for themselves.
	lockDescriptor = 19
	markPrefix     = "KEEPTIME_RUN_"
)

// traits are what the members of a family are known by.
type traits struct {
	lock     os.FileInfo // nil if there is no lock file
	mark     string      // NAME=VALUE in their environment
	group    int         // 0 if not known
	adoption *adoption   // nil unless this process started them
}

// traitsOf derives the mark from the lock file's identity. So nothing is written, which a full disk would refuse, and
// a copy of the file names no process. The run is in the variable's name, so that a job within a job has both marks.
func traitsOf(lock os.FileInfo) traits {
	var inode uint64
	if stat, ok := lock.Sys().(*syscall.Stat_t); ok {
		inode = stat.Ino
	}
	return traits{lock: lock, mark: fmt.Sprintf("%s%X_%X=1", markPrefix, inode, uint64(lock.ModTime().UnixNano()))}
}

// Alive reports whether a process of the family's last run still lives.
func (f Family) Alive() bool {
	lock, err := os.Stat(string(f))
	if err != nil {
		return false
	}
	return !within(exiting, func() bool { return f.isGone(traitsOf(lock)) })
}

// Kill ends the processes of the family's last run, with SIGTERM and, once patience runs out, SIGKILL. Only Linux can
// find them.
func (f Family) Kill(patience time.Duration) {
	lock, err := os.Stat(string(f))
	if err != nil {
		return
	}
	t := traitsOf(lock)
	t.signal(syscall.SIGTERM)
	t.killAfter(patience, func() bool { return len(t.members()) == 0 })
}

func (f Family) isGone(t traits) bool {
	return !safefile.IsLocked(string(f)) && len(t.members()) == 0
}

// create makes and locks a new lock file. If it cannot, the file is nil, and the mark alone has to do.
func (f Family) create() (*os.File, traits) {
	lockless := traits{mark: markPrefix + rand.Text() + "=1"}
	if f == "" {
		return nil, lockless
	}
	path := string(f)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // if either fails, so does OpenFile
	_ = os.Remove(path)
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, lockless
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // the kernel's own stamp is too coarse to tell two runs apart
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, lockless
	}
	// Alive holds the lock for an instant. Where the file system has no locks, the mark still works.
	within(exiting, func() bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil })
	return file, traitsOf(info)
}

// runFamily runs cmd, and returns the names of the programs that outlived it and were ended.
func runFamily(cmd *exec.Cmd, c Command) (leftBehind []string, err error) {
	out, err := pipeOutput(cmd)
	if err != nil {
		return nil, err
	}
	lock, t := c.Family.create()
	if lock != nil {
		cmd.ExtraFiles = append(make([]*os.File, lockDescriptor-3), lock)
	}
	cmd.Env = append(cmd.Environ(), t.mark)
	t.adoption = adoptOrphans()
	defer t.adoption.stop()
	var stopped time.Time
	cmd.Cancel = func() error {
		stopped = time.Now()
		all := t
		all.group = cmd.Process.Pid
		all.signal(syscall.SIGTERM)
		return nil
	}
	err = start(cmd)
	out.closeWriters()
	if lock != nil {
		_ = lock.Close() // from here on, only the family holds the lock
	}
	if err != nil {
		out.close()
		c.Family.forget()
		return nil, err
	}
	err = wait(cmd)
	t.group = cmd.Process.Pid

	if c.KeepBackground && stopped.IsZero() {
		c.Family.forget()
		out.discardRest()
		return nil, err
	}
	defer out.close()
	gone := func() bool {
		return c.Family.isGone(t) && syscall.Kill(-t.group, 0) != nil && out.endsWithin(pollEvery)
	}
	switch {
	case !stopped.IsZero():
		t.killAfter(cmd.WaitDelay-time.Since(stopped), gone)
	case !within(grace, gone):
		leftBehind = t.names()
		t.signal(syscall.SIGTERM)
		t.killAfter(cmd.WaitDelay, gone)
	}
	if c.Family.isGone(t) { // what cannot be killed, such as another user's process, stays Alive
		c.Family.forget()
	}
	return leftBehind, err
}

// forget removes the lock file, so that Alive is false and has nothing to search for.
func (f Family) forget() { _ = os.Remove(string(f)) }

func (t traits) names() []string {
	var names []string
	for _, p := range t.members() {
		names = append(names, p.name)
	}
	if len(names) == 0 {
		return []string{unnamed}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// signal sends each member the signal once.
func (t traits) signal(signal syscall.Signal) {
	members := t.members() // first, while parents still lead to their children
	if t.group != 0 {
		_ = syscall.Kill(-t.group, signal)
	}
	for _, p := range members {
		if p.group != t.group {
			p.signal(signal)
		}
	}
}

// killAfter gives the members time to go, and then kills them. It repeats that, as they may be starting others.
func (t traits) killAfter(patience time.Duration, gone func() bool) {
	if within(patience, gone) {
		return
	}
	within(grace, func() bool {
		t.signal(syscall.SIGKILL)
		return gone()
	})
}
