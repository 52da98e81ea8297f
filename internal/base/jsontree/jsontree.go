// Package jsontree reads, changes and compares JSON objects whose fields need not all be known, such as those that a
// server stores for us. A path is the names of nested fields, joined by dots.
package jsontree

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Object is a JSON object. A field that is null counts as missing.
type Object = map[string]any

// Of returns a value as the object that it encodes to, which shares nothing with it. Any other value gives an empty one.
func Of(value any) Object {
	var object Object
	if Convert(value, &object) != nil || object == nil {
		return Object{}
	}
	return object
}

// Convert decodes the JSON of one value into another. Numbers keep their digits.
func Convert(from, into any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Get returns the value at a path, or nil.
func Get(object Object, path string) any {
	name, rest, isNested := strings.Cut(path, ".")
	if !isNested {
		return object[name]
	}
	inner, _ := object[name].(Object)
	return Get(inner, rest)
}

// At returns the object at a path, or nil.
func At(object Object, path string) Object {
	inner, _ := Get(object, path).(Object)
	return inner
}

// Set puts a value at a path, and makes the objects that lead to it.
func Set(object Object, path string, value any) {
	name, rest, isNested := strings.Cut(path, ".")
	if !isNested {
		object[name] = value
		return
	}
	if At(object, name) == nil {
		object[name] = Object{}
	}
	Set(At(object, name), rest, value)
}

// Merge applies a patch as RFC 7386 does: objects are merged, nil deletes a field, and any other value replaces it.
// It adds no empty object.
func Merge(object, patch Object) {
	for name, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(object, name)
		case Object:
			inner, exists := object[name].(Object)
			if !exists {
				inner = Object{}
			}
			Merge(inner, value)
			if len(inner) > 0 {
				object[name] = inner
			}
		default:
			object[name] = value
		}
	}
}

// Change is a field in which two objects differ. A missing value is nil.
type Change struct {
	Path     string
	Old, New any
}

// Diff compares two objects field by field, in the order of their paths. An empty object equals a missing one.
func Diff(before, after Object) []Change {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	return diff("", Of(before), Of(after))
}

func diff(prefix string, before, after Object) (changes []Change) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, wasObject := before[name].(Object)
		next, isObject := after[name].(Object)
		switch {
		case (wasObject || before[name] == nil) && (isObject || after[name] == nil):
			changes = append(changes, diff(prefix+name+".", old, next)...)
		case !reflect.DeepEqual(before[name], after[name]):
			changes = append(changes, Change{prefix + name, before[name], after[name]})
		}
	}
	return changes
}

// Text writes a value for people: a string as it is, nil as "unset", and any other value as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return "unset"
	case string:
		return value
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded)
}
