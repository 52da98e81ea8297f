package text

import (
	"io"
	"strings"
)

const (
	escape = 0x1b
	bell   = 0x07
)

// escapeState says where in a terminal's escape sequence a stream stands. ECMA-48 gives their grammar.
type escapeState int

const (
	inText      escapeState = iota
	afterEscape             // the next byte tells the kind of sequence
	inShort                 // such as ESC ( B, which selects a character set
	inControl               // such as ESC [ 31 m, for a colour or a move of the cursor
	inString                // such as ESC ] 0 ; title BEL, for a title, a link or an image
)

// next returns the state after a byte, and whether that byte is text. A byte that cannot belong to the sequence ends it
// and is kept, so a broken sequence never hides more than the rest of its line.
func (s escapeState) next(b byte) (after escapeState, isText bool) {
	switch {
	case b == escape: // it also ends a string, as ESC \
		return afterEscape, false
	case s == inText, b == '\n':
		return inText, true
	case s == inString && b == bell:
		return inText, false
	case s == inString:
		return inString, false
	case b < ' ' || b > '~':
		return inText, true
	case s == afterEscape && b == '[', s == inControl && b < '@':
		return inControl, false
	case s == afterEscape && strings.IndexByte("]PX^_k", b) >= 0:
		return inString, false
	case b < '0':
		return inShort, false
	}
	return inText, false
}

// strip returns the text in the next part of a stream.
func (s *escapeState) strip(part []byte) []byte {
	kept := make([]byte, 0, len(part))
	for _, b := range part {
		var isText bool
		*s, isText = s.next(b)
		if isText {
			kept = append(kept, b)
		}
	}
	return kept
}

// stripEscapes removes escape sequences from a whole text. U+009B is another way to write ESC [.
func stripEscapes(s string) string {
	if !strings.ContainsAny(s, "\x1b\u009b") {
		return s
	}
	return string(new(escapeState).strip([]byte(strings.ReplaceAll(s, "\u009b", "\x1b["))))
}

// WithoutEscapes returns a writer that passes on all but escape sequences, however they are split among writes. Use it
// before output is cut to size, because the second half of a sequence cannot be told from text.
func WithoutEscapes(w io.Writer) io.Writer { return &escapeFilter{to: w} }

type escapeFilter struct {
	to    io.Writer
	state escapeState
}

func (f *escapeFilter) Write(p []byte) (int, error) {
	if _, err := f.to.Write(f.state.strip(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}
