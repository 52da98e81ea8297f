// Package process finds the processes that are running. It reads /proc, so it finds none except on Linux.
package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// Process is one that was alive when it was listed. A method returns the zero value for what cannot be read, as when
// the process has ended or is another user's.
type Process struct {
	ID, Parent, Group int
	Name              string

	started uint64 // tells it from a later process with the same ID
	proc    procfs.Proc
}

// All lists the live processes, this one included. The list is complete if it has other users' processes too, which
// the mount option hidepid prevents.
func All() (all []Process, complete bool) {
	procs, _ := procfs.AllProcs() // with no /proc, the list is empty
	for _, proc := range procs {
		stat, err := proc.Stat()
		// A process whose first thread has ended shows as a zombie, while its other threads work on.
		if err != nil || stat.State == "X" || stat.State == "Z" && stat.NumThreads == 1 {
			continue
		}
		all = append(all, Process{ID: stat.PID, Parent: stat.PPID, Group: stat.PGRP, Name: stat.Comm, started: stat.Starttime, proc: proc})
	}
	return all, slices.ContainsFunc(all, func(p Process) bool { return p.ID == 1 })
}

// WithDescendants returns those of the processes that match, and all that descend from them.
func WithDescendants(all []Process, matches func(Process) bool) []Process {
	var found []Process
	children := map[int][]Process{}
	for _, p := range all {
		if matches(p) {
			found = append(found, p)
		} else {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].ID]...)
	}
	return found
}

// Args returns its command line.
func (p Process) Args() []string {
	args, _ := p.proc.CmdLine()
	return args
}

// Program returns the path of the file that it runs.
func (p Process) Program() string {
	path, _ := p.proc.Executable()
	return path
}

// Dir returns the folder in which it works.
func (p Process) Dir() string {
	dir, _ := p.proc.Cwd()
	return dir
}

// RunsAs reports whether its real user is one of these.
func (p Process) RunsAs(users ...int) bool {
	status, err := p.proc.NewStatus()
	return err == nil && slices.Contains(users, int(status.UIDs[0]))
}

// Getenv returns a variable of the environment with which it was started.
func (p Process) Getenv(name string) string {
	environment, _ := p.proc.Environ()
	for _, variable := range environment {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// HoldsLock reports whether one of its descriptors holds the exclusive flock on a file. To have the file open, as a
// backup program might, is not enough. Package procfs does not read a descriptor's locks.
func (p Process) HoldsLock(descriptor int, file os.FileInfo) bool {
	details, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", p.ID, descriptor))
	if !bytes.Contains(details, []byte("FLOCK")) || !bytes.Contains(details, []byte("WRITE")) {
		return false
	}
	open, err := os.Stat(fmt.Sprintf("/proc/%d/fd/%d", p.ID, descriptor))
	return err == nil && os.SameFile(open, file)
}

// Signal sends it a signal, unless its ID has passed to another process. The handle is taken before that is checked,
// so that the ID cannot pass in between.
func (p Process) Signal(signal os.Signal) {
	handle, err := os.FindProcess(p.ID)
	if err != nil {
		return
	}
	if stat, err := p.proc.Stat(); err == nil && stat.Starttime == p.started {
		_ = handle.Signal(signal)
	}
	_ = handle.Release()
}
