package predicate

import (
	"errors"
)

// join combines terms into one test. NOT binds tightest, then AND, then OR.
func join(terms []term) (test, error) {
	j := joiner{terms: terms}
	whole := j.or()
	if j.malformed || len(j.terms) > 0 {
		return nil, errors.New("its brackets, AND and OR do not fit together")
	}
	return whole, nil
}

type joiner struct {
	terms     []term // those not yet read
	malformed bool
}

// accept takes the next term if it is this sign.
func (j *joiner) accept(sign string) bool {
	if len(j.terms) == 0 || j.terms[0].sign != sign {
		return false
	}
	j.terms = j.terms[1:]
	return true
}

func (j *joiner) or() test {
	left := j.and()
	if !j.accept("||") {
		return left
	}
	right := j.or()
	return func(row Row, count int) (bool, error) {
		if holds, err := left(row, count); holds || err != nil {
			return holds, err
		}
		return right(row, count)
	}
}

func (j *joiner) and() test {
	left := j.single()
	if !j.accept("&&") {
		return left
	}
	right := j.and()
	return func(row Row, count int) (bool, error) {
		if holds, err := left(row, count); !holds || err != nil {
			return false, err
		}
		return right(row, count)
	}
}

// single reads a negation, a group in brackets, or a comparison.
func (j *joiner) single() test {
	switch {
	case j.accept("!"):
		inner := j.single()
		return func(row Row, count int) (bool, error) {
			holds, err := inner(row, count)
			return !holds, err
		}
	case j.accept("("):
		inner := j.or()
		if !j.accept(")") {
			j.malformed = true
		}
		return inner
	case len(j.terms) == 0 || j.terms[0].comparison == nil:
		j.malformed = true
		return nil
	}
	comparison := j.terms[0].comparison
	j.terms = j.terms[1:]
	return comparison
}
