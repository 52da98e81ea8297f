package yamlfile

import "slices"

// Patch makes in the mapping the changes that lead from one Object to another. Keys that are the same in both, or in
// neither, are left as they are written. A key that only before has is removed.
func (m Mapping) Patch(before, after Node) {
	for i := 0; i+1 < len(after.Content); i += 2 {
		key, value := after.Content[i].Value, after.Content[i+1]
		old := valueOf(before, key)
		switch {
		case old != nil && equal(old, value):
		case old != nil && old.Kind == value.Kind && value.Kind == after.Kind && m.Get(key).IsMapping():
			m.Own(key, Object()).Mapping().Patch(old, value)
		default:
			m.Set(key, value)
		}
	}
	for i := 0; i+1 < len(before.Content); i += 2 {
		if key := before.Content[i].Value; valueOf(after, key) == nil && m.Has(key) {
			m.remove(key)
		}
	}
}

// remove takes a key out of the mapping. If a merge could then supply it, it becomes null instead.
func (m Mapping) remove(key string) {
	i := m.index(key)
	if i < 0 || m.index("<<") >= 0 {
		m.Set(key, Optional(""))
		return
	}
	m.log.file.change(m.node, slices.Delete(slices.Clone(m.node.Content), i-1, i+1))
}

// valueOf returns the value of a key in an Object, or nil.
func valueOf(object Node, key string) Node {
	for i := 0; i+1 < len(object.Content); i += 2 {
		if object.Content[i].Value == key {
			return object.Content[i+1]
		}
	}
	return nil
}
