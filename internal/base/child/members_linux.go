package child

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// process is what /proc/PID/stat says of one.
type process struct {
	id, parent, group int
	name              string
	born              string // with id, it names the process for good
	dead              bool
}

func procFile(id int, name string) string { return filepath.Join("/proc", strconv.Itoa(id), name) }

func readProcess(id int) (process, bool) {
	data, _ := os.ReadFile(procFile(id, "stat"))
	opens, closes := bytes.IndexByte(data, '('), bytes.LastIndexByte(data, ')')
	const state, parent, group, threads, born = 0, 1, 2, 17, 19 // the fields after the name
	fields := strings.Fields(string(data[closes+1:]))
	if opens < 0 || closes < opens || len(fields) <= born {
		return process{}, false
	}
	p := process{id: id, name: string(data[opens+1 : closes]), born: fields[born]}
	p.dead = fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	p.parent, _ = strconv.Atoi(fields[parent])
	p.group, _ = strconv.Atoi(fields[group])
	return p, true
}

// processes lists the live processes, other than this one.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil || id == os.Getpid() {
			continue
		}
		if p, ok := readProcess(id); ok && !p.dead {
			all = append(all, p)
		}
	}
	return all
}

// signal takes a handle on the process before it checks that the id has not passed to another.
func (p process) signal(signal syscall.Signal) {
	handle, err := os.FindProcess(p.id)
	if err != nil {
		return
	}
	if now, ok := readProcess(p.id); ok && now.born == p.born {
		_ = handle.Signal(signal)
	}
	_ = handle.Release()
}

// members returns the live processes that have one of the traits, and their descendants.
func (t traits) members() []process {
	if t.adoption.provesNoneLeft() {
		return nil
	}
	var members []process
	children := map[int][]process{}
	for _, p := range processes() {
		if t.group != 0 && p.group == t.group || t.adoption.claims(p) || p.hasVariable(t.mark) || p.holds(t.lock) {
			members = append(members, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].id]...)
	}
	return members
}

func (p process) hasVariable(variable string) bool {
	data, _ := os.ReadFile(procFile(p.id, "environ"))
	return slices.Contains(strings.Split(string(data), "\x00"), variable)
}

// holds reports whether the process has the descriptor that holds the lock. To have the file open is not enough.
func (p process) holds(lock os.FileInfo) bool {
	if lock == nil {
		return false
	}
	descriptor := strconv.Itoa(lockDescriptor)
	details, _ := os.ReadFile(procFile(p.id, "fdinfo/"+descriptor))
	if !bytes.Contains(details, []byte("FLOCK")) || !bytes.Contains(details, []byte("WRITE")) {
		return false
	}
	file, err := os.Stat(procFile(p.id, "fd/"+descriptor))
	return err == nil && os.SameFile(file, lock)
}
