package child

import (
	"os/exec"
	"sync"
)

// started records the children that Run made, which tells them from the orphans that this process adopts on Linux.
var started = struct {
	sync.Mutex
	running map[int]bool // by process id
	total   int
}{running: map[int]bool{}}

func start(cmd *exec.Cmd) error {
	started.Lock()
	defer started.Unlock()
	if err := cmd.Start(); err != nil {
		return err
	}
	started.running[cmd.Process.Pid] = true
	started.total++
	return nil
}

func wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	started.Lock()
	defer started.Unlock()
	delete(started.running, cmd.Process.Pid)
	return err
}
