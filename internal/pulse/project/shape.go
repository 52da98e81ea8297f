package project

import (
	"bytes"
	"hash/crc32"
	"slices"

	"keeptime/internal/base/yamlfile"
)

// Shape is enough of a file to tell whether a later version has been cut short. It holds none of its values.
type Shape struct {
	Keys []string `json:"keys"`
	// Sums has a checksum of the file up to the end of each line.
	Sums          []uint32 `json:"sums"`
	EndsInNewline bool     `json:"ends_in_newline"`
}

func shapeOf(data []byte, root yamlfile.Mapping) Shape {
	shape := Shape{EndsInNewline: bytes.HasSuffix(data, []byte("\n"))}
	for key := range root.All {
		shape.Keys = append(shape.Keys, key)
	}
	var sum uint32
	for line := range bytes.Lines(data) {
		sum = crc32.Update(sum, crc32.IEEETable, line)
		shape.Sums = append(shape.Sums, sum)
	}
	return shape
}

// LooksCut reports whether a file that once had the whole shape may now be only partly written: it stops in the middle
// of a line, or has only the first of its lines or keys.
func (s Shape) LooksCut(whole Shape) bool {
	return whole.EndsInNewline && !s.EndsInNewline || isStartOf(s.Sums, whole.Sums) || isStartOf(s.Keys, whole.Keys)
}

func isStartOf[T comparable](part, whole []T) bool {
	return len(part) < len(whole) && slices.Equal(part, whole[:len(part)])
}
