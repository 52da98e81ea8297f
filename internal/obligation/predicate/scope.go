package predicate

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Conditions that are joined by AND, and look into the same list, have to hold for one item of it. So
// `reviews.author == 'ann' AND reviews.state == 'APPROVED'` is not satisfied by Ann's comment and Bob's approval.
//
// There are two exceptions. A negation says that no item is so, and looks at the whole list. And since an item's field
// has one value, conditions that each pick a value for the same field get an item each, as in
// `labels.name == 'bug' AND labels.name == 'ui'`.

// scope is what a test is evaluated on.
type scope struct {
	row   Row            // nil if the result has no rows
	count int            // of the result's rows
	items map[string]any // by the path of a list, the one item of it that is being looked at
}

// noRow is the value of every field when there are no rows.
type noRow struct{}

func (s scope) field(path string) any {
	if s.row == nil {
		return noRow{}
	}
	steps := strings.Split(path, ".")
	for end := len(steps) - 1; end > 0 && len(s.items) > 0; end-- {
		if item, chosen := s.items[strings.Join(steps[:end], ".")]; chosen && !isIndex(steps[end]) {
			value, _ := descend([]any{item}, steps[end:])
			return value
		}
	}
	value, _ := s.row.lookup(path)
	return value
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

// onWholeLists makes a test look at every item, even where the conditions around it look at one.
func onWholeLists(t test) test {
	return test{holds: func(s scope) (bool, error) { return t.holds(scope{row: s.row, count: s.count}) }}
}

// holdsAny reports whether one of the tests holds.
func (s scope) holdsAny(tests []test) (bool, error) {
	return anyOf(tests, func(t test) (bool, error) { return t.holds(s) })
}

// holdsAll reports whether all the tests hold.
func (s scope) holdsAll(tests []test) (bool, error) {
	list, items := s.sharedList(tests)
	if list == "" {
		for _, t := range tests {
			if holds, err := t.holds(s); !holds || err != nil {
				return false, err
			}
		}
		return true, nil
	}
	narrowed := scope{row: s.row, count: s.count, items: map[string]any{}}
	maps.Copy(narrowed.items, s.items)
	for _, group := range groupByItem(tests, list) {
		holds, err := anyOf(items, func(item any) (bool, error) {
			narrowed.items[list] = item
			return narrowed.holdsAll(group)
		})
		if !holds || err != nil {
			return false, err
		}
	}
	return true, nil
}

// sharedList returns the path and the items of a list that two of the tests look into, and of which no item has been
// chosen yet. The path is "" if there is none.
func (s scope) sharedList(tests []test) (string, []any) {
	firstUser := map[string]int{}
	for i, t := range tests {
		for _, field := range t.fields {
			list, items := s.listOn(field)
			user, used := firstUser[list]
			if list != "" && used && user != i {
				return list, items
			}
			firstUser[list] = i
		}
	}
	return "", nil
}

// listOn returns the first list on the way to a field that has items to choose from.
func (s scope) listOn(field string) (path string, items []any) {
	steps := strings.Split(field, ".")
	var value any = map[string]any(s.row)
	for end := 1; end < len(steps); end++ {
		path = strings.Join(steps[:end], ".")
		value, _ = descend(value, steps[end-1:end])
		items, _ = value.([]any)
		if len(items) == 0 || isIndex(steps[end]) {
			continue
		}
		item, chosen := s.items[path]
		if !chosen {
			return path, items
		}
		value = item
	}
	return "", nil
}

// groupByItem divides tests into groups, each of which has to hold for one item of the list. That is a single group,
// unless several tests pick the same field. Then a new group starts wherever a field is picked again, and the other
// tests belong to every group.
func groupByItem(tests []test, list string) [][]test {
	isRivalOf := func(t test) func(test) bool {
		return func(other test) bool {
			return slices.ContainsFunc(t.picks, func(field string) bool {
				return strings.HasPrefix(field, list+".") && slices.Contains(other.picks, field)
			})
		}
	}
	var common []test
	groups := [][]test{nil}
	for i, t := range tests {
		last := len(groups) - 1
		switch {
		case !slices.ContainsFunc(slices.Concat(tests[:i], tests[i+1:]), isRivalOf(t)):
			common = append(common, t)
		case slices.ContainsFunc(groups[last], isRivalOf(t)):
			groups = append(groups, []test{t})
		default:
			groups[last] = append(groups[last], t)
		}
	}
	for i := range groups {
		groups[i] = slices.Concat(common, groups[i])
	}
	return groups
}
