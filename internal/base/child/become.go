package child

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// Become replaces this process with a program, and returns only if that fails. Windows cannot do so: there, it runs
// the program on this process's streams, and returns when that ends.
func Become(ctx context.Context, program string, args []string) error {
	if runtime.GOOS != "windows" {
		return syscall.Exec(program, append([]string{program}, args...), os.Environ())
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
