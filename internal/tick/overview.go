package tick

import (
	"bytes"
	"errors"
	"io/fs"
	"sync"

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
// quotes the key is left alone, since JSON puts a backslash before each quotation mark in a string.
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
		if isFirst {
			kept = append(kept, value[:length]...)
		}
		rest = value[length:]
	}
}

// stringLength returns the index of the quotation mark that ends a JSON string, or -1 if its line has none.
func stringLength(s []byte) int {
	line, _, _ := bytes.Cut(s, []byte("\n"))
	for end := 0; ; end++ {
		next := bytes.IndexByte(line[end:], '"')
		if next < 0 {
			return -1
		}
		end += next
		if backslashes := end - len(bytes.TrimRight(line[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}
