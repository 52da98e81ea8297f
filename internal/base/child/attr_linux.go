package child

import "syscall"

// A child that outlived a killed parent would run on with no lock and no time limit.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
