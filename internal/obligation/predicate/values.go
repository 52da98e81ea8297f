package predicate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
)

// Row is one decoded JSON object.
type Row map[string]any

// Result is what a query returned. A single object is one row.
type Result struct {
	Rows  []Row
	Count int
	// Cut means that there may be more rows than these, so that Count is only the least that it can be.
	Cut bool
	// History means that the rows are past events, newest first. Those that were cut off are too old to matter.
	History bool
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

// require returns an error for a field that the result does not have, so that a typo does not read as "false".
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
		if simplify(value) != nil {
			return false
		}
		lacks = lacks || !found
	}
	return lacks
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

// simplify prepares a value for comparing. An object such as a status or a user becomes its name. An empty text or
// list becomes null, because gh prints "" for a field that is not set.
func simplify(value any) any {
	if object, ok := value.(map[string]any); ok {
		for _, key := range []string{"login", "displayName", "name", "value", "key"} {
			switch name := object[key].(type) {
			case string, Aliased:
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
	switch value := simplify(value).(type) {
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
