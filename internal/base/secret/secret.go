// Package secret keeps tokens, passwords and private addresses out of what is shown, stored or sent.
//
// A List hides the values that are known to be secret. Where none is known, as in a command that someone wrote,
// guess.go goes by names and shapes.
package secret

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// Hidden is shown in place of a secret.
const Hidden = "[hidden]"

const lineLimit = 600

// List is values to hide, in any order. An empty value is ignored.
type List []string

// Hide replaces each secret in a message with Hidden.
func (l List) Hide(message string) string {
	var shown strings.Builder
	w := l.Writer(&shown)
	_, _ = io.WriteString(w, message) // a Builder does not fail
	_ = w.Close()
	return shown.String()
}

// Line returns another program's message as one short line without the secrets. Colours are removed first, as they
// could split a secret, and the line is cut last, as a cut could leave half of one.
func (l List) Line(message string) string {
	return text.Shorten(text.OneLine(l.Hide(text.Printable(message))), lineLimit)
}

// HideIn wraps an error, so that it reads as Line gives it.
func (l List) HideIn(err error) error { return hiddenError{l.Line(err.Error()), err} }

type hiddenError struct {
	message string
	cause   error
}

func (e hiddenError) Error() string { return e.message }

func (e hiddenError) Unwrap() error { return e.cause }

// Writer hides the secrets in a stream, however they are split among writes. It holds back what may be the start of
// one, until the next write or Close.
func (l List) Writer(to io.Writer) io.WriteCloser {
	w := &writer{to: to}
	for _, value := range l {
		if value != "" {
			w.secrets = append(w.secrets, []byte(value))
			w.starts[value[0]] = true
		}
	}
	slices.SortFunc(w.secrets, func(a, b []byte) int { return len(b) - len(a) })
	return w
}

type writer struct {
	to      io.Writer
	secrets [][]byte  // longest first, so that a secret is hidden whole before any part of it is
	starts  [256]bool // the first bytes of the secrets
	held    []byte
}

func (w *writer) Write(part []byte) (int, error) {
	w.held = append(w.held, part...)
	return len(part), w.flush(false)
}

func (w *writer) Close() error { return w.flush(true) }

// flush passes on all that can be decided by now. At the end of the stream, that is everything.
func (w *writer) flush(atEnd bool) error {
	shown := make([]byte, 0, len(w.held))
	for len(w.held) > 0 {
		length, undecided := w.match(atEnd)
		if undecided {
			break
		}
		if length > 0 {
			shown = append(shown, Hidden...)
		} else {
			shown = append(shown, w.held[0])
		}
		w.held = w.held[max(1, length):]
	}
	_, err := w.to.Write(shown)
	return err
}

// match returns the length of the secret with which the held bytes start, or 0. It is undecided if only more bytes
// can tell.
func (w *writer) match(atEnd bool) (length int, undecided bool) {
	if !w.starts[w.held[0]] {
		return 0, false
	}
	for _, value := range w.secrets {
		if bytes.HasPrefix(w.held, value) {
			return len(value), false
		}
		if !atEnd && bytes.HasPrefix(value, w.held) {
			return 0, true
		}
	}
	return 0, false
}
