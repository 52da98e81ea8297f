package child

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// output is a command's stdout and stderr, as pipes that can outlive it. Those of package exec cannot.
type output struct {
	readers, writers []*os.File
	ended            chan struct{} // closed when the pipes have been read to their end
}

// pipeOutput puts a pipe between cmd and each of its two writers. As in package exec, equal writers share one.
func pipeOutput(cmd *exec.Cmd) (*output, error) {
	o := &output{ended: make(chan struct{})}
	var copying sync.WaitGroup
	streams := []*io.Writer{&cmd.Stdout, &cmd.Stderr}
	shared := cmd.Stdout == cmd.Stderr
	if shared {
		streams = streams[:1]
	}
	for _, stream := range streams {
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
	if shared {
		cmd.Stderr = cmd.Stdout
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
