package testhost

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Cron is Debian's cron with a spool of its own, which a mount namespace puts in the place of the machine's.
type Cron struct {
	// Bin holds a crontab program that reaches this cron. Put it first on PATH.
	Bin string
	dir string
}

// NeedMounts ends a test that cannot have a mount namespace of its own.
func NeedMounts(t testing.TB) {
	t.Helper()
	NotShort(t)
	if exec.Command("unshare", "-m", "true").Run() != nil {
		Missing(t, "root on Linux, for private mounts", "sudo make test")
	}
}

// NewCron makes an empty private cron. Its daemon is not yet running.
func NewCron(t testing.TB) *Cron {
	t.Helper()
	if _, err := os.Stat("/usr/sbin/cron"); err != nil {
		Missing(t, "Debian's cron", "sudo apt-get install cron faketime")
	}
	NeedMounts(t)
	dir := t.TempDir()
	c := &Cron{Bin: filepath.Join(dir, "bin"), dir: dir}
	script := fmt.Sprintf("#!/bin/sh\nexec /usr/bin/unshare -m /bin/sh -c '%s && exec /usr/bin/crontab \"$@\"' crontab \"$@\"\n", c.mountSpool())
	for _, err := range []error{
		os.Mkdir(c.Bin, 0o700), os.Mkdir(filepath.Join(dir, "spool"), 0o700), os.Mkdir(filepath.Join(dir, "run"), 0o700),
		os.WriteFile(filepath.Join(dir, "empty"), nil, 0o600), os.WriteFile(filepath.Join(c.Bin, "crontab"), []byte(script), 0o700),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func (c *Cron) mountSpool() string {
	return fmt.Sprintf(`/bin/mount --bind "%s/spool" /var/spool/cron/crontabs`, c.dir)
}

// Install replaces the crontab.
func (c *Cron) Install(t testing.TB, content string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(c.Bin, "crontab"), "-")
	cmd.Stdin = strings.NewReader(content)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("crontab -: %v: %s", err, out)
	}
}

// Content is the crontab as cron stores it, which `crontab -l` does not always show.
func (c *Cron) Content(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(c.dir, "spool", "root"))
	if err != nil {
		t.Fatal(err)
	}
	const bannerLines = 3
	return strings.SplitN(string(data), "\n", bannerLines+1)[bannerLines]
}

// Start runs the daemon, on a clock on which a minute passes in a second. Go programs keep the real time.
func (c *Cron) Start(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("faketime"); err != nil {
		Missing(t, "faketime", "sudo apt-get install faketime")
	}
	daemon := exec.Command("unshare", "-m", "sh", "-c", c.mountSpool()+` && mount --bind "$0/run" /run && mount -t tmpfs none /etc/cron.d &&
		mount --bind "$0/empty" /etc/crontab && exec faketime -f '+0 x60' /usr/sbin/cron -f`, c.dir)
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	Eventually(t, "the cron daemon starts", func() bool {
		data, _ := os.ReadFile(filepath.Join(c.dir, "run", "crond.pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid > 0
	})
	t.Cleanup(func() {
		if cron, err := os.FindProcess(pid); err == nil { // faketime has forked it
			_ = cron.Signal(syscall.SIGKILL)
		}
		_ = daemon.Wait()
	})
}

// Eventually waits for something that another process will bring about.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// CronCommand returns what Debian's cron hands to the shell for a crontab line.
func CronCommand(line string) string {
	if command, ok := strings.CutPrefix(line, "@reboot "); ok {
		line = "* * * * * " + command
	}
	command := strings.SplitN(line, " ", 6)[5]
	var out strings.Builder
	for i := 0; i < len(command) && command[i] != '%'; i++ {
		if command[i] == '\\' && i+1 < len(command) && strings.ContainsAny(command[i+1:i+2], `%\`) {
			i++
		}
		out.WriteByte(command[i])
	}
	return out.String()
}
