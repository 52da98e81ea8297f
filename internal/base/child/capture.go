package child

import (
	"cmp"
	"io"
	"strings"
	"sync"

	"keeptime/internal/base/text"
)

const tailSize = 4 << 10

// capture keeps the start of stdout, which callers parse, and the ends of both streams, which people read.
type capture struct {
	mu                   sync.Mutex
	limit                int
	cut                  bool
	stdout, stderr, both []byte
	whole                []byte // both streams from their start
	pipes                []*pipe
}

// pipe takes what a child writes to one of its streams.
type pipe struct {
	*capture
	keep      func([]byte)
	hide      *hider
	hideWhole *hider // nil if no transcript is kept
}

func newCapture(c Command) *capture {
	out := &capture{limit: cmp.Or(c.Limit, defaultLimit)}
	keepers := []func([]byte){out.keepStdout, out.keepStderr}
	if c.Transcript != nil && c.Transcript.OnePipe {
		keepers = keepers[:1]
	}
	for _, keep := range keepers {
		p := &pipe{capture: out, keep: keep, hide: newHider(c.Secrets)}
		if c.Transcript != nil {
			p.hideWhole = newHider(c.Transcript.Secrets)
		}
		out.pipes = append(out.pipes, p)
	}
	return out
}

// writers returns the same writer twice if there is only one pipe.
func (c *capture) writers(plainText bool) (stdout, stderr io.Writer) {
	writers := make([]io.Writer, len(c.pipes))
	for i, p := range c.pipes {
		writers[i] = p
		if plainText {
			writers[i] = text.WithoutEscapes(p)
		}
	}
	return writers[0], writers[len(writers)-1]
}

func (p *pipe) Write(part []byte) (int, error) {
	p.take(part, false)
	return len(part), nil
}

func (p *pipe) take(part []byte, last bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	shown := p.hide.pass(part, last)
	p.keep(shown)
	p.both = keepTail(p.both, shown)
	if p.hideWhole != nil {
		shown = p.hideWhole.pass(part, last)
		p.whole = append(p.whole, shown[:min(len(shown), defaultLimit-len(p.whole))]...)
	}
}

func (c *capture) keepStdout(p []byte) {
	room := min(len(p), c.limit-len(c.stdout))
	c.stdout = append(c.stdout, p[:room]...)
	c.cut = c.cut || room < len(p)
}

func (c *capture) keepStderr(p []byte) { c.stderr = keepTail(c.stderr, p) }

func (c *capture) result(exitCode int) Result {
	for _, p := range c.pipes {
		p.take(nil, true)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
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
