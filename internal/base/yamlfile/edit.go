package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// An edit only ever changes the children of a collection, and File.before remembers what they were. A node that
// did not come from the file has no line.

// Node is a value to be written.
type Node = *yaml.Node

// String is text, quoted so that no YAML reader takes it for anything else.
func String(s string) Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s, Style: yaml.DoubleQuotedStyle}
}

// Word is a key or an enumerated value, written bare.
func Word(s string) Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

// Lines is text written as a | block, unless yaml.v3 would change it that way.
func Lines(s string) Node {
	node := String(s)
	if strings.TrimLeft(s, " \t\n") == s && !strings.Contains(s, "\t") {
		node.Style = yaml.LiteralStyle
	}
	return node
}

// Plain is text that is quoted only where YAML needs that.
func Plain(s string) Node {
	if strings.ContainsAny(s, "\n\t") {
		return String(s)
	}
	return Word(s)
}

// MayBePlain reports whether Plain could have written this value. It uses double quotes only where nothing else will do.
func (v Value) MayBePlain() bool {
	if v.node == nil || v.node.Kind != yaml.ScalarNode {
		return false
	}
	written, _ := Marshal(Plain(v.node.Value)) // a text cannot fail
	return v.node.Style != yaml.DoubleQuotedStyle || strings.HasPrefix(written, `"`)
}

// Flow writes a mapping or sequence on one line.
func Flow(collection Node) Node {
	collection.Style = yaml.FlowStyle
	return collection
}

// Optional is String, or null for "".
func Optional(s string) Node {
	if s == "" {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	}
	return String(s)
}

// Int is a whole number.
func Int(n int) Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(n)} }

// Bool is true or false.
func Bool(b bool) Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(b)}
}

// Field is one key of an Object. With a nil Value it is left out.
type Field struct {
	Key   string
	Value Node
}

// Key makes a Field.
func Key(key string, value Node) Field { return Field{key, value} }

// Object is a mapping.
func Object(fields ...Field) Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range fields {
		if field.Value != nil {
			node.Content = append(node.Content, Word(field.Key), field.Value)
		}
	}
	return node
}

// Items is a sequence.
func Items(items ...Node) Node { return &yaml.Node{Kind: yaml.SequenceNode, Content: items} }

// withPlainMerges copies a node so that a merge is written as `<<`, and not as `!!merge <<`.
func withPlainMerges(node *yaml.Node) *yaml.Node {
	clone := *node
	if clone.Tag == "!!merge" {
		clone.Tag = ""
	}
	clone.Content = nil
	for _, child := range node.Content {
		clone.Content = append(clone.Content, withPlainMerges(child))
	}
	return &clone
}

// Marshal writes a node as a document of its own.
func Marshal(node Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(withPlainMerges(node)); err != nil {
		return "", err
	}
	err := encoder.Close()
	return out.String(), err
}

// change replaces the children of a collection, and remembers the original ones for rendering.
func (f *File) change(collection *yaml.Node, content []*yaml.Node) {
	if f.before == nil {
		f.before = map[*yaml.Node][]*yaml.Node{}
	}
	if _, changed := f.before[collection]; !changed {
		f.before[collection] = collection.Content
	}
	if len(f.before[collection]) == 0 { // [] and {} grow into blocks
		collection.Style, collection.Line = 0, 0
	}
	collection.Content = content
	f.edits++
}

// original returns a collection's children as they were read.
func (f *File) original(node *yaml.Node) []*yaml.Node {
	if content, changed := f.before[node]; changed {
		return content
	}
	return node.Content
}

// detach copies a node as it was read, free of aliases, anchors and its place in the file.
func (f *File) detach(node *yaml.Node) *yaml.Node {
	node = resolve(node)
	clone := &yaml.Node{Kind: node.Kind, Style: node.Style &^ yaml.FoldedStyle, Tag: node.Tag, Value: node.Value}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		clone.Style = Lines(node.Value).Style
	}
	if node.Tag == "!!merge" {
		clone.Tag = ""
	}
	for _, child := range f.original(node) {
		clone.Content = append(clone.Content, f.detach(child))
	}
	return clone
}

// Copy returns the value as it was read, to be written somewhere else.
func (v Value) Copy() Node { return v.log.file.detach(v.node) }

// index returns the position of a key's value among the mapping's children, or -1.
func (m Mapping) index(key string) int {
	for i := 0; i+1 < len(m.node.Content); i += 2 {
		if m.node.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

// Set gives a key a value, in its place if the mapping has it and else at the end. Get goes on returning what was read.
func (m Mapping) Set(key string, value Node) {
	content := slices.Clone(m.node.Content)
	switch i := m.index(key); {
	case i < 0:
		content = append(content, Word(key), value)
	case equal(content[i], value):
		return
	default:
		value.LineComment = content[i].LineComment
		content[i] = value
	}
	m.log.file.change(m.node, content)
}

// Own returns the collection under a key for editing. A missing one starts as empty, and one that is shared through
// an alias or a merge is copied first.
func (m Mapping) Own(key string, empty Node) Value {
	if i := m.index(key); i < 0 || m.node.Content[i].Kind != empty.Kind {
		if shared := m.Get(key); !shared.Missing() && shared.node.Kind == empty.Kind {
			empty = shared.Copy()
		}
		m.Set(key, Optional("")) // Clear it first: Set does nothing if the old value, an alias, equals its copy.
		m.Set(key, empty)
	}
	return m.child(key, m.node.Content[m.index(key)], m.line)
}

// Own returns the root for editing. An empty document starts as empty.
func (f *File) Own(empty Node) Value {
	if f.root == nil {
		f.root = empty
	}
	return f.Root()
}

// Nest makes the root, a sequence, the value of the one key of a new root, and returns that.
func (f *File) Nest(key string) Value {
	f.nested, f.root = f.root, Object(Key(key, f.root))
	f.change(f.root, f.root.Content)
	return f.Root()
}

// Append adds items to the end of a sequence.
func (v Value) Append(items ...Node) { v.log.file.change(v.node, slices.Concat(v.node.Content, items)) }

// Remove takes items, as List returned them, out of a sequence.
func (v Value) Remove(items ...Value) {
	removed := map[*yaml.Node]bool{}
	for _, item := range items {
		removed[item.node] = true
	}
	if len(items) > 0 {
		v.log.file.change(v.node, slices.DeleteFunc(slices.Clone(v.node.Content), func(node *yaml.Node) bool { return removed[resolve(node)] }))
	}
}

// equal reports whether two nodes hold the same data, ignoring style and comments.
func equal(a, b *yaml.Node) bool {
	a, b = resolve(a), resolve(b)
	if isNull(a) || isNull(b) {
		return isNull(a) && isNull(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
}
