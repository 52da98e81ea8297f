package grammar

import (
	"strings"
	"sync"

	"keeptime/internal/base/text"
)

// part is one element of a pattern.
type part struct {
	operator string   // the sign that starts it, or "" for a word
	name     string   // a word, or the name of a rule
	choices  [][]part // what any other operator applies to
}

var compiled sync.Map // a pattern's choices, by its text

func compile(pattern string) [][]part {
	choices, ok := compiled.Load(pattern)
	if !ok {
		source := tokens(tokenPattern().FindAllString(pattern, -1))
		choices = source.choices()
		compiled.Store(pattern, choices)
	}
	return choices.([][]part)
}

var tokenPattern = text.Pattern(`<[^>]+>|[()[\]{}|&!]|[^\s()[\]{}|&!]+`)

// tokens are what is left of a pattern's text.
type tokens []string

// choices reads up to the bracket that closes them, or up to the end.
func (t *tokens) choices() [][]part {
	choices := [][]part{nil}
	for len(*t) > 0 {
		switch token := t.next(); token {
		case ")", "]", "}":
			return choices
		case "|":
			choices = append(choices, nil)
		default:
			choices[len(choices)-1] = append(choices[len(choices)-1], t.part(token))
		}
	}
	return choices
}

func (t *tokens) part(token string) part {
	switch {
	case token == "(", token == "[", token == "{":
		return part{operator: token, choices: t.choices()}
	case token == "&", token == "!":
		return part{operator: token, choices: [][]part{{t.part(t.next())}}}
	case token[0] == '<':
		return part{operator: "<", name: strings.Trim(token, "<>")}
	case strings.HasSuffix(token, "?"):
		return part{operator: "(", choices: [][]part{{{name: token[:len(token)-1]}}, {{name: token[:len(token)-2]}}}}
	}
	return part{name: token}
}

func (t *tokens) next() string {
	token := (*t)[0]
	*t = (*t)[1:]
	return token
}
