package crontab

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// hasSystemdCron reports whether crontabs become systemd timers, for which no daemon runs.
func hasSystemdCron() bool {
	const generator = "/lib/systemd/system-generators/systemd-crontab-generator"
	return safefile.Exists(generator) || safefile.Exists("/usr"+generator)
}

// noDaemonRuns is false whenever there is a doubt.
func (h *Host) noDaemonRuns() bool {
	if runtime.GOOS != "linux" || hasSystemdCron() {
		return false
	}
	daemons, complete := h.daemons()
	return complete && len(daemons) == 0
}

// daemon is a running cron.
type daemon struct {
	folder string // in /proc
	argv   []string
}

func lookForDaemonsOnce() func() ([]daemon, bool) {
	return sync.OnceValues(func() ([]daemon, bool) { return findDaemons("/proc") })
}

// findDaemons returns the crons in a /proc folder, and whether it shows every user's processes.
func findDaemons(proc string) (daemons []daemon, complete bool) {
	names := []string{"cron", "crond", "cronie", "dcron", "fcron", "mcron", "bcron-sched", "supercronic"}
	entries, _ := os.ReadDir(proc)
	for _, entry := range entries {
		if strings.Trim(entry.Name(), "0123456789") != "" {
			continue
		}
		folder := filepath.Join(proc, entry.Name())
		argv := strings.Split(readStart(filepath.Join(folder, "cmdline")), "\x00")
		if len(argv) > 1 && strings.HasPrefix(filepath.Base(argv[0]), "busybox") {
			argv = argv[1:]
		}
		if slices.Contains(names, strings.ToLower(filepath.Base(argv[0]))) {
			daemons = append(daemons, daemon{folder: folder, argv: argv})
		}
	}
	mounts, err := os.ReadFile(filepath.Join(proc, "mounts"))
	return daemons, err == nil && !strings.Contains(string(mounts), "hidepid=") && safefile.Exists(filepath.Join(proc, "1"))
}

// readStart returns the first 4 KiB of a file in /proc, or "". It makes a third of the system calls of os.ReadFile.
func readStart(path string) string {
	descriptor, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(descriptor) }()
	var buffer [4 << 10]byte
	n, _ := syscall.Read(descriptor, buffer[:])
	return string(buffer[:max(n, 0)])
}

func (d daemon) isBusyBox() bool {
	program, err := os.Readlink(filepath.Join(d.folder, "exe"))
	if err != nil { // it is another user's
		program, _ = exec.LookPath(d.argv[0])
	}
	return isBusyBox(program)
}

func isBusyBox(program string) bool {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	return strings.HasPrefix(filepath.Base(program), "busybox")
}

const defaultSpool = "/var/spool/cron/crontabs"

// reads reports whether a BusyBox crond takes its crontabs from this folder. It works in that folder, but only root
// can see so.
func (d daemon) reads(folder string) bool {
	spool := defaultSpool
	if i := slices.Index(d.argv, "-c"); i >= 0 && i+1 < len(d.argv) {
		spool = d.argv[i+1]
	}
	return safefile.Same(filepath.Join(d.folder, "cwd"), folder) || safefile.Same(spool, folder)
}

var processOwner = text.Pattern(`(?m)^Uid:\s+(\d+)`)

// variable returns a value from the daemon's environment, or "" if that cannot be read. Anyone can start a crond, so
// only root's and our own are believed.
func (d daemon) variable(name string) string {
	owner := processOwner().FindStringSubmatch(readStart(filepath.Join(d.folder, "status")))
	if owner == nil || owner[1] != "0" && owner[1] != strconv.Itoa(os.Getuid()) {
		return ""
	}
	environment, _ := os.ReadFile(filepath.Join(d.folder, "environ"))
	for variable := range strings.SplitSeq(string(environment), "\x00") {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}
