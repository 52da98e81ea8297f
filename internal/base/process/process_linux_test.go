package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func find(id int) (Process, bool) {
	if found := Find(func(p Process) bool { return p.ID == id }); len(found) == 1 {
		return found[0], true
	}
	return Process{}, false
}

func TestAProcessFromStartToEnd(t *testing.T) {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "lock"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cmd := exec.CommandContext(t.Context(), "cat", "-")
	cmd.Dir, cmd.Env, cmd.ExtraFiles = dir, []string{"AB=1", "A=2"}, []*os.File{file}
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	echoes := func() bool {
		_, _ = in.Write([]byte("x"))
		_, err := out.Read(make([]byte, 1))
		return err == nil
	}
	echoes() // it has started

	p, _ := find(cmd.Process.Pid)
	if p.Name != "cat" || p.Parent != os.Getpid() || p.Group != syscall.Getpgrp() || !slices.Equal(p.Args(), cmd.Args) {
		t.Fatalf("got %+v", p)
	}
	if p.Getenv("A") != "2" || p.Getenv("B") != "" || filepath.Base(p.Dir()) != filepath.Base(dir) || !filepath.IsAbs(p.Program()) {
		t.Errorf("A=%s, in %s, runs %s", p.Getenv("A"), p.Dir(), p.Program())
	}
	if !p.RunsAs(os.Getuid()) || p.RunsAs(os.Getuid()+1) {
		t.Error("it runs as another user")
	}

	info, _ := file.Stat()
	other, _ := os.Stat(dir)
	for _, lock := range []int{syscall.LOCK_UN, syscall.LOCK_SH, syscall.LOCK_EX} {
		if err := syscall.Flock(int(file.Fd()), lock); err != nil || p.HoldsLock(3, info) != (lock == syscall.LOCK_EX) || p.HoldsLock(3, other) {
			t.Errorf("lock %d is misread, or %v", lock, err)
		}
	}

	earlier := p
	earlier.started--
	if !earlier.IsOlderThan(p) || p.IsOlderThan(p) {
		t.Error("its age is misread")
	}
	earlier.Signal(syscall.SIGKILL)
	if !echoes() {
		t.Error("it got the signal for an earlier process with its ID")
	}
	p.Signal(syscall.SIGKILL)
	if echoes() {
		t.Fatal("it got no signal")
	}
	_ = unix.Waitid(unix.P_PID, p.ID, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	if _, found := find(p.ID); found {
		t.Error("a zombie is listed")
	}
	_ = cmd.Wait()
}

func TestTheListIsCompleteIfItHasInit(t *testing.T) {
	_, err := os.ReadFile("/proc/1/stat")
	if complete := SeesAll(); complete != (err == nil) {
		t.Errorf("complete is %t, and reading init gives %v", complete, err)
	}
}

func TestWithDescendants(t *testing.T) {
	all := []Process{{ID: 1}, {ID: 5, Parent: 4}, {ID: 4, Parent: 2}, {ID: 2, Parent: 1}, {ID: 3, Parent: 1}, {ID: 6, Parent: 2}}
	var got []int
	for _, p := range WithDescendants(all, func(p Process) bool { return p.ID == 2 || p.ID == 6 }) {
		got = append(got, p.ID)
	}
	if !slices.Equal(got, []int{2, 6, 4, 5}) {
		t.Errorf("got %v", got)
	}
}
