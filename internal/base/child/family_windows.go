package child

import (
	"errors"
	"os/exec"
	"time"
)

// Alive is always false on Windows, where a lock cannot be inherited.
func (Family) Alive() bool { return false }

// Kill does nothing on Windows.
func (Family) Kill(time.Duration) {}

// runFamily notices only the processes that hold the command's output.
func runFamily(cmd *exec.Cmd, c Command) (leftBehind []string, err error) {
	err = runGroup(cmd)
	if errors.Is(err, exec.ErrWaitDelay) && !c.KeepBackground {
		return []string{unnamed}, err
	}
	return nil, err
}
