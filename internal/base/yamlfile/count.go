package yamlfile

import (
	"fmt"
	"strings"
)

// maxValues leaves room for 10,000 obligations, which have about 23 values each, and an archive of 100,000.
const maxValues = 500_000

// checkCount refuses a document with too many values before it is parsed, which takes some 400 bytes for each.
//
// The count is an estimate: one for each line that is neither blank nor a comment, and one for each comma between
// brackets that does not end its line.
func checkCount(name, source string) error {
	values, openBrackets, number := 0, 0, 0
	for line := range strings.Lines(source) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		values++
		for _, c := range []byte(strings.TrimSuffix(line, ",")) {
			switch {
			case c == '[' || c == '{':
				openBrackets++
			case openBrackets > 0 && (c == ']' || c == '}'):
				openBrackets--
			case openBrackets > 0 && c == ',':
				values++
			}
		}
		if values > maxValues {
			return fmt.Errorf("%s:%d: it holds more than the limit of %d values; move some to another file", name, number, maxValues)
		}
	}
	return nil
}
