package crontab

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"keeptime/internal/base/safefile"
)

// flaws are the ways in which a cron misreads quoted text.
type flaws struct {
	cutsAtHash  bool // BusyBox
	joinsSpaces bool // systemd-cron
}

func (*user) flaws(ctx context.Context) flaws {
	usage, _ := run(ctx, "--help", nil) // most crons refuse the flag, which tells as much
	return flaws{cutsAtHash: strings.Contains(usage.Tail, "BusyBox"), joinsSpaces: hasSystemdCron()}
}

// flaws knows of BusyBox if one runs on the file's folder.
func (f file) flaws(context.Context) flaws {
	daemons, _ := findDaemons("/proc")
	readsFile := func(d daemon) bool { return d.isBusyBox() && safefile.Same(d.spool(), filepath.Dir(string(f))) }
	return flaws{cutsAtHash: slices.ContainsFunc(daemons, readsFile)}
}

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
		program, _ = filepath.EvalSymlinks(d.argv[0])
	}
	return strings.HasPrefix(filepath.Base(program), "busybox")
}

// spool is the folder of crontabs that a BusyBox crond reads.
func (d daemon) spool() string {
	if i := slices.Index(d.argv, "-c"); i >= 0 && i+1 < len(d.argv) {
		return d.argv[i+1]
	}
	return "/var/spool/cron/crontabs"
}
