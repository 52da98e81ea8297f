package predicate

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

type token struct {
	text   string
	quoted bool
}

func startsName(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(r) || r == '_'
}

func tokenize(source string) ([]token, error) {
	closers := map[rune]rune{'\'': '\'', '"': '"', '‘': '’', '“': '”'}
	var tokens []token
	for rest := strings.TrimSpace(source); rest != ""; rest = strings.TrimSpace(rest) {
		first, length := utf8.DecodeRuneInString(rest)
		if closer, opens := closers[first]; opens {
			literal, after, err := cutQuoted(rest[length:], closer)
			if err != nil {
				return nil, err
			}
			tokens = append(tokens, token{text: literal, quoted: true})
			rest = after
			continue
		}
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-", r) })
		if len(after) < len(rest) {
			length = len(rest) - len(after)
		}
		for _, sign := range []string{"==", "!=", "<=", ">=", "<>", "&&", "||"} {
			if strings.HasPrefix(rest, sign) {
				length = len(sign)
			}
		}
		tokens = append(tokens, token{text: rest[:length]})
		rest = rest[length:]
	}
	return tokens, nil
}

// cutQuoted reads up to the closing quote. A backslash escapes only that quote and itself.
func cutQuoted(s string, closer rune) (literal, after string, err error) {
	var out strings.Builder
	escaped := false
	for i, r := range s {
		switch {
		case escaped && r != closer && r != '\\':
			out.WriteByte('\\')
		case !escaped && r == closer:
			return out.String(), s[i+utf8.RuneLen(r):], nil
		}
		escaped = !escaped && r == '\\'
		if !escaped {
			out.WriteRune(r)
		}
	}
	return "", "", errors.New("a quotation is not closed")
}
