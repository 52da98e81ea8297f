package tick

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"unicode/utf8"

	"keeptime/internal/base/safefile"
)

// Nearly all of a full history is the output of old runs. The table of `reconcile status` shows none of it, and
// decoding it would take most of that command's time.

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// loadWithoutOldOutput loads a history in which every output but the newest is empty.
func loadWithoutOldOutput(store safefile.Store[history]) (history, error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	data, err := safefile.ReadInto(buffer, store.Path, safefile.StoreLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return history{}, nil
	}
	if err != nil {
		return history{}, err
	}
	return store.Decode(emptyOldOutput(data))
}

// emptyOldOutput empties each "output" string in a history's JSON, bar the first. It overwrites data. Text that only
// quotes the key is left alone, since JSON puts a backslash before each quotation mark in a string. A damaged
// string stays too, so that the decoder reports it here as it does to a tick.
func emptyOldOutput(data []byte) []byte {
	key := []byte(`"output": "`)
	kept, rest := data[:0], data
	for isFirst := true; ; isFirst = false {
		before, value, found := bytes.Cut(rest, key)
		length := stringLength(value)
		if !found || length < 0 {
			return append(kept, rest...)
		}
		kept = append(append(kept, before...), key...)
		if isFirst || !isSound(value[:length]) {
			kept = append(kept, value[:length]...)
		}
		rest = value[length:]
	}
}

// stringLength returns the index of the quotation mark that ends a JSON string, or -1 if there is none.
func stringLength(s []byte) int {
	for end := 0; ; end++ {
		next := bytes.IndexByte(s[end:], '"')
		if next < 0 {
			return -1
		}
		end += next
		if backslashes := end - len(bytes.TrimRight(s[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}

// isSound reports whether s may stand between the quotation marks of a JSON string.
func isSound(s []byte) bool {
	if !utf8.Valid(s) || hasControl(s) {
		return false
	}
	for {
		at := bytes.IndexByte(s, '\\')
		if at < 0 {
			return true
		}
		if !isEscape(s[at+1:]) {
			return false
		}
		s = s[at+2:]
	}
}

// hasControl reports whether any byte of s is below 0x20. For speed it tests eight bytes at once: subtracting 0x20
// from such a byte wraps around and sets its top bit, and "&^ eight" ignores the bytes whose top bit was set already.
func hasControl(s []byte) bool {
	for ; len(s) >= 8; s = s[8:] {
		eight := binary.LittleEndian.Uint64(s)
		if (eight-0x2020202020202020)&^eight&0x8080808080808080 != 0 {
			return true
		}
	}
	return slices.ContainsFunc(s, func(c byte) bool { return c < 0x20 })
}

// isEscape reports whether s starts with what JSON allows after a backslash.
func isEscape(s []byte) bool {
	if len(s) == 0 {
		return false
	}
	switch s[0] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return true
	case 'u':
		n, _ := hex.Decode(make([]byte, 2), s[1:min(5, len(s))])
		return n == 2
	}
	return false
}
