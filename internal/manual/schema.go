package manual

import (
	"fmt"
	"os"
	"strings"

	"gopkg.in/yaml.v3"
)

// schema is the part of a JSON Schema that the reference shows.
type schema struct {
	Description, Default, Const string
	Enum                        []string
	Properties                  properties
	Definitions                 map[string]schema
	OneOf                       []schema `yaml:"oneOf"`
}

// properties keep the order of the file.
type properties []property

type property struct {
	key string
	schema
}

func (p *properties) UnmarshalYAML(node *yaml.Node) error {
	for i := 0; i < len(node.Content); i += 2 {
		one := property{key: node.Content[i].Value}
		if err := node.Content[i+1].Decode(&one.schema); err != nil {
			return err
		}
		*p = append(*p, one)
	}
	return nil
}

// readSchema reads JSON as YAML, whose decoder tells the order of keys.
func readSchema(path string) (s schema, err error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	err = yaml.Unmarshal(source, &s)
	return s, err
}

// keys lists the keys that hold a value, each with the path of the sections above it.
func (s schema) keys(path, indent string) string {
	var out strings.Builder
	for _, p := range s.Properties {
		if len(p.Properties) > 0 {
			out.WriteString(p.keys(path+p.key+".", indent))
			continue
		}
		if p.Description == "" {
			continue
		}
		fmt.Fprintf(&out, "%s- `%s%s`: %s", indent, path, p.key, escape(p.Description))
		if len(p.Enum) > 0 {
			fmt.Fprintf(&out, " One of `%s`.", strings.Join(p.Enum, "`, `"))
		}
		if p.Default != "" {
			fmt.Fprintf(&out, " Default: `%s`.", p.Default)
		}
		out.WriteString("\n")
	}
	return out.String()
}

// channels lists the types of channel. The first key of each is its type.
func (s schema) channels() string {
	var out strings.Builder
	for _, channel := range s.Definitions["channel"].OneOf {
		fmt.Fprintf(&out, "- `type: %s`: %s\n", channel.Properties[0].Const, escape(channel.Description))
		out.WriteString(schema{Properties: channel.Properties[1:]}.keys("", "  "))
	}
	return out.String()
}
