// Package process finds the processes that are running. It reads /proc, so it finds none except on Linux.
package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Process is one that was alive when it was listed. A method returns the zero value for what cannot be read, as when
// the process has ended or is another user's.
type Process struct {
	ID, Parent, Group int
	Name              string

	started uint64 // tells it from a later process with the same ID
}

// All lists the live processes, this one included.
func All() []Process { return Find(func(Process) bool { return true }) }

// Find lists the live processes that match. It reads no more of the others than matches does, which is given a Process
// with only its ID.
func Find(matches func(Process) bool) (found []Process) {
	entries, _ := os.ReadDir("/proc") // with no /proc, the list is empty
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil && matches(Process{ID: id}) {
			if p, alive := read(id); alive {
				found = append(found, p)
			}
		}
	}
	return found
}

// SeesAll reports whether other users' processes can be found too, which the mount option hidepid prevents.
func SeesAll() bool {
	_, alive := read(1)
	return alive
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

// IsOlderThan reports whether it was started before the other one.
func (p Process) IsOlderThan(other Process) bool { return p.started < other.started }

// Args returns its command line.
func (p Process) Args() []string { return p.list("cmdline") }

// Program returns the path of the file that it runs.
func (p Process) Program() string {
	path, _ := os.Readlink(p.path("exe"))
	return path
}

// Dir returns the folder in which it works.
func (p Process) Dir() string {
	dir, _ := os.Readlink(p.path("cwd"))
	return dir
}

// RunsAs reports whether its real user is one of these.
func (p Process) RunsAs(users ...int) bool {
	status := readFile(p.path("status"))
	_, ids, _ := strings.Cut(string(status), "\nUid:")
	var user int
	_, err := fmt.Sscan(ids, &user)
	return err == nil && slices.Contains(users, user)
}

// Getenv returns a variable of the environment with which it was started.
func (p Process) Getenv(name string) string {
	for _, variable := range p.list("environ") {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// HoldsLock reports whether one of its descriptors holds the exclusive flock on a file. To have the file open, as a
// backup program might, is not enough.
func (p Process) HoldsLock(descriptor int, file os.FileInfo) bool {
	details := readFile(p.path(fmt.Sprint("fdinfo/", descriptor)))
	if !bytes.Contains(details, []byte("FLOCK")) || !bytes.Contains(details, []byte("WRITE")) {
		return false
	}
	open, err := os.Stat(p.path(fmt.Sprint("fd/", descriptor)))
	return err == nil && os.SameFile(open, file)
}

// Signal sends it a signal, unless its ID has passed to another process. The handle is taken before that is checked,
// so that the ID cannot pass in between.
func (p Process) Signal(signal os.Signal) {
	handle, err := os.FindProcess(p.ID)
	if err != nil {
		return
	}
	if now, alive := read(p.ID); alive && now.started == p.started {
		_ = handle.Signal(signal)
	}
	_ = handle.Release()
}
