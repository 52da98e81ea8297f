package yamlfile

import (
	"regexp"
	"strconv"

	"gopkg.in/yaml.v3"
)

// QuoteValues returns a Mender that puts quotes around values of a key which YAML cannot read without them. pattern
// matches such a value, and must match no quote, backslash or line end.
//
// The same characters may also stand in a comment or in the text of another value, and only the parser can tell. So
// each match is first swapped for a plain word, and is quoted only if that word is then read as the key's whole value.
func QuoteValues(key, pattern string) Mender {
	return func(source string) string {
		candidate := regexp.MustCompile(`(\b` + regexp.QuoteMeta(key) + `:[ \t]+)(` + pattern + `)`)
		replace := func(with func(standIn, value string) string) string {
			count := 0
			return candidate.ReplaceAllStringFunc(source, func(match string) string {
				count++
				parts := candidate.FindStringSubmatch(match)
				return parts[1] + with("unquoted-value-"+strconv.Itoa(count), parts[2])
			})
		}
		trial := File{source: replace(func(standIn, _ string) string { return standIn })}
		if trial.source == source || trial.parse() != nil {
			return trial.source // it fails again, at the mistake that quotes cannot mend
		}
		isValue := map[string]bool{}
		collectValues(trial.root, key, isValue)
		return replace(func(standIn, value string) string {
			if isValue[standIn] {
				return `"` + value + `"`
			}
			return value
		})
	}
}

// collectValues adds the values that a key has, at any depth.
func collectValues(node *yaml.Node, key string, values map[string]bool) {
	if node == nil {
		return
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == key {
			values[child.Value] = true
		}
		collectValues(child, key, values)
	}
}
