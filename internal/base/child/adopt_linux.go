package child

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoption is the time during which a command's orphans become children of this process, and not of init. Whatever
// they do to hide, they stay our descendants, and one system call tells that none is left.
type adoption struct {
	childless bool // we had no child when it began
	before    int  // started.total when it began
	exits     chan os.Signal
}

// adoptions counts those under way. The lock of started guards it.
var adoptions int

// adoptOrphans begins an adoption. It returns nil, which is safe to use, where the kernel does not allow one.
func adoptOrphans() *adoption {
	started.Lock()
	defer started.Unlock()
	if _, err := os.Stat("/proc/thread-self/children"); err != nil { // reapOrphans needs it
		return nil
	}
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return nil
	}
	adoptions++
	a := &adoption{childless: !hasChildren(), before: started.total, exits: make(chan os.Signal, 1)}
	signal.Notify(a.exits, syscall.SIGCHLD)
	go func() {
		for range a.exits {
			reapOrphans()
		}
	}()
	return a
}

func (a *adoption) stop() {
	if a == nil {
		return
	}
	signal.Stop(a.exits)
	close(a.exits)
	reapOrphans()
	started.Lock()
	defer started.Unlock()
	adoptions--
	if adoptions == 0 {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
	}
}

func (a *adoption) provesNoneLeft() bool { return a != nil && !hasChildren() }

// claims reports whether p is an orphan that can only have come from the command, because we have had no other child.
func (a *adoption) claims(p process) bool {
	started.Lock()
	defer started.Unlock()
	return a != nil && a.childless && started.total == a.before+1 && isOrphan(p)
}

// isOrphan tells an adopted child from one that Run made, and from one that package exec made in our own group. The
// caller holds the lock of started.
func isOrphan(p process) bool {
	return p.parent == os.Getpid() && !started.running[p.id] && p.group != syscall.Getpgrp()
}

func hasChildren() bool {
	var info unix.Siginfo
	return !errors.Is(unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD)
}

// reapOrphans does init's duty. Without it, a script that waits for its daemon to disappear would wait for ever.
func reapOrphans() {
	started.Lock()
	defer started.Unlock()
	if !hasChildren() {
		return
	}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		data, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(data)) {
			id, _ := strconv.Atoi(word)
			if p, ok := readProcess(id); ok && p.dead && isOrphan(p) {
				_, _ = syscall.Wait4(id, nil, syscall.WNOHANG, nil)
			}
		}
	}
}
