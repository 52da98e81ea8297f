package yamlfile

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/text"
)

// Mapping is a Value with keys.
type Mapping struct {
	Value
	path  string
	pairs []pair
}

type pair struct {
	key, value *yaml.Node
	path       string // of the mapping in which it was written
}

// Mapping reads keys and values, with << merges applied. If known keys are given, any other is a problem.
func (v Value) Mapping(known ...string) Mapping {
	m := Mapping{Value: v, path: v.field()}
	if !v.IsMapping() {
		if !v.Missing() {
			v.Failf("must be a mapping of `key: value` lines")
		}
		return m
	}
	m.collect(v.node, map[string]*yaml.Node{})
	if len(known) > 0 {
		m.Only(known...)
	}
	return m
}

// WithFallback returns a view for reading that also has the keys of other, except those that m has and those to skip.
func (m Mapping) WithFallback(other Mapping, skip ...string) Mapping {
	m.pairs = slices.Clip(m.pairs) // so that appending copies them
	for _, p := range other.pairs {
		if !m.Has(p.key.Value) && !slices.Contains(skip, p.key.Value) {
			m.pairs = append(m.pairs, p)
		}
	}
	return m
}

// Only records a problem for each key that is not one of the known ones. A key that starts with x- is a place for
// anchors, and always allowed.
func (m Mapping) Only(known ...string) {
	for _, p := range m.pairs {
		if !slices.Contains(known, p.key.Value) && !strings.HasPrefix(p.key.Value, "x-") {
			m.at(p).Failf("unknown key; %s", text.Suggest(p.key.Value, known))
		}
	}
}

// collect adds a mapping's own keys and then the keys merged into it, so that its own keys win. owners records which
// mapping gave each key: a key given twice by one mapping is an error, while overriding a merged key is not.
func (m *Mapping) collect(node *yaml.Node, owners map[string]*yaml.Node) {
	var merged []Value
	for i := 0; i+1 < len(node.Content); i += 2 {
		p := pair{resolve(node.Content[i]), resolve(node.Content[i+1]), m.path}
		switch owner := owners[p.key.Value]; {
		case isMerge(p.key):
			merged = append(merged, m.at(p).List()...)
		case owner == nil:
			owners[p.key.Value] = node
			m.pairs = append(m.pairs, p)
		case owner == node:
			m.at(p).Failf("given twice; keep one")
		}
	}
	for _, other := range merged {
		if other.IsMapping() {
			m.collect(other.node, owners)
		} else {
			other.Failf("only a mapping can be merged")
		}
	}
}

func (m Mapping) at(p pair) Value {
	return Value{node: p.value, parent: p.path, key: p.key.Value, line: p.key.Line, log: m.log}
}

func (m Mapping) child(key string, node *yaml.Node, line int) Value {
	return Value{node: node, parent: m.path, key: key, line: line, log: m.log}
}

// Get returns the value of a key, which may be missing.
func (m Mapping) Get(key string) Value {
	for _, p := range m.pairs {
		if p.key.Value == key {
			return m.at(p)
		}
	}
	return m.child(key, nil, m.line)
}

// Has reports whether the key is present, even if its value is null.
func (m Mapping) Has(key string) bool { return m.Get(key).node != nil }

// Len counts the keys.
func (m Mapping) Len() int { return len(m.pairs) }

// All yields the keys and values in the order of the file.
func (m Mapping) All(yield func(string, Value) bool) {
	for _, p := range m.pairs {
		if !yield(p.key.Value, m.at(p)) {
			return
		}
	}
}
