package yamlfile

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// resolve returns the node that an alias points to, or the node itself.
func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// equal reports whether two nodes hold the same data, ignoring style and comments.
func equal(a, b *yaml.Node) bool {
	a, b = resolve(a), resolve(b)
	if isNull(a) || isNull(b) {
		return isNull(a) && isNull(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
}

// isMerge reports whether a key is <<. Parsing removes its tag, which yaml.v3 would write out as `!!merge <<`.
func isMerge(key *yaml.Node) bool { return key.Value == "<<" && key.Tag == "" }

// walk visits a node and all beneath it. It does not follow aliases.
func walk(node *yaml.Node, visit func(*yaml.Node)) {
	if node != nil {
		visit(node)
		for _, child := range node.Content {
			walk(child, visit)
		}
	}
}

// valueIndex returns the position of a key's value among a mapping's children, or -1.
func valueIndex(mapping *yaml.Node, key string) int {
	for i := 1; i < len(mapping.Content); i += 2 {
		if mapping.Content[i-1].Value == key {
			return i
		}
	}
	return -1
}

// valueOf returns the value that is written for a key, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := valueIndex(mapping, key); i >= 0 {
		return mapping.Content[i]
	}
	return nil
}
