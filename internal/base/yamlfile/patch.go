package yamlfile

// Patch makes in the mapping the changes that lead from one Object to another. Keys that are the same in both, or in
// neither, are left as they are written. A key that only before has becomes null.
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
			m.Set(key, Optional(""))
		}
	}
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
