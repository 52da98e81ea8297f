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
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", Encoding{}, err
	}
	content := string(decoded)
	if err := checkText(content); err != nil {
		return "", Encoding{}, err
	}
	enc := Encoding{crlf: 2*strings.Count(content, "\r\n") > strings.Count(content, "\n")}
	for mark, marked := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(mark)) {
			enc.marked = marked
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n"), enc, nil
}

// checkText names the first line that is not UTF-8, or that holds a zero byte, as UTF-16 without its mark does.
func checkText(content string) error {
	number := 0
	for line := range strings.Lines(content) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
	}
	return nil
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
