package text

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is how a file was saved, so that it can be saved that way again. The zero value is plain UTF-8.
type Encoding struct {
	marked encoding.Encoding // nil if the file has no byte order mark
	crlf   bool
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Decode returns the text of a file, with "\n" line ends. A file is UTF-8, unless a byte order mark says UTF-16.
func Decode(data []byte) (string, Encoding, error) {
	decoded, err := ToUTF8(data)
	if err != nil {
		return "", Encoding{}, err
	}
	content := string(decoded)
	enc := Encoding{marked: markOf(data), crlf: 2*strings.Count(content, "\r\n") > strings.Count(content, "\n")}
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n"), enc, nil
}

// markOf returns the encoding that a file's byte order mark names, or nil.
func markOf(data []byte) encoding.Encoding {
	for mark, marked := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(mark)) {
			return marked
		}
	}
	return nil
}

// ToUTF8 returns a file's content in UTF-8, without a byte order mark. The error names the first line that is not
// UTF-8, or that holds a zero byte, as UTF-16 without its mark does.
func ToUTF8(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
	}
	return data, nil
}

// Encode is the inverse of Decode.
func (enc Encoding) Encode(content string) []byte {
	if enc.crlf {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if enc.marked == nil {
		return []byte(content)
	}
	data, _ := enc.marked.NewEncoder().Bytes([]byte(content)) // it cannot fail: invalid UTF-8 becomes U+FFFD
	return data
}
