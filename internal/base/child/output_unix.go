//go:build unix

package child

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// output is a command's stdout and stderr, as pipes that can outlive it. Those of package exec cannot.
type output struct {
	readers, writers []*os.File
	ended            chan struct{} // closed when both pipes have been read to their end
}

// pipeOutput puts a pipe between cmd and each of its two writers.
func pipeOutput(cmd *exec.Cmd) (*output, error) {
	o := &output{ended: make(chan struct{})}
	var copying sync.WaitGroup
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			o.closeWriters()
			o.close()
			return nil, err
		}
		o.readers = append(o.readers, reader)
		o.writers = append(o.writers, writer)
		destination := *stream
		*stream = writer
		copying.Go(func() { _, _ = io.Copy(destination, reader) })
	}
	go func() {
		copying.Wait()
		close(o.ended)
	}()
	return o, nil
}

func (o *output) endsWithin(limit time.Duration) bool {
	select {
	case <-o.ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func (o *output) closeWriters() {
	for _, writer := range o.writers {
		_ = writer.Close()
	}
}

func (o *output) close() {
	for _, reader := range o.readers {
		_ = reader.Close()
	}
}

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
