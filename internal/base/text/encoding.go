package text

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// bom is the byte order mark that some editors put at the start of a file.
const bom = "\uFEFF"

// Encoding is how a file was saved, so that it can be saved that way again. The zero value is plain UTF-8.
type Encoding struct {
	utf16 encoding.Encoding // nil for UTF-8
	bom   bool
	crlf  bool
}

// Decode returns the text of a UTF-8 or UTF-16 file, with "\n" line ends and no byte order mark.
func Decode(data []byte) (string, Encoding, error) {
	data, enc, err := DecodeBytes(data)
	return string(data), enc, err
}

// DecodeBytes is Decode for a parser that takes bytes. The result may share its memory with data.
func DecodeBytes(data []byte) ([]byte, Encoding, error) {
	enc := Encoding{utf16: detectUTF16(data)}
	if enc.utf16 != nil {
		if len(data)%2 != 0 {
			return nil, enc, errors.New("its UTF-16 text is cut short")
		}
		decoded, err := enc.utf16.NewDecoder().Bytes(data)
		if err != nil {
			return nil, enc, err
		}
		data = decoded
	}
	if !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		line := 1 + bytes.Count(data[:max(0, bytes.IndexAny(data, "\x00\uFFFD"))], []byte("\n"))
		return nil, enc, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line)
	}
	enc.bom = bytes.HasPrefix(data, []byte(bom))
	data = bytes.TrimLeft(data, bom)
	if bytes.ContainsRune(data, '\r') {
		s := string(data)
		enc.crlf = 2*strings.Count(s, "\r\n") > strings.Count(s, "\n")
		data = []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s))
	}
	return data, enc, nil
}

// detectUTF16 returns the UTF-16 encoding of data, or nil if it is not UTF-16. A file with no byte order mark is
// recognised by its first character: if that is ASCII, one of its two bytes is zero. The encoding passes a mark
// through as text, so that Decode and Encode handle it the same way as in UTF-8.
func detectUTF16(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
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
	// The encoder cannot fail: it writes U+FFFD in place of invalid UTF-8.
	data, _ := enc.utf16.NewEncoder().Bytes([]byte(s))
	return data
}
