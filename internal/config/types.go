package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// valueType is a type of value that fields can have, such as a duration. Its zero value always means "not used".
type valueType[T any] struct {
	read   func(input) T
	text   func(T) string // "" for the zero value
	parse  func(string) (T, error)
	yaml   func(T) yamlfile.Node // if nil, the text is written as it is
	schema string
	// movePaths is set for a type that holds paths. It returns the value with each passed through move.
	movePaths func(v T, move func(string) string) T
}

// at binds a type to its place in a job.
func (t valueType[T]) at(place func(*Job) *T) value {
	v := value{
		schema: t.schema,
		read:   func(in input, job *Job) { *place(job) = t.read(in) },
		text:   func(job *Job) string { return t.text(*place(job)) },
		json:   func(job *Job) any { return *place(job) },
		parse: func(job *Job, s string) (err error) {
			*place(job), err = t.parse(s)
			return err
		},
		yaml: func(_ *Config, job *Job) yamlfile.Node {
			switch v := *place(job); {
			case t.text(v) == "":
				return nil
			case t.yaml != nil:
				return t.yaml(v)
			default:
				return yamlfile.Plain(t.text(v))
			}
		},
	}
	if t.movePaths != nil {
		v.movePaths = func(job *Job, move func(string) string) { *place(job) = t.movePaths(*place(job), move) }
	}
	return v
}

// readBy returns the same type with another way to read keeptime.yaml.
func (t valueType[T]) readBy(read func(input) T) valueType[T] {
	t.read = read
	return t
}

// described returns the same type with another schema.
func (t valueType[T]) described(schema string) valueType[T] {
	t.schema = schema
	return t
}

// These types are text. They differ in how they are checked, and in how an import writes them.
var (
	word       = textType(yamlfile.Plain)
	quoted     = textType(yamlfile.String)
	lines      = textType(yamlfile.Lines)
	file       = asPath(word).described(ref("path")).readBy(func(in input) string { return ReadPath(in.config.Dir, in.Value) })
	webAddress = quoted.described(ref("url")).readBy(func(in input) string { return ReadURL(in.Value, "https", "http") })
	// verbatim keeps the spaces at its ends.
	verbatim    = lines.readBy(func(in input) string { return when(!in.Missing(), in.Verbatim()) })
	channelName = word.described(ref("name")).readBy(func(in input) string { return strings.ToLower(yamlfile.Read(in.Value, "", ParseName)) })
	// durationAsWritten is checked as a duration, and passed on to the host as it is.
	durationAsWritten = word.described(ref("duration")).readBy(func(in input) string {
		in.Duration(0)
		return in.Text()
	})
)

func textType(write func(string) yamlfile.Node) valueType[string] {
	return valueType[string]{
		read:   func(in input) string { return in.Text() },
		text:   func(s string) string { return s },
		parse:  func(s string) (string, error) { return s, nil },
		yaml:   write,
		schema: ref("text"),
	}
}

// asPath marks a text as a path, which changes when the workspace moves.
func asPath(t valueType[string]) valueType[string] {
	t.movePaths = func(path string, move func(string) string) string { return move(path) }
	return t
}

// choice is one of some words. The first is the default, and counts as not used; it may be "".
func choice(usual string, others ...string) valueType[string] {
	words := slices.DeleteFunc(append([]string{usual}, others...), func(s string) bool { return s == "" })
	return word.described(oneOf(words...)).readBy(func(in input) string {
		chosen := yamlfile.Choose(in.Value, usual, words...)
		return when(chosen != usual, chosen)
	})
}

var flag = valueType[bool]{
	read:   func(in input) bool { return in.Bool(false) },
	text:   func(on bool) string { return when(on, "true") },
	parse:  text.ParseBool,
	yaml:   yamlfile.Bool,
	schema: ref("switch"),
}

// either is a flag that is written as one of two words.
func either(off, on string) valueType[bool] {
	return valueType[bool]{
		schema: oneOf(off, on),
		read:   func(in input) bool { return yamlfile.Choose(in.Value, off, off, on) == on },
		text:   func(isOn bool) string { return when(isOn, on) },
		parse: func(s string) (bool, error) {
			_, err := text.Choose(s, on)
			return err == nil, err
		},
	}
}

var count = valueType[int]{
	read:   func(in input) int { return in.Int(0) },
	text:   func(n int) string { return when(n != 0, strconv.Itoa(n)) },
	parse:  text.ParseCount,
	yaml:   yamlfile.Int,
	schema: `{"type": "integer", "minimum": 0}`,
}

func countUpTo(most int) valueType[int] {
	schema := fmt.Sprintf(`{"type": "integer", "minimum": 0, "maximum": %d}`, most)
	return count.described(schema).readBy(func(in input) int {
		if in.Int(0) > most {
			in.Failf("must be at most %d", most)
		}
		return in.Int(0)
	})
}

var duration = valueType[time.Duration]{
	read: func(in input) time.Duration { return in.Duration(0) },
	text: func(d time.Duration) string {
		if d == 0 {
			return ""
		}
		return text.Duration(d)
	},
	parse:  text.ParseDuration,
	schema: ref("duration"),
}

func durationUpToDays(days int) valueType[time.Duration] {
	return duration.readBy(func(in input) time.Duration {
		if in.Duration(0) > time.Duration(days)*text.Day {
			in.Failf("must be at most %dd", days)
		}
		return in.Duration(0)
	})
}

// optional tells a missing key, which is nil, from one that has the type's zero value, which is spelled zero.
func optional[T any](t valueType[T], zero string) valueType[*T] {
	spell := func(v *T) string {
		if v == nil {
			return ""
		}
		return cmp.Or(t.text(*v), zero)
	}
	return valueType[*T]{
		read: func(in input) *T {
			if in.Missing() {
				return nil
			}
			return new(t.read(in))
		},
		text:   spell,
		schema: t.schema,
		yaml:   func(v *T) yamlfile.Node { return yamlfile.Word(spell(v)) },
	}
}

// listOf is one item, or a list of them. Items that have the zero value are left out.
func listOf[T any](item valueType[T]) valueType[[]T] {
	list := valueType[[]T]{
		schema: oneOrList(item.schema),
		read: func(in input) (items []T) {
			for _, v := range in.List() {
				if read := item.read(input{v, in.job, in.config}); item.text(read) != "" {
					items = append(items, read)
				}
			}
			return items
		},
		text: func(items []T) string {
			var words []string
			for _, v := range items {
				words = append(words, item.text(v))
			}
			return strings.Join(words, ",")
		},
		parse: func(s string) (items []T, err error) {
			for written := range strings.SplitSeq(s, ",") {
				v, err := item.parse(written)
				if err != nil {
					return nil, err
				}
				items = append(items, v)
			}
			return items, nil
		},
		yaml: func(items []T) yamlfile.Node {
			var words []string
			for _, v := range items {
				words = append(words, item.text(v))
			}
			return flowList(words)
		},
	}
	if item.movePaths != nil {
		list.movePaths = func(items []T, move func(string) string) (moved []T) {
			for _, v := range items {
				moved = append(moved, item.movePaths(v, move))
			}
			return moved
		}
	}
	return list
}

// names tells an empty list, which allows none, from a missing one, which is nil.
var names = valueType[[]string]{
	read: func(in input) []string {
		if in.Missing() {
			return nil
		}
		names := []string{}
		for _, item := range in.List() {
			if item.Text() == "" || strings.Contains(item.Text(), ",") {
				item.Failf("must be one name; write several as a list, such as [read, exec]")
			}
			names = append(names, item.Text())
		}
		return names
	},
	text: func(names []string) string {
		if names == nil {
			return ""
		}
		return fmt.Sprintf("%q", names)
	},
	yaml:   flowList,
	schema: oneOrList(ref("text")),
}

func flowList(words []string) yamlfile.Node {
	items := make([]yamlfile.Node, len(words))
	for i, word := range words {
		items[i] = yamlfile.Plain(word)
	}
	return yamlfile.Flow(yamlfile.Items(items...))
}

// amounts are by resource, such as "500m" for "cpu".
var amounts = valueType[map[string]string]{
	schema: `{"type": ["object", "null"], "additionalProperties": {"type": ["string", "number"]}}`,
	read: func(in input) map[string]string {
		if in.Missing() {
			return nil
		}
		amounts := map[string]string{}
		for resource, amount := range in.Mapping().All {
			amounts[resource] = amount.Text()
		}
		return amounts
	},
	text: func(amounts map[string]string) string { return strings.Join(assignments(amounts), ", ") },
}

// assignments returns NAME=VALUE for each entry, sorted by name.
func assignments(values map[string]string) (pairs []string) {
	if len(values) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, name+"="+values[name])
	}
	return pairs
}

// group is a key that only holds its parts.
var group = value{read: func(in input, _ *Job) { in.Mapping() }, schema: `{"type": "null"}`}
