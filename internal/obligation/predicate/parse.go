package predicate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// test is a predicate, or a part of one.
type test struct {
	holds func(scope) (bool, error)
	// fields are the paths that it compares, apart from those under a negation. picks are the ones among them that it
	// requires to have a given value.
	fields, picks []string
}

// operand gives one side of a comparison, as a decoded JSON value.
type operand func(scope) any

var errUnbalanced = errors.New("its brackets, AND and OR do not fit together")

// parser turns tokens into a test, and notes in the predicate which fields and texts they use. NOT binds tightest,
// then AND, then OR.
type parser struct {
	tokens    []token
	predicate *Predicate
}

func parse(source string) (*Predicate, error) {
	if len(source) > maxLength {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", maxLength)
	}
	tokens, err := tokenize(source)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens, predicate: &Predicate{Source: source}}
	p.predicate.test, err = p.or()
	if err != nil || len(p.tokens) == 0 {
		return p.predicate, err
	}
	for err == nil { // it ends in errUnbalanced, unless what is left over has a more exact fault
		_, err = p.single()
	}
	return nil, err
}

// accept takes the next tokens if they are these keywords or signs.
func (p *parser) accept(words ...string) bool {
	if len(p.tokens) < len(words) || !slices.EqualFunc(p.tokens[:len(words)], words, func(got token, want string) bool {
		return !got.quoted && strings.EqualFold(got.text, want)
	}) {
		return false
	}
	p.tokens = p.tokens[len(words):]
	return true
}

func (p *parser) or() (test, error) { return p.joined("or", "||", p.and, scope.holdsAny) }

func (p *parser) and() (test, error) { return p.joined("and", "&&", p.single, scope.holdsAll) }

// joined reads one or more parts with a keyword, or its sign, between them.
func (p *parser) joined(word, sign string, part func() (test, error), holds func(scope, []test) (bool, error)) (test, error) {
	var whole test
	var parts []test
	for len(parts) == 0 || p.accept(word) || p.accept(sign) {
		next, err := part()
		if err != nil {
			return test{}, err
		}
		parts = append(parts, next)
		whole.fields = append(whole.fields, next.fields...)
		whole.picks = append(whole.picks, next.picks...)
	}
	whole.holds = func(s scope) (bool, error) { return holds(s, parts) }
	return whole, nil
}

// single reads a negation, a group in brackets, or a comparison.
func (p *parser) single() (test, error) {
	switch {
	case p.accept("not"), p.accept("!"):
		inner, err := p.single()
		return onWholeLists(test{holds: func(s scope) (bool, error) {
			holds, err := inner.holds(s)
			return !holds, err
		}}), err
	case p.accept("("):
		inner, err := p.or()
		if err == nil && !p.accept(")") {
			err = errUnbalanced
		}
		return inner, err
	case len(p.tokens) == 0, p.accept(")"):
		return test{}, errUnbalanced
	}
	return p.comparison()
}

func (p *parser) comparison() (test, error) {
	first := len(p.predicate.Fields)
	left, err := p.operand()
	if err != nil {
		return test{}, err
	}
	compareWith := func(operator string, right operand) test {
		t := test{holds: func(s scope) (bool, error) { return compare(operator, left(s), right(s)) }}
		if strings.HasPrefix(operator, "not ") {
			return onWholeLists(t)
		}
		t.fields = slices.Clone(p.predicate.Fields[first:])
		if slices.Contains([]string{"==", "=", "in", "contains"}, operator) {
			t.picks = t.fields
		}
		return t
	}
	switch {
	case p.accept("is", "null"), p.accept("is", "empty"):
		return compareWith("==", constant(nil)), nil
	case p.accept("is", "not", "null"), p.accept("is", "not", "empty"):
		return compareWith("!=", constant(nil)), nil
	}
	for _, operator := range []string{"==", "=", "!=", "<>", "<", "<=", ">", ">=", "in", "not in", "contains", "not contains"} {
		if p.accept(strings.Fields(operator)...) {
			right, err := p.operand()
			return compareWith(strings.ReplaceAll(operator, "<>", "!="), right), err
		}
	}
	return compareWith("is set", constant(nil)), nil
}

func constant(value any) operand {
	return func(scope) any { return value }
}

func (p *parser) operand() (operand, error) {
	switch {
	case p.accept("("):
		return p.list(")")
	case p.accept("["):
		return p.list("]")
	case len(p.tokens) == 0:
		return nil, errors.New("it ends where a value should be")
	}
	next := p.tokens[0]
	p.tokens = p.tokens[1:]
	number, numberErr := strconv.ParseFloat(next.text, 64)
	switch word := strings.ToLower(next.text); {
	case next.quoted:
		p.predicate.literals = append(p.predicate.literals, next.text)
		return constant(next.text), nil
	case word == "null":
		return constant(nil), nil
	case word == "true", word == "false":
		return constant(word == "true"), nil
	case numberErr == nil && !startsName(word) && !math.IsInf(number, 0):
		p.predicate.largest = max(p.predicate.largest, number)
		return constant(number), nil
	case word == CountField:
		p.predicate.counts = true
		return func(s scope) any { return float64(s.count) }, nil
	case !startsName(word) || slices.Contains([]string{"and", "or", "not", "is", "in", "contains"}, word):
		return nil, fmt.Errorf("%q stands where a field or a value should be; put text and dates in quotes", next.text)
	}
	p.predicate.Fields = append(p.predicate.Fields, next.text)
	return func(s scope) any { return s.field(next.text) }, nil
}

// list reads the items that follow an opening bracket.
func (p *parser) list(closing string) (operand, error) {
	var items []operand
	for !p.accept(closing) {
		if len(items) > 0 && !p.accept(",") {
			return nil, fmt.Errorf("a list needs commas, and %s at its end", closing)
		}
		item, err := p.operand()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return func(s scope) any {
		values := make([]any, len(items))
		for i, item := range items {
			values[i] = item(s)
		}
		return values
	}, nil
}
