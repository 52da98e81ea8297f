package predicate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// Row is one decoded JSON object.
type Row map[string]any

// Result is what a query returned. A single object is one row.
type Result struct {
	Rows  []Row
	Count int
}

// FromJSON makes a result of a decoded JSON value. What is not an object becomes the field "value".
func FromJSON(value any) Result {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	result := Result{Count: len(items)}
	for _, item := range items {
		row, isObject := item.(map[string]any)
		if !isObject {
			row = Row{"value": item}
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

func (r Result) require(fields []string) error {
	for _, path := range fields {
		switch {
		case len(r.Rows) == 0 && r.Count > 0:
			return fmt.Errorf("the query returned only a count, and no field %q", path)
		case r.lacks(path):
			return fmt.Errorf("the query does not return the field %q; %s", path, text.Suggest(path, slices.Sorted(maps.Keys(r.Rows[0]))))
		}
	}
	return nil
}

// lacks is true if a row is without the field, and no row has a value for it.
func (r Result) lacks(path string) (lacks bool) {
	for _, row := range r.Rows {
		value, found := row.lookup(path)
		if plain(value) != nil {
			return false
		}
		lacks = lacks || !found
	}
	return lacks
}

// noRow is the value of every field when there are no rows.
type noRow struct{}

func (r Row) field(path string) any {
	if r == nil {
		return noRow{}
	}
	value, _ := r.lookup(path)
	return value
}

// Text is a field as a person reads it.
func (r Row) Text(path string) string {
	value, _ := r.lookup(path)
	return show(value)
}

func (r Row) lookup(path string) (any, bool) {
	return descend(map[string]any(r), strings.Split(path, "."))
}

// descend follows a path through every item of a list. Below null, and in an empty list, any field counts as there.
func descend(value any, path []string) (any, bool) {
	if len(path) == 0 || value == nil {
		return value, true
	}
	switch value := value.(type) {
	case map[string]any:
		if child, found := value[path[0]]; found {
			return descend(child, path[1:])
		}
	case []any:
		if index, err := strconv.Atoi(path[0]); err == nil && index >= 0 {
			if index >= len(value) {
				return nil, true
			}
			return descend(value[index], path[1:])
		}
		all := []any{}
		for _, item := range value {
			if child, found := descend(item, path); found {
				all = append(all, child)
			}
		}
		return all, len(all) > 0 || len(value) == 0
	}
	return nil, false
}

// plain makes gh's "" null, and lets an object such as a status or a user stand for its name.
func plain(value any) any {
	if object, ok := value.(map[string]any); ok {
		for _, key := range []string{"login", "displayName", "name", "value", "key"} {
			if name, ok := object[key].(string); ok {
				return name
			}
		}
	}
	if list, isList := value.([]any); isList && len(list) == 0 || value == "" {
		return nil
	}
	return value
}

func show(value any) string {
	switch value := plain(value).(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		parts := make([]string, len(value))
		for i, item := range value {
			parts[i] = show(item)
		}
		return strings.Join(parts, ", ")
	default:
		return fmt.Sprint(value)
	}
}

func compare(operator string, left, right any) (bool, error) {
	if left == (noRow{}) || right == (noRow{}) {
		return false, nil
	}
	if positive, negated := strings.CutPrefix(operator, "not "); negated {
		holds, err := compare(positive, left, right)
		return !holds, err
	}
	left, right = plain(left), plain(right)
	lefts, leftIsList := left.([]any)
	rights, rightIsList := right.([]any)
	switch {
	case operator == "is set":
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
		return strings.EqualFold(show(left), show(right)), nil
	case "!=":
		return !strings.EqualFold(show(left), show(right)), nil
	case "contains":
		return left != nil && right != nil && strings.Contains(strings.ToLower(show(left)), strings.ToLower(show(right))), nil
	}
	if left == nil || right == nil {
		return false, nil
	}
	sign, err := order(show(left), show(right))
	return err == nil && (sign < 0 && operator[0] == '<' || sign > 0 && operator[0] == '>' || sign == 0 && len(operator) == 2), err
}

func anyOf(items []any, test func(any) (bool, error)) (bool, error) {
	for _, item := range items {
		if holds, err := test(item); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

func order(left, right string) (int, error) {
	a, errA := strconv.ParseFloat(left, 64)
	b, errB := strconv.ParseFloat(right, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(a, b), nil
	}
	from, errA := schedule.ParseTime(left, time.UTC)
	to, errB := schedule.ParseTime(right, time.UTC)
	if errA == nil && errB == nil {
		return from.Compare(to), nil
	}
	return 0, fmt.Errorf("%q and %q have no order; < and > compare numbers or times", text.Shorten(left, 40), text.Shorten(right, 40))
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([A-Za-z_][\w.]*)\}`) })

// Placeholders are the fields that a message names.
func Placeholders(message string) []string {
	var names []string
	for _, match := range placeholder().FindAllStringSubmatch(message, -1) {
		if match[1] != "count" && match[1] != CountField {
			names = append(names, match[1])
		}
	}
	return names
}

// Fill replaces {count} and {field} in a message, from the first row that has the field. It leaves any other as it is.
func Fill(message string, count int, rows []Row) string {
	return placeholder().ReplaceAllStringFunc(message, func(match string) string {
		name := strings.Trim(match, "{}")
		if name == "count" || name == CountField {
			return strconv.Itoa(count)
		}
		for _, row := range rows {
			if value, found := row.lookup(name); found {
				return text.Shorten(text.OneLine(show(value)), 300)
			}
		}
		return match
	})
}
