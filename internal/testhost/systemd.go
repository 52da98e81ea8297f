package testhost

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Systemd is a real `systemd --user` in mount, pid, ipc and cgroup namespaces of its own. It shares the test's user,
// files and loopback.
type Systemd struct {
	// Bin holds a systemctl program that reaches this manager, and no other. Put it first on PATH.
	Bin string
	// Units is the folder of the user's unit files.
	Units string

	home, dir string
	stop      func()
}

// bootSystemd is the first process in the namespaces. It prints one line once they are ready, and everything in them
// ends when its stdin closes.
const bootSystemd = `set -e
mount -t tmpfs tmpfs /run
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mkdir -p /run/systemd/system /run/keeptime-test
mkdir -m 700 /run/manager
XDG_RUNTIME_DIR=/run/manager /lib/systemd/systemd --user --log-target=console >&2 &
echo ready
read -r _`

// privateSystemctl enters the namespaces, unless a job calls it from inside them.
const privateSystemctl = `#!/bin/sh
unset DBUS_SESSION_BUS_ADDRESS
export XDG_RUNTIME_DIR=/run/manager
[ -d /run/keeptime-test ] && exec /usr/bin/systemctl "$@"
read -r pid <'%s/pid' || { echo 'Failed to connect to bus: the manager is stopped' >&2; exit 1; }
exec /usr/bin/nsenter --mount=/proc/$pid/ns/mnt --pid=/proc/$pid/ns/pid_for_children /usr/bin/systemctl "$@"
`

// StartSystemd starts a user manager for a scratch home, and stops it when the test ends.
func StartSystemd(t testing.TB, home string) *Systemd {
	t.Helper()
	NotShort(t)
	if _, err := os.Stat("/lib/systemd/systemd"); err != nil {
		Missing(t, "systemd", "sudo apt-get install systemd")
	}
	NeedMounts(t)
	dir := t.TempDir()
	s := &Systemd{Bin: filepath.Join(dir, "bin"), Units: filepath.Join(home, ".config/systemd/user"), home: home, dir: dir}
	if err := os.Mkdir(s.Bin, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(s.Bin, "systemctl"), fmt.Appendf(nil, privateSystemctl, dir), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	s.Start(t)
	return s
}

// Start starts the manager again after Stop, as a boot would.
func (s *Systemd) Start(t testing.TB) {
	t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	// A manager moves every process of the cgroup that it starts in, so it first gets a cgroup of its own.
	cgroup := newCgroup(t)
	cmd := exec.Command("/bin/sh", "-c", `echo $$ >"$0/cgroup.procs" && exec "$@"`, cgroup,
		"unshare", "--mount", "--ipc", "--pid", "--cgroup", "--fork", "--kill-child", "--mount-proc", "sh", "-c", bootSystemd)
	cmd.Env = []string{"HOME=" + s.home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8"}
	cmd.Stderr = log
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, cmd.Start()); err != nil {
		removeCgroup(cgroup)
		t.Fatal(err)
	}
	pidFile := filepath.Join(s.dir, "pid")
	s.stop = func() {
		_ = os.Remove(pidFile)
		_ = stdin.Close()
		_ = cmd.Wait()
		removeCgroup(cgroup)
	}
	// No systemctl may enter before the first process is there. Recent kernels would make it the first process, and
	// kill all the others when it exits.
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		said, _ := os.ReadFile(log.Name())
		t.Fatalf("the user manager's namespaces could not be made: %s", said)
	}
	if err := os.WriteFile(pidFile, []byte(strconv.Itoa(cmd.Process.Pid)+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	Eventually(t, "the user manager has started", func() bool {
		out, _ := s.command("is-system-running").Output()
		return slices.Contains([]string{"running\n", "degraded\n"}, string(out))
	})
}

// Stop kills the manager and all that it has started, as a power cut would.
func (s *Systemd) Stop() {
	if s.stop != nil {
		s.stop()
		s.stop = nil
	}
}

// Systemctl runs `systemctl --user`, which has to succeed, and returns what it printed.
func (s *Systemd) Systemctl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("systemctl --user %q: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *Systemd) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.Bin, "systemctl"), append([]string{"--user"}, args...)...)
	cmd.Env = []string{"HOME=" + s.home}
	return cmd
}

// newCgroup makes a child of this process's cgroup.
func newCgroup(t testing.TB) string {
	t.Helper()
	mounts, _ := exec.Command("findmnt", "-n", "-t", "cgroup2", "-o", "TARGET").Output()
	root, _, _ := strings.Cut(string(mounts), "\n")
	memberships, _ := os.ReadFile("/proc/self/cgroup")
	_, own, found := strings.Cut("\n"+string(memberships), "\n0::")
	if root != "" && found {
		own, _, _ = strings.Cut(own, "\n")
		if cgroup, err := os.MkdirTemp(filepath.Join(root, own), "keeptime-test-"); err == nil { //nolint:usetesting // a cgroup is no temporary folder
			return cgroup
		}
	}
	Missing(t, "a cgroup2 hierarchy that it may write to", "sudo make test, and in a container --privileged")
	return ""
}

// removeCgroup removes a cgroup that has no processes left, children first. Its files go with it.
func removeCgroup(cgroup string) {
	var folders []string
	_ = filepath.WalkDir(cgroup, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, path)
		}
		return nil
	})
	for _, folder := range slices.Backward(folders) {
		_ = os.Remove(folder)
	}
}
