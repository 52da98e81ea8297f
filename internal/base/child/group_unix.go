//go:build unix

package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"keeptime/internal/base/process"
	"keeptime/internal/base/safefile"
)

// Shell returns the arguments that have the system's shell run a line.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// group is all the processes that one command has started. For a helper program, such as gh, that is its process group.
// A job's processes may leave that group, so they also inherit a lock and a variable, by which they can still be found.
// One that drops both and outlives its parent is lost. Only Linux lists processes, so elsewhere a signal reaches the
// process group alone.
type group struct {
	id      int         // of the process group; 0 if another program started it
	mark    string      // the name of the variable; "" for a helper
	tracker Tracker     // "" if there is no lock file
	lock    os.FileInfo // of that file
}

func startGroup(cmd *exec.Cmd, c Command) (g group, err error) {
	cmd.SysProcAttr = ownGroup()
	if c.isJob() {
		var lock *os.File
		g, lock = c.Tracker.newRun()
		cmd.Env = append(cmd.Environ(), g.mark+"=1")
		if lock != nil {
			defer lock.Close() // from then on, only the job's processes hold the lock
			cmd.ExtraFiles = append(make([]*os.File, lockDescriptor-3), lock)
		}
	}
	if err := cmd.Start(); err != nil {
		g.tracker.forget()
		return group{}, err
	}
	g.id = cmd.Process.Pid
	return g, nil
}

// members returns the live processes. They are not known where the system does not list processes.
func (g group) members() (members []process.Process, known bool) {
	all := process.All()
	var self process.Process
	if i := slices.IndexFunc(all, func(p process.Process) bool { return p.ID == os.Getpid() }); i >= 0 {
		self, all = all[i], slices.Concat(all[:i], all[i+1:])
	}
	// What this program has started is no older than it, which saves looking into most processes.
	isMember := func(p process.Process) bool { return (g.id == 0 || !p.IsOlderThan(self)) && g.has(p) }
	return process.WithDescendants(all, isMember), len(all) > 0
}

func (g group) has(p process.Process) bool {
	return g.id != 0 && p.Group == g.id || g.mark != "" && (p.Getenv(g.mark) != "" || p.HoldsLock(lockDescriptor, g.lock))
}

func (g group) isEmpty() bool {
	if g.tracker != "" && safefile.IsLocked(string(g.tracker)) {
		return false
	}
	if members, known := g.members(); known {
		return len(members) == 0
	}
	return g.id == 0 || syscall.Kill(-g.id, 0) != nil
}

func (g group) names() (names []string) {
	members, _ := g.members()
	for _, p := range members {
		names = append(names, p.Name)
	}
	return names
}

// signal sends each process the signal once. For a helper, only its process group gets it.
func (g group) signal(signal syscall.Signal) {
	var members []process.Process
	if g.mark != "" {
		members, _ = g.members() // first, while parents still lead to their children
	}
	if g.id != 0 {
		_ = syscall.Kill(-g.id, signal)
	}
	for _, p := range members {
		if p.Group != g.id {
			p.Signal(signal)
		}
	}
}

// leave lets the processes live on, untracked. Each pipe that they still write to goes to a `cat`, which lives as long
// as they do. With no reader, they would die of SIGPIPE once we have exited.
func (g group) leave(out *output) {
	g.tracker.forget()
	if out.endsWithin(exiting) {
		return
	}
	for _, reader := range out.readers {
		_ = reader.SetReadDeadline(time.Now()) // ends our own copying
	}
	<-out.ended
	cat := LookIn(append([]string{"/bin", "/usr/bin", "/run/current-system/sw/bin"}, filepath.SplitList(os.Getenv("PATH"))...), "cat")
	for _, reader := range out.readers {
		drain := &exec.Cmd{Path: cat, Args: []string{"cat"}, Dir: "/", Env: []string{}, Stdin: reader, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
		if syscall.SetNonblock(int(reader.Fd()), false) == nil && drain.Start() == nil {
			go func() { _ = drain.Wait() }()
		}
	}
}

// release removes the lock file. It stays for a process that could not be killed, such as another user's, so that
// Tracker.Alive goes on finding that.
func (g group) release() {
	if g.tracker != "" && safefile.Exists(string(g.tracker)) && g.isEmpty() {
		g.tracker.forget()
	}
}
