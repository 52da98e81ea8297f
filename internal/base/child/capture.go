package child

import (
	"cmp"
	"strings"
	"sync"
)

const tailSize = 4 << 10

// capture keeps the start of stdout, which callers parse, and the ends of both streams, which people read.
type capture struct {
	mu                     sync.Mutex
	limit                  int
	cut                    bool
	stdout, stderr, both   []byte
	hideStdout, hideStderr *hider
	whole                  []byte // both streams from their start, up to wholeLimit
	wholeLimit             int
}

func newCapture(c Command) *capture {
	out := &capture{limit: cmp.Or(c.Limit, defaultLimit), hideStdout: newHider(c.Secrets), hideStderr: newHider(c.Secrets)}
	if c.KeepWhole {
		out.wholeLimit = defaultLimit
	}
	return out
}

type stream func([]byte)

func (s stream) Write(p []byte) (int, error) {
	s(p)
	return len(p), nil
}

func (c *capture) writeStdout(p []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepStdout(c.hideStdout.pass(p, false))
}

func (c *capture) keepStdout(p []byte) {
	room := min(len(p), c.limit-len(c.stdout))
	c.stdout = append(c.stdout, p[:room]...)
	c.cut = c.cut || room < len(p)
	c.keepBoth(p)
}

func (c *capture) writeStderr(p []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepStderr(c.hideStderr.pass(p, false))
}

func (c *capture) keepStderr(p []byte) {
	c.stderr = keepTail(c.stderr, p)
	c.keepBoth(p)
}

func (c *capture) keepBoth(p []byte) {
	c.both = keepTail(c.both, p)
	room := min(len(p), c.wholeLimit-len(c.whole))
	c.whole = append(c.whole, p[:room]...)
}

func (c *capture) result(exitCode int) Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepStdout(c.hideStdout.pass(nil, true))
	c.keepStderr(c.hideStderr.pass(nil, true))
	return Result{
		Whole:    c.whole,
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
