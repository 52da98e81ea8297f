// Package shell splits a command into the words that a shell would see.
package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"keeptime/internal/base/text"
)

var (
	errOperator = errors.New("it runs without a shell, so it cannot hold an unquoted ; | & < > ( or )")
	errQuotes   = errors.New("its quotes or brackets do not match")

	bareEscape   = text.Pattern(`\\(.)`)
	quotedEscape = text.Pattern("\\\\([$`\"\\\\])")
)

// Words splits a command and removes its quotes. Nothing is expanded or dropped: $HOME, ~, * and #7 stay as they are.
func Words(command string) ([]string, error) {
	var words []string
	parser := syntax.NewParser(syntax.Variant(syntax.LangPOSIX))
	for rest := strings.TrimSpace(command); rest != ""; rest = strings.TrimSpace(rest) {
		switch {
		case strings.ContainsAny(rest[:1], ";|&<>()"):
			return nil, errOperator
		case strings.HasPrefix(rest, "\\\n"): // the command goes on in the next line
			rest = rest[2:]
			continue
		case rest[0] == '#': // the parser would take it for a comment
			rest = `\` + rest
		}
		word := firstWord(parser, rest)
		if word == nil {
			return nil, errQuotes
		}
		words = append(words, unquote(rest, word.Parts, false))
		rest = rest[word.End().Offset():]
	}
	return words, nil
}

// Calls returns the words of each program that a script calls, as Words gives them. It is nil if the script is not valid.
func Calls(script string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				words = append(words, unquote(script, word.Parts, false))
			}
			calls = append(calls, words)
		}
	}
	return calls
}

// IsLiteral reports whether a word is made of text and quotes alone, with no variable or command to fill in.
func IsLiteral(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node := node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.DblQuoted:
		case *syntax.SglQuoted:
			if node.Dollar {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// firstWord returns nil if the source does not start with a whole word.
func firstWord(parser *syntax.Parser, source string) *syntax.Word {
	for word, err := range parser.WordsSeq(strings.NewReader(source)) {
		if err == nil {
			return word
		}
	}
	return nil
}

func unquote(source string, parts []syntax.WordPart, inQuotes bool) string {
	escape := bareEscape
	if inQuotes {
		escape = quotedEscape
	}
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(escape().ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unquote(source, part.Parts, true))
		default:
			word.WriteString(source[part.Pos().Offset():part.End().Offset()])
		}
	}
	return word.String()
}
