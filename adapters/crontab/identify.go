package crontab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	osuser "os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/envfile"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
)

// This file finds out which cron reads a crontab, and on what machine.

// machine is all that a line's meaning depends on, beside the crontab.
type machine struct {
	dialect
	home string
	zone string // "" if it has no name that we can find
	// local is true if the jobs run on this machine. A file may be meant for another.
	local bool
}

func (h *Host) machine(ctx context.Context) machine {
	home, _ := os.UserHomeDir() // a job with no home is left out
	m := machine{dialect: h.dialect(ctx), home: home, zone: config.LocalZone()}
	if h.options.File == "" {
		// The daemon knows nothing of the caller's HOME and TZ.
		if account, err := osuser.Current(); err == nil {
			m.home = account.HomeDir
		}
		m.zone, m.local = config.SystemZone(), true
	}
	if m.zone == "" && !safefile.Exists("/etc/localtime") {
		m.zone = "UTC"
	}
	return m
}

func (h *Host) dialect(ctx context.Context) dialect {
	h.dialectOnce.Do(func() {
		daemons, _ := h.daemons()
		h.cron = h.source.dialect(ctx, daemons)
	})
	return h.cron
}

func (*user) dialect(ctx context.Context, daemons []daemon) dialect {
	if runtime.GOOS == "darwin" {
		return macOS()
	}
	// Cronie gives its version, BusyBox gives its own above a complaint, and the others only complain.
	answer, _ := run(ctx, "-V", nil)
	if strings.Contains(answer.Tail, "BusyBox") {
		readers := busyBoxesOn(daemons, defaultSpool)
		if len(readers) == 0 { // it was built with another folder
			readers = slices.DeleteFunc(slices.Clone(daemons), func(d daemon) bool { return !d.isBusyBox() })
		}
		return runningBusyBox(versionIn(answer.Tail), readers)
	}
	d := debian()
	if strings.HasPrefix(string(answer.Stdout), "cronie") {
		d = cronie(versionIn(string(answer.Stdout)))
	}
	// Ubuntu starts cron with -P, which passes on the system's PATH.
	if slices.ContainsFunc(daemons, func(d daemon) bool { return slices.Contains(d.argv, "-P") }) {
		system, _ := envfile.Read("/etc/environment", nil) // without it, the daemon has what systemd gives a service
		d.path = cmp.Or(system["PATH"], "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
	}
	d.flaws.joinsSpaces = hasSystemdCron()
	return d
}

// dialect is BusyBox's if one runs on the file's folder, or if that is the cron of this machine.
func (f file) dialect(ctx context.Context, daemons []daemon) dialect {
	readers := busyBoxesOn(daemons, filepath.Dir(string(f)))
	crond, _ := exec.LookPath("crond")
	if len(readers) == 0 && !isBusyBox(crond) {
		return unknownCron()
	}
	usage, _ := child.Run(ctx, child.Command{Argv: []string{"busybox"}}) // with no answer, it counts as an old one
	return runningBusyBox(versionIn(string(usage.Stdout)), readers)
}

func busyBoxesOn(daemons []daemon, spool string) []daemon {
	return slices.DeleteFunc(slices.Clone(daemons), func(d daemon) bool { return !d.isBusyBox() || !d.reads(spool) })
}

// runningBusyBox takes the PATH and shell from the daemons, if they agree.
func runningBusyBox(v version, daemons []daemon) dialect {
	common := func(name string) string {
		var values []string
		for _, d := range daemons {
			values = append(values, d.variable(name))
		}
		if values = slices.Compact(values); len(values) != 1 {
			return ""
		}
		return values[0]
	}
	return busyBox(v, common("PATH"), cmp.Or(common("SHELL"), rootsShell()))
}

var rootsEntry = text.Pattern(`(?m)^root:.*:(/.+)$`)

func rootsShell() string {
	accounts, _ := os.ReadFile("/etc/passwd")
	if match := rootsEntry().FindSubmatch(accounts); match != nil {
		return string(match[1])
	}
	return "/bin/sh"
}

// version is a major and a minor number.
type version [2]int

// versionIn returns the first version in a program's output, or 0.0.
func versionIn(output string) (v version) {
	_, _ = fmt.Sscanf(output[max(0, strings.IndexAny(output, "0123456789")):], "%d.%d", &v[0], &v[1])
	return v
}

func (v version) atLeast(major, minor int) bool {
	return slices.Compare(v[:], []int{major, minor}) >= 0
}
