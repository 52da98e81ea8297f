package testhost

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

// Disk is a small file system that covers one folder, for the commands that are started through it.
type Disk struct {
	pid    int
	folder string
	filler string
}

// NewDisk mounts an empty disk over a folder, in a mount namespace that lasts until the test ends.
func NewDisk(t testing.TB, folder string) *Disk {
	t.Helper()
	NeedMounts(t)
	holder := exec.Command("unshare", "-m", "sh", "-c", `mount -t tmpfs -o size=8m none "$0" && echo ready && exec cat`, folder)
	stdin, stdinErr := holder.StdinPipe()
	stdout, stdoutErr := holder.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, os.MkdirAll(folder, 0o700), holder.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = holder.Wait()
	})
	if _, err := stdout.Read(make([]byte, 10)); err != nil {
		t.Fatalf("the disk was not mounted: %v", err)
	}
	return &Disk{holder.Process.Pid, folder, fmt.Sprintf("/proc/%d/root%s/filler", holder.Process.Pid, folder)}
}

// Enter returns the words that start a command with the disk in place.
func (d *Disk) Enter() []string {
	return []string{"/usr/bin/nsenter", "-m", "-t", strconv.Itoa(d.pid), "--"}
}

// SetFull takes up all the room that is left, or frees it again.
func (d *Disk) SetFull(full bool) {
	_ = os.Remove(d.filler)
	if full {
		_ = os.WriteFile(d.filler, make([]byte, 8<<20), 0o600) // it fails once the disk is full
	}
}

// SetReadOnly makes the disk refuse every write, or take them again.
func (d *Disk) SetReadOnly(t testing.TB, readOnly bool) {
	t.Helper()
	mode := "remount,rw"
	if readOnly {
		mode = "remount,ro"
	}
	argv := append(d.Enter(), "mount", "-o", mode, d.folder)
	if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
