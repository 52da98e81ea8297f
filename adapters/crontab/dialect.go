package crontab

import (
	"cmp"
	"context"
	"os"
	osuser "os/user"
	"slices"
	"strings"
	"sync"

	"github.com/joho/godotenv"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// dialect is what a line's meaning depends on, beside the crontab. The functions take time, and few lines need them.
type dialect struct {
	home     string
	zone     string // "" if it has no name that we can find
	path     func() string
	isCronie func() bool
	flaws    func() flaws
	// local is true if the jobs run on this machine. A file may be meant for another.
	local bool
}

const defaultPath = "/usr/bin:/bin"

func (h *Host) dialect(ctx context.Context) dialect {
	home, _ := os.UserHomeDir() // a job with no home is left out
	d := dialect{
		home:     home,
		zone:     workspace.LocalZone(),
		path:     func() string { return defaultPath },
		isCronie: func() bool { return false },
		flaws:    sync.OnceValue(func() flaws { return h.source.flaws(ctx) }),
	}
	if h.options.File == "" {
		// The daemon knows nothing of the caller's HOME and TZ.
		if account, err := osuser.Current(); err == nil {
			d.home = account.HomeDir
		}
		d.zone = workspace.SystemZone()
		d.local = true
		d.path = sync.OnceValue(h.daemonPath)
		d.isCronie = sync.OnceValue(func() bool {
			version, _ := run(ctx, "-V", nil) // other crons refuse the flag
			return strings.HasPrefix(string(version.Stdout), "cronie")
		})
	}
	if d.zone == "" && !safefile.Exists("/etc/localtime") {
		d.zone = "UTC"
	}
	return d
}

// daemonPath is the PATH of a job whose crontab sets none. Ubuntu starts cron with -P, which passes on the system's.
func (h *Host) daemonPath() string {
	daemons, _ := h.daemons()
	if !slices.ContainsFunc(daemons, func(d daemon) bool { return slices.Contains(d.argv, "-P") }) {
		return defaultPath
	}
	system, _ := godotenv.Read("/etc/environment") // without it, the daemon has what systemd gives a service
	return cmp.Or(system["PATH"], "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
}

// misreads says why the cron in use runs something else than Debian's would for this command, or is "".
func (d dialect) misreads(command string) string {
	hasBackslashes := strings.Contains(command, `\\`)
	switch {
	case hasBackslashes && d.isCronie():
		return `cronie reads \\ in its own way; move the command into a script`
	case (hasBackslashes || strings.ContainsAny(command, "%#")) && d.flaws().cutsAtHash:
		return `BusyBox reads %, # and \\ in its own way; move the command into a script`
	}
	return ""
}

// ignores reports whether the cron in use skips a line that sets this variable.
func (d dialect) ignores(name string) bool {
	return name != "SHELL" && name != "PATH" && name != "MAILTO" && d.flaws().cutsAtHash
}
