package child

import (
	"strings"
	"sync"
)

const tailSize = 4 << 10

// capture keeps the start of stdout, which callers parse, and the ends of both streams, which people read.
type capture struct {
	mu                   sync.Mutex
	limit                int
	cut                  bool
	stdout, stderr, both []byte
}

type stream func([]byte)

func (s stream) Write(p []byte) (int, error) {
	s(p)
	return len(p), nil
}

func (c *capture) writeStdout(p []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := min(len(p), c.limit-len(c.stdout))
	c.stdout = append(c.stdout, p[:room]...)
	c.cut = c.cut || room < len(p)
	c.both = keepTail(c.both, p)
}

func (c *capture) writeStderr(p []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stderr = keepTail(c.stderr, p)
	c.both = keepTail(c.both, p)
}

func (c *capture) result(exitCode int) Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Result{
		Stdout:   c.stdout,
		Cut:      c.cut,
		Stderr:   strings.ToValidUTF8(string(c.stderr), "\uFFFD"),
		Tail:     strings.ToValidUTF8(string(c.both), "\uFFFD"),
		ExitCode: exitCode,
	}
}

func keepTail(tail, p []byte) []byte {
	tail = append(tail, p[max(0, len(p)-tailSize):]...)
	if extra := len(tail) - tailSize; extra > 0 {
		tail = append(tail[:0], tail[extra:]...)
	}
	return tail
}
