package child

import (
	"os/exec"
	"time"
)

// Alive is always false on Windows, which ends a family when the program that started it dies.
func (Family) Alive() bool { return false }

// Kill has nothing to do on Windows; see Alive.
func (Family) Kill(time.Duration) {}

// runFamily runs cmd, and returns the names of the programs that outlived it and were ended.
func runFamily(cmd *exec.Cmd, c Command) (leftBehind []string, err error) {
	out, err := pipeOutput(cmd)
	if err != nil {
		return nil, err
	}
	defer out.close()
	g, err := startGroup(cmd)
	out.closeWriters()
	if err != nil {
		return nil, err
	}
	defer g.release()
	err = wait(cmd)

	if c.KeepBackground { // if it was cancelled, the group has been killed already
		out.endsWithin(exiting)
		return nil, err
	}
	if !within(grace, g.isEmpty) {
		leftBehind = g.names()
		g.killAndWait()
	}
	out.endsWithin(grace)
	return leftBehind, err
}
