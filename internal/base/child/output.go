package child

import (
	"cmp"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/text"
)

const tailSize = 4 << 10

// output reads what a command prints. It keeps the start of stdout, which callers parse, and the ends of both streams,
// which people read. It makes its own pipes, because those of package exec cannot outlive the command.
type output struct {
	readers, writers []*os.File
	ended            chan struct{} // closed when nothing more is read from the pipes

	stdout, whole head
	stderr, both  tail
}

func newOutput(c Command) (*output, error) {
	o := &output{ended: make(chan struct{}), stdout: head{limit: cmp.Or(c.Limit, defaultLimit)}, whole: head{limit: defaultLimit}}
	streams := []io.Writer{&o.stdout, &o.stderr}
	if c.Transcript != nil && c.Transcript.OnePipe {
		streams = streams[:1]
	}
	var copying sync.WaitGroup
	for _, stream := range streams {
		reader, writer, err := os.Pipe()
		if err != nil {
			o.closeWriters()
			return nil, err
		}
		o.readers, o.writers = append(o.readers, reader), append(o.writers, writer)
		copying.Go(func() { o.copy(c, stream, reader) })
	}
	go func() {
		copying.Wait()
		close(o.ended)
	}()
	return o, nil
}

// copy reads one pipe to its end. Colours are removed first, as they could split a secret. Secrets are hidden before
// the output is cut to size, as a cut could leave half of one.
func (o *output) copy(c Command, stream io.Writer, pipe io.Reader) {
	shown := c.Secrets.Writer(io.MultiWriter(stream, &o.both, cmp.Or(c.Live, io.Discard)))
	defer shown.Close()
	to := io.Writer(shown)
	if c.Transcript != nil {
		whole := c.Transcript.Secrets.Writer(&o.whole)
		defer whole.Close()
		to = io.MultiWriter(shown, whole)
	}
	if c.PlainText {
		to = text.WithoutEscapes(to)
	}
	_, _ = io.Copy(to, pipe) // it fails only when we stop reading
}

// files returns the ends that the command writes to. With one pipe, they are the same.
func (o *output) files() (stdout, stderr *os.File) { return o.writers[0], o.writers[len(o.writers)-1] }

// closeWriters leaves the pipes to the command, so that they end when its processes do.
func (o *output) closeWriters() {
	for _, writer := range o.writers {
		_ = writer.Close()
	}
}

func (o *output) endsWithin(limit time.Duration) bool {
	select {
	case <-o.ended:
		return true
	case <-time.After(limit):
		return false
	}
}

// finish stops reading, and returns what has been printed.
func (o *output) finish() Result {
	for _, reader := range o.readers {
		_ = reader.Close()
	}
	<-o.ended
	return Result{Stdout: o.stdout.data, Cut: o.stdout.cut, Whole: o.whole.data, Stderr: o.stderr.String(), Tail: o.both.String()}
}

// head keeps the first bytes that are written to it.
type head struct {
	mu    sync.Mutex
	limit int
	data  []byte
	cut   bool
}

func (h *head) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	room := min(len(p), h.limit-len(h.data))
	h.data, h.cut = append(h.data, p[:room]...), h.cut || room < len(p)
	return len(p), nil
}

// tail keeps the last bytes that are written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string { return strings.ToValidUTF8(string(t.data), "\uFFFD") }
