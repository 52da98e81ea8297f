//go:build faults

// KEEPTIME_FAULT is one of:
//
//	panic    panic at the start
//	kill:N   die at the Nth write step
//	full:N   find the disk full from the Nth write step on

package fault

import (
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

var steps atomic.Int64

// Start marks the start of a command.
func Start() {
	if os.Getenv("KEEPTIME_FAULT") == "panic" {
		panic("injected")
	}
}

// Write marks one step of writing. It returns the error that the step should fail with.
func Write() error {
	kind, number, _ := strings.Cut(os.Getenv("KEEPTIME_FAULT"), ":")
	if at, err := strconv.ParseInt(number, 10, 64); err != nil || steps.Add(1) < at {
		return nil
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && kind == "kill" {
		_ = self.Kill()
		select {}
	}
	return syscall.ENOSPC
}
