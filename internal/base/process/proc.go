package process

import (
	"os"
	"strconv"
	"strings"
)

// path names one of the files that describe the process. proc(5) gives their formats.
func (p Process) path(name string) string { return "/proc/" + strconv.Itoa(p.ID) + "/" + name }

// list returns the items of a file in which a zero byte ends each.
func (p Process) list(name string) []string {
	data, _ := os.ReadFile(p.path(name))
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}

func read(id int) (p Process, alive bool) {
	stat, _ := os.ReadFile(Process{ID: id}.path("stat"))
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
