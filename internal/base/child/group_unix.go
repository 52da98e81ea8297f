//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// Shell returns the arguments that have the system's shell run a line.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// runGroup runs cmd, and kills its process group unless it ends well.
func runGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := start(cmd); err != nil {
		return err
	}
	err := wait(cmd)
	if err != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return err
}
