package envfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"keeptime/internal/base/text"
)

// The grammar is written out here because no library reads it faithfully. The dotenv libraries cut or change what they
// do not understand, and to a shell parser `A = b c` is a command. An error names a line and shows nothing of it, since
// even a name after a $ may be part of a password.

var (
	assignment = text.Pattern(`^(?:export[ \t]+)?([\pL\pN_.]+)[ \t\x{a0}]*[=:]`)
	// reference matches $NAME, or ${NAME and what follows it: the closing brace, or the sign of a default.
	reference     = text.Pattern(`^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(\}|:?-))`)
	endOfBare     = text.Pattern(`[ \t\x{a0}]#|\n`)
	quotedEscapes = map[byte]byte{'n': '\n', 'r': '\r', '\\': '\\', '"': '"', '$': '$', '\'': '\'', '`': '`'}
)

const keepAsTyped = "to keep the value as it is typed, put it in single quotes"

var (
	errNoAssignment = errors.New("it is not NAME=VALUE")
	errOpenQuote    = errors.New("a quote is not closed")
	errAfterQuote   = errors.New("there is text after the closing quote; put the whole value in one pair of quotes")
	errOddQuote     = errors.New(`the value starts with a mark that is no quote here; use ' or "`)
	errEscape       = errors.New(`in double quotes, a backslash goes only before n, r, $, a quote or a backslash; ` + keepAsTyped)
	errReference    = errors.New("only $NAME, ${NAME} and ${NAME:-default} are filled in; " + keepAsTyped)
	errUnset        = errors.New("a $ names a variable that is not set; set it, or write ${NAME:-default}; " + keepAsTyped)
	errTooLarge     = errors.New("the values grow larger than the limit of " + text.Size(sizeLimit))
)

// dotenv reads one file.
type dotenv struct {
	variables map[string]string // of the lines so far
	outer     map[string]string // the environment, or nil if that is not known
	room      int               // the bytes that references may still add
}

func parseDotenv(source string, outer map[string]string) (map[string]string, error) {
	d := dotenv{variables: map[string]string{}, outer: outer, room: sizeLimit}
	for rest := source; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if rest == "" {
			return d.variables, nil
		}
		after, err := d.statement(rest)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(source[:len(source)-len(rest)], "\n"), err)
		}
		rest = after
	}
}

// statement reads a comment or an assignment from the start of s, and returns the lines after it.
func (d *dotenv) statement(s string) (rest string, err error) {
	if s[0] != '#' {
		match := assignment().FindStringSubmatch(s)
		if match == nil {
			return "", errNoAssignment
		}
		d.variables[match[1]], s, err = d.value(s[len(match[0]):])
	}
	remark, rest, _ := strings.Cut(s, "\n")
	if remark = strings.TrimSpace(remark); err == nil && remark != "" && remark[0] != '#' {
		err = errAfterQuote
	}
	return rest, err
}

// value reads what follows the equals sign.
func (d *dotenv) value(s string) (value, rest string, err error) {
	start := strings.TrimLeft(s, " \t\u00a0")
	if inside, ok := strings.CutPrefix(start, "'"); ok {
		value, rest, isClosed := strings.Cut(inside, "'")
		if !isClosed {
			return "", "", errOpenQuote
		}
		return value, rest, nil
	}
	if inside, ok := strings.CutPrefix(start, `"`); ok {
		end := closingQuote(inside)
		if end < 0 {
			return "", "", errOpenQuote
		}
		value, err = d.expand(inside[:end], true)
		return value, inside[end+1:], err
	}
	if end := endOfBare().FindStringIndex(s); end != nil {
		s, rest = s[:end[0]], s[end[0]:]
	}
	s = strings.TrimSpace(s)
	if strings.IndexAny(s, "`“‘„") == 0 {
		return "", "", errOddQuote
	}
	if strings.HasPrefix(s, "~/") {
		s = "${HOME:-~}" + s[1:]
	}
	value, err = d.expand(s, false)
	return value, rest, err
}

// closingQuote returns the position of the first double quote that is not escaped, or -1.
func closingQuote(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// expand fills in references and escapes. Outside quotes the only escape is \$, so that C:\new stays as it is.
func (d *dotenv) expand(s string, isQuoted bool) (string, error) {
	var out strings.Builder
	for s != "" {
		switch {
		case s[0] == '$':
			value, rest, err := d.reference(s, isQuoted)
			if err != nil {
				return "", err
			}
			d.room -= len(value)
			if d.room < 0 {
				return "", errTooLarge
			}
			out.WriteString(value)
			s = rest
		case s[0] == '\\' && isQuoted, strings.HasPrefix(s, `\$`):
			if len(s) < 2 || quotedEscapes[s[1]] == 0 {
				return "", errEscape
			}
			out.WriteByte(quotedEscapes[s[1]])
			s = s[2:]
		default:
			out.WriteByte(s[0])
			s = s[1:]
		}
	}
	return out.String(), nil
}

// reference reads what the $ at the start of s stands for.
func (d *dotenv) reference(s string, isQuoted bool) (value, rest string, err error) {
	match := reference().FindStringSubmatch(s)
	switch {
	case match == nil && (strings.HasPrefix(s, "${") || strings.HasPrefix(s, "$(")):
		return "", "", errReference
	case match == nil: // as in $2y$10
		return "$", s[1:], nil
	}
	bare, name, sign, rest := match[1], match[1]+match[2], match[3], s[len(match[0]):]
	value, isSet := d.variables[name]
	if !isSet {
		value, isSet = d.outer[name]
	}
	switch {
	case strings.HasSuffix(sign, "-"):
		fallback, rest, isClosed := strings.Cut(rest, "}")
		if !isClosed || strings.ContainsAny(fallback, `{"'`) {
			return "", "", errReference
		}
		if !isSet || value == "" && sign == ":-" {
			value, err = d.expand(fallback, isQuoted)
		}
		return value, rest, err
	case isSet:
		return value, rest, nil
	case d.outer == nil, bare != "" && unicode.IsLower(rune(bare[0])): // pa$word is text
		return match[0], rest, nil
	}
	return "", "", errUnset
}
