package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const bom = "\uFEFF"

// Encoding is how a file was saved, so that it can be saved that way again. The zero value is plain UTF-8.
type Encoding struct {
	utf16 byteOrder
	bom   bool
	crlf  bool
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Decode returns the text of a UTF-8 or UTF-16 file, with "\n" line ends and no byte order mark.
func Decode(data []byte) (string, Encoding, error) {
	enc := Encoding{utf16: utf16Order(data)}
	s := string(data)
	if enc.utf16 != nil {
		if len(data)%2 != 0 {
			return "", enc, errors.New("its UTF-16 text is cut short")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = enc.utf16.Uint16(data[2*i:])
		}
		s = string(utf16.Decode(units))
	}
	if !utf8.ValidString(s) || strings.ContainsRune(s, 0) {
		line := 1 + strings.Count(s[:max(0, strings.IndexAny(s, "\x00\uFFFD"))], "\n")
		return "", enc, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line)
	}
	enc.bom = strings.HasPrefix(s, bom)
	s = strings.TrimLeft(s, bom)
	if strings.Contains(s, "\r") {
		enc.crlf = 2*strings.Count(s, "\r\n") > strings.Count(s, "\n")
		s = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s)
	}
	return s, enc, nil
}

// Without a mark, UTF-16 shows in the zero half of a first character that is ASCII.
func utf16Order(data []byte) byteOrder {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

// Encode is the inverse of Decode.
func (enc Encoding) Encode(s string) []byte {
	if enc.crlf {
		s = strings.ReplaceAll(s, "\n", "\r\n")
	}
	if enc.bom {
		s = bom + s
	}
	if enc.utf16 == nil {
		return []byte(s)
	}
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = enc.utf16.AppendUint16(data, unit)
	}
	return data
}
