// Package predicate evaluates conditions such as `reviewDecision == 'APPROVED' OR state is null` on a query's result.
//
// It translates them, token by token, for expr-lang/expr. Each comparison becomes a call, because expr's own
// operators bind NOT tighter than ==, and know nothing of lists or of gh's empty strings.
package predicate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"keeptime/internal/base/text"
)

const longest = 2000

// CountField is the number of results.
const CountField = "result_count"

// Predicate is a parsed condition.
type Predicate struct {
	Source   string
	Fields   []string // dotted paths, without CountField
	literals []string
	counts   bool
	program  *vm.Program
}

var parsed sync.Map // many obligations share one predicate

// Parse reads a predicate.
func Parse(source string) (*Predicate, error) {
	if p, ok := parsed.Load(source); ok {
		return p.(*Predicate), nil
	}
	p, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("cannot read the predicate %q: %w", text.Shorten(source, 100), err)
	}
	parsed.Store(source, p)
	return p, nil
}

func parse(source string) (*Predicate, error) {
	if len(source) > longest {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", longest)
	}
	tokens, err := tokenize(source)
	if err != nil {
		return nil, err
	}
	t := translator{tokens: tokens, Predicate: &Predicate{Source: source}}
	code, err := t.translate()
	if err != nil {
		return nil, err
	}
	t.program, err = expr.Compile(code, expr.Env(scope{}), expr.AsBool(), expr.DisableAllBuiltins(), expr.MaxNodes(0))
	if err != nil {
		return nil, errors.New("its brackets, AND and OR do not fit together")
	}
	return t.Predicate, nil
}

type translator struct {
	*Predicate
	tokens []token
}

// accept takes the next tokens if they are these keywords or signs.
func (t *translator) accept(words ...string) bool {
	if len(t.tokens) < len(words) || !slices.EqualFunc(t.tokens[:len(words)], words, func(got token, want string) bool {
		return !got.quoted && strings.EqualFold(got.text, want)
	}) {
		return false
	}
	t.tokens = t.tokens[len(words):]
	return true
}

func (t *translator) translate() (string, error) {
	var code []string
	for len(t.tokens) > 0 {
		switch {
		case t.accept("and"), t.accept("&&"):
			code = append(code, "&&")
		case t.accept("or"), t.accept("||"):
			code = append(code, "||")
		case t.accept("not"), t.accept("!"):
			code = append(code, "!")
		case t.accept("("):
			code = append(code, "(")
		case t.accept(")"):
			code = append(code, ")")
		default:
			comparison, err := t.comparison()
			if err != nil {
				return "", err
			}
			code = append(code, comparison)
		}
	}
	return strings.Join(code, " "), nil
}

func (t *translator) comparison() (string, error) {
	left, err := t.operand()
	if err != nil {
		return "", err
	}
	call := func(operator, right string) string { return fmt.Sprintf("Compare(%q, %s, %s)", operator, left, right) }
	switch {
	case t.accept("is", "null"), t.accept("is", "empty"):
		return call("==", "nil"), nil
	case t.accept("is", "not", "null"), t.accept("is", "not", "empty"):
		return call("!=", "nil"), nil
	}
	for _, operator := range []string{"==", "=", "!=", "<>", "<", "<=", ">", ">=", "in", "not in", "contains", "not contains"} {
		if t.accept(strings.Fields(operator)...) {
			right, err := t.operand()
			return call(strings.NewReplacer("<>", "!=").Replace(operator), right), err
		}
	}
	return call("is set", "nil"), nil
}

func (t *translator) operand() (string, error) {
	for opening, closing := range map[string]string{"(": ")", "[": "]"} {
		if t.accept(opening) {
			return t.list(closing)
		}
	}
	if len(t.tokens) == 0 {
		return "", errors.New("it ends where a value should be")
	}
	next := t.tokens[0]
	t.tokens = t.tokens[1:]
	number, numberErr := strconv.ParseFloat(next.text, 64)
	switch word := strings.ToLower(next.text); {
	case next.quoted:
		t.literals = append(t.literals, next.text)
		return strconv.Quote(next.text), nil
	case word == "null":
		return "nil", nil
	case word == "true", word == "false":
		return word, nil
	case numberErr == nil && !startsName(word):
		return strconv.FormatFloat(number, 'e', -1, 64), nil
	case word == CountField:
		t.counts = true
		return "Count", nil
	case !startsName(word) || slices.Contains([]string{"and", "or", "not", "is", "in", "contains"}, word):
		return "", fmt.Errorf("%q stands where a field or a value should be; put text and dates in quotes", next.text)
	}
	t.Fields = append(t.Fields, next.text)
	return fmt.Sprintf("Field(%q)", next.text), nil
}

func (t *translator) list(closing string) (string, error) {
	var items []string
	for !t.accept(closing) {
		if len(items) > 0 && !t.accept(",") {
			return "", fmt.Errorf("a list needs commas, and %s at its end", closing)
		}
		item, err := t.operand()
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ", ") + "]", nil
}

// Mentions reports whether the predicate holds this text in quotes, in any letter case.
func (p *Predicate) Mentions(literal string) bool {
	return slices.ContainsFunc(p.literals, func(s string) bool { return strings.EqualFold(s, literal) })
}

// scope is what the translated code can see.
type scope struct {
	Count   float64
	Field   func(path string) any
	Compare func(operator string, left, right any) (bool, error)
}

// Match reports whether any row satisfies the predicate, and returns the first that does. A field that the rows do
// not have is an error.
func (p *Predicate) Match(result Result) (row Row, holds bool, err error) {
	if err := result.require(p.Fields); err != nil {
		return nil, false, err
	}
	rows := result.Rows
	if len(rows) == 0 && (p.counts || len(p.Fields) == 0) {
		rows = []Row{nil} // in which every comparison of a field is false
	}
	for _, row := range rows {
		out, err := expr.Run(p.program, scope{Count: float64(result.Count), Field: row.field, Compare: compare})
		if inCode, ok := errors.AsType[*file.Error](err); ok {
			return nil, false, errors.New(inCode.Message)
		}
		if holds, _ := out.(bool); holds || err != nil {
			return row, holds, err
		}
	}
	return nil, false, nil
}
