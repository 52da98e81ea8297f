package predicate

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
)

// compare applies an operator to two values. Text is compared in any letter case, and a list matches if any item does.
func compare(operator string, left, right any) (bool, error) {
	if left == (noRow{}) || right == (noRow{}) {
		return false, nil
	}
	if positive, negated := strings.CutPrefix(operator, "not "); negated {
		holds, err := compare(positive, left, right)
		return !holds, err
	}
	left, right = simplify(left), simplify(right)
	lefts, leftIsList := left.([]any)
	rights, rightIsList := right.([]any)
	switch {
	case operator == "is set" && !leftIsList:
		return left != nil && left != false && left != 0.0, nil
	case leftIsList && operator == "contains":
		return anyOf(lefts, func(item any) (bool, error) { return compare("==", item, right) })
	case leftIsList:
		return anyOf(lefts, func(item any) (bool, error) { return compare(operator, item, right) })
	case rightIsList:
		return anyOf(rights, func(item any) (bool, error) { return compare(operator, left, item) })
	}
	switch operator {
	case "==", "=", "in":
		return anySpelling(left, right, strings.EqualFold), nil
	case "!=":
		return !anySpelling(left, right, strings.EqualFold), nil
	case "contains":
		return left != nil && right != nil && anySpelling(left, right, strings.Contains), nil
	}
	if left == nil || right == nil {
		return false, nil
	}
	sign, err := order(show(left), show(right))
	switch {
	case err != nil:
		return false, err
	case sign < 0:
		return operator == "<" || operator == "<=", nil
	case sign > 0:
		return operator == ">" || operator == ">=", nil
	}
	return operator == "<=" || operator == ">=", nil
}

func anyOf[T any](items []T, test func(T) (bool, error)) (bool, error) {
	for _, item := range items {
		if holds, err := test(item); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// order compares two numbers or two times, and returns -1, 0 or 1.
func order(left, right string) (int, error) {
	a, errA := strconv.ParseFloat(left, 64)
	b, errB := strconv.ParseFloat(right, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(a, b), nil
	}
	from, errA := english.ParseTime(left, time.UTC)
	to, errB := english.ParseTime(right, time.UTC)
	if errA == nil && errB == nil {
		return from.Compare(to), nil
	}
	return 0, fmt.Errorf("%q and %q have no order; < and > compare numbers or times", text.Shorten(left, 40), text.Shorten(right, 40))
}
