package child

import "syscall"

// ownGroup puts the child in its own process group, and has it killed when we die. Otherwise it would keep running
// with no lock and no time limit.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
