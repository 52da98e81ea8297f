//go:build unix

package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// discardRest hands each pipe that is still in use to a `cat`, which lives as long as the writers do. With no reader,
// they would die of SIGPIPE once we have exited.
func (o *output) discardRest() {
	defer o.close()
	if o.endsWithin(exiting) {
		return
	}
	cat := LookIn(append([]string{"/bin", "/usr/bin", "/run/current-system/sw/bin"}, filepath.SplitList(os.Getenv("PATH"))...), "cat")
	for _, reader := range o.readers {
		_ = reader.SetReadDeadline(time.Now()) // ends our own copying
	}
	<-o.ended
	for _, reader := range o.readers {
		drain := &exec.Cmd{Path: cat, Args: []string{"cat"}, Dir: "/", Env: []string{}, Stdin: reader, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
		if syscall.SetNonblock(int(reader.Fd()), false) == nil && start(drain) == nil {
			go func() { _ = wait(drain) }()
		}
	}
}
