package process

import (
	"errors"
	"strconv"
	"strings"
	"syscall"
)

// path names one of the files that describe the process. proc(5) gives their formats.
func (p Process) path(name string) string { return "/proc/" + strconv.Itoa(p.ID) + "/" + name }

// readFile returns what it can of a file under /proc. A search reads one for every process, and os.ReadFile would make
// more than twice the system calls.
func readFile(path string) (data []byte) {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(file) }()
	var chunk [1024]byte
	for {
		switch n, err := syscall.Read(file, chunk[:]); {
		case errors.Is(err, syscall.EINTR):
		case err != nil || n == 0:
			return data
		default:
			data = append(data, chunk[:n]...)
		}
	}
}

// list returns the items of a file in which a zero byte ends each.
func (p Process) list(name string) []string {
	data := readFile(p.path(name))
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}

func read(id int) (p Process, alive bool) {
	stat := readFile(Process{ID: id}.path("stat"))
	return parseStat(id, string(stat))
}

// parseStat reads "ID (NAME) STATE PARENT GROUP …". The name may hold spaces and brackets.
func parseStat(id int, stat string) (p Process, alive bool) {
	const state, parent, group, threads, started = 0, 1, 2, 17, 19 // places among the fields after the name
	nameStart, nameEnd := strings.IndexByte(stat, '(')+1, strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if nameEnd < nameStart || len(fields) <= started {
		return Process{}, false
	}
	p = Process{ID: id, Name: stat[nameStart:nameEnd]}
	p.started, _ = strconv.ParseUint(fields[started], 10, 64)
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Group, _ = strconv.Atoi(fields[group])
	// A process whose first thread has ended shows as a zombie, while its other threads work on.
	hasEnded := fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return p, !hasEnded
}
