package yamlfile

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// An edit replaces the children of a mapping or list, and nothing else. File.before keeps the children that were read, so
// that rendering can tell which lines to copy. A node that did not come from the file has line 0.

// change replaces the children of a collection, and remembers the original ones for rendering.
func (f *File) change(collection *yaml.Node, content []*yaml.Node) {
	if f.before == nil {
		f.before = map[*yaml.Node][]*yaml.Node{}
	}
	if _, changed := f.before[collection]; !changed {
		f.before[collection] = collection.Content
	}
	if len(f.before[collection]) == 0 && collection.Kind != yaml.ScalarNode { // [] and {} grow into blocks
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
	for _, child := range f.original(node) {
		clone.Content = append(clone.Content, f.detach(child))
	}
	return clone
}

// Copy returns the value as it was read, to be written somewhere else.
func (v Value) Copy() Node { return v.log.file.detach(v.node) }

// CopyEntry is Copy for a mapping in a list, with its comments. The one above it goes above its first key.
func (v Value) CopyEntry() Node {
	var addComments func(clone, node *yaml.Node)
	addComments = func(clone, node *yaml.Node) {
		if clone.Style&yaml.FlowStyle != 0 { // yaml.v3 cannot write every comment between brackets
			return
		}
		for i, child := range v.log.file.original(resolve(node)) {
			copied := clone.Content[i]
			copied.HeadComment, copied.LineComment, copied.FootComment = child.HeadComment, child.LineComment, child.FootComment
			addComments(copied, child)
		}
	}
	clone := v.Copy()
	addComments(clone, v.node)
	if clone.Style = 0; len(clone.Content) > 0 {
		first := clone.Content[0]
		first.HeadComment = strings.Join(slices.DeleteFunc([]string{v.node.HeadComment, v.node.LineComment, first.HeadComment}, func(s string) bool { return s == "" }), "\n")
	}
	return clone
}

// SetText changes a single value where it is written. Unlike after other edits, aliases then follow the change.
func (v Value) SetText(s string) {
	if v.node.Value = s; v.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		v.node.Style = Lines(s).Style
	}
	v.log.file.keepsAliases = true
	v.log.file.change(v.node, nil)
}

// Set gives a key a value, in its place if the mapping has it and else at the end. Get goes on returning what was read.
func (m Mapping) Set(key string, value Node) {
	content := slices.Clone(m.node.Content)
	switch i := valueIndex(m.node, key); {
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

// Patch makes in the mapping the changes that lead from one Object to another. Keys that are the same in both, or in
// neither, are left as they are written. A key that only before has is removed.
func (m Mapping) Patch(before, after Node) {
	for field := range slices.Chunk(after.Content, 2) {
		key, value := field[0].Value, field[1]
		old := valueOf(before, key)
		switch {
		case old != nil && equal(old, value):
		case old != nil && old.Kind == yaml.MappingNode && value.Kind == yaml.MappingNode && m.Get(key).IsMapping():
			m.Own(key, Object()).Mapping().Patch(old, value)
		default:
			m.Set(key, value)
		}
	}
	for field := range slices.Chunk(before.Content, 2) {
		if key := field[0].Value; valueOf(after, key) == nil && m.Has(key) {
			m.remove(key)
		}
	}
}

// remove takes a key out of the mapping. If a merge could then supply it, it becomes null instead.
func (m Mapping) remove(key string) {
	i := valueIndex(m.node, key)
	if i < 0 || valueIndex(m.node, "<<") >= 0 {
		m.Set(key, Optional(""))
		return
	}
	m.log.file.change(m.node, slices.Delete(slices.Clone(m.node.Content), i-1, i+1))
}

// Own returns the collection under a key for editing. If there is none, `empty` is put there. One that is shared
// through an alias or a merge is copied first, so that the edit changes no other place.
func (m Mapping) Own(key string, empty Node) Value {
	if i := valueIndex(m.node, key); i < 0 || m.node.Content[i].Kind != empty.Kind {
		if shared := m.Get(key); !shared.Missing() && shared.node.Kind == empty.Kind {
			empty = shared.Copy()
		}
		m.Set(key, Optional("")) // Clear it first: Set does nothing if the old value, an alias, equals its copy.
		m.Set(key, empty)
	}
	return m.child(key, m.node.Content[valueIndex(m.node, key)], m.line)
}

// Own returns the root for editing. If the document has none, `empty` becomes its root.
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
