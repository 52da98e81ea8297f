package yamlfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// ParseJSON reads a JSON file, to be read and edited like YAML and written back as JSON. It does not go through
// the YAML parser, which rejects the escapes that JSON writers use for emoji.
func ParseJSON(name string, data []byte) (*File, error) {
	source, encoding, err := text.Decode(data)
	if err == nil {
		err = safefile.DecodeJSON([]byte(source), new(json.RawMessage))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not valid JSON: %w", name, err)
	}
	reader := jsonReader{Decoder: json.NewDecoder(strings.NewReader(source)), source: source, line: 1}
	reader.UseNumber()
	f := &File{Name: name, source: source, encoding: encoding, json: true, root: reader.node()}
	return f, f.checkLimits(f.root, 1, false, new(int))
}

// jsonReader walks text that is known to be valid.
type jsonReader struct {
	*json.Decoder
	source       string
	line, offset int
}

func (r *jsonReader) node() *yaml.Node {
	token, _ := r.Token()
	end := int(r.InputOffset())
	r.line += strings.Count(r.source[r.offset:end], "\n")
	r.offset = end
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case json.Delim:
		node.Kind, node.Value = yaml.SequenceNode, ""
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.More() {
			node.Content = append(node.Content, r.node())
		}
		_, _ = r.Token()
	case string:
		node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
	case nil:
		node.Tag, node.Value = "!!null", "null"
	}
	return node
}

func (f *File) renderJSON() (string, error) {
	indent := "  "
	if _, second, ok := strings.Cut(f.source, "\n"); ok && strings.HasPrefix(strings.TrimLeft(second, " \t"), `"`) {
		indent = second[:strings.IndexByte(second, '"')]
	}
	var compact, out bytes.Buffer
	writeJSON(&compact, f.root)
	err := json.Indent(&out, compact.Bytes(), "", indent)
	return strings.TrimSpace(out.String()) + "\n", err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	switch {
	case node.Kind != yaml.ScalarNode:
		brackets, separators := "[]", ",,"
		if node.Kind == yaml.MappingNode {
			brackets, separators = "{}", ",:"
		}
		out.WriteByte(brackets[0])
		for i, child := range node.Content {
			if i > 0 {
				out.WriteByte(separators[i%2])
			}
			writeJSON(out, child)
		}
		out.WriteByte(brackets[1])
	case node.Tag == "!!str":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(node.Value) // a string and a Buffer cannot fail
	default:
		out.WriteString(node.Value)
	}
}
