package predicate

import (
	"errors"
)

// join combines terms into one test. NOT binds tightest, then AND, then OR.
func join(terms []term) (test, error) {
	j := joiner{terms: terms}
	whole := j.or()
	if j.malformed || len(j.terms) > 0 {
		return test{}, errors.New("its brackets, AND and OR do not fit together")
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
	return combined([]test{left, right}, func(s scope) (bool, error) {
		if holds, err := left.holds(s); holds || err != nil {
			return holds, err
		}
		return right.holds(s)
	})
}

func (j *joiner) and() test {
	parts := []test{j.single()}
	for j.accept("&&") {
		parts = append(parts, j.single())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return combined(parts, func(s scope) (bool, error) { return s.holdsAll(parts) })
}

// combined makes a test of parts.
func combined(parts []test, holds func(scope) (bool, error)) test {
	whole := test{holds: holds}
	for _, part := range parts {
		whole.fields = append(whole.fields, part.fields...)
		whole.picks = append(whole.picks, part.picks...)
	}
	return whole
}

// single reads a negation, a group in brackets, or a comparison.
func (j *joiner) single() test {
	switch {
	case j.accept("!"):
		inner := j.single()
		return onWholeLists(test{holds: func(s scope) (bool, error) {
			holds, err := inner.holds(s)
			return !holds, err
		}})
	case j.accept("("):
		inner := j.or()
		if !j.accept(")") {
			j.malformed = true
		}
		return inner
	case len(j.terms) == 0 || j.terms[0].sign != "":
		j.malformed = true
		return test{}
	}
	comparison := j.terms[0].comparison
	j.terms = j.terms[1:]
	return comparison
}
