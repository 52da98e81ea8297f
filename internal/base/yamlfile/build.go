package yamlfile

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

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

// Marshal writes a node as a document of its own.
func Marshal(node Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return "", err
	}
	err := encoder.Close()
	return out.String(), err
}
