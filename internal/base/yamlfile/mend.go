package yamlfile

import (
	"regexp"
	"strconv"

	"gopkg.in/yaml.v3"
)

// Mender is a function that fixes one common typing mistake in text that is not valid YAML. It returns the text
// unchanged if the mistake is not there.
type Mender func(source string) string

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
		walk(trial.root, func(node *yaml.Node) {
			for i := 1; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
				if node.Content[i-1].Value == key {
					isValue[node.Content[i].Value] = true
				}
			}
		})
		return replace(func(standIn, value string) string {
			if isValue[standIn] {
				return `"` + value + `"`
			}
			return value
		})
	}
}
