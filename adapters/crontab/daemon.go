package crontab

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"keeptime/internal/base/process"
	"keeptime/internal/base/safefile"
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
	process.Process
	argv []string
}

// findDaemons returns the running crons, and whether every user's processes could be seen.
func findDaemons() (daemons []daemon, complete bool) {
	for _, p := range process.Find(func(p process.Process) bool { return cronArgs(p.Args()) != nil }) {
		if argv := cronArgs(p.Args()); argv != nil { // it may have ended meanwhile
			daemons = append(daemons, daemon{p, argv})
		}
	}
	return daemons, process.SeesAll()
}

// cronArgs returns a cron's command line without a leading "busybox", and nil for any other program.
func cronArgs(argv []string) []string {
	names := []string{"cron", "crond", "cronie", "dcron", "fcron", "mcron", "bcron-sched", "supercronic"}
	if len(argv) > 1 && strings.HasPrefix(filepath.Base(argv[0]), "busybox") {
		argv = argv[1:]
	}
	if len(argv) == 0 || !slices.Contains(names, strings.ToLower(filepath.Base(argv[0]))) {
		return nil
	}
	return argv
}

func (d daemon) isBusyBox() bool {
	program := d.Program()
	if program == "" { // it is another user's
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
	return safefile.Same(d.Dir(), folder) || safefile.Same(spool, folder)
}

// variable returns a value from the daemon's environment, or "" if that cannot be read. Anyone can start a crond, so
// only root's and our own are believed.
func (d daemon) variable(name string) string {
	if !d.RunsAs(0, os.Getuid()) {
		return ""
	}
	return d.Getenv(name)
}
