package child

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// stopGroup kills the child and its descendants with taskkill, because Windows has no signal for a group.
func stopGroup(leader *os.Process) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*grace)
	defer cancel()
	return exec.CommandContext(ctx, "taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

func killGroup(*os.Process) {}
