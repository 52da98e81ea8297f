//go:build unix && !linux

package child

import "syscall"

// Only Linux shows other processes' descriptors and environment. Elsewhere a family is its lock and its process group.

type process struct {
	name  string
	group int
}

func (process) signal(syscall.Signal) {}

func (traits) members() []process { return nil }

type adoption struct{}

func adoptOrphans() *adoption { return nil }

func (*adoption) stop() {}
