package yamlfile

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// RejectSwallowedText logs a problem for each value of which YAML has taken the start for a tag or an anchor. Otherwise
// `command: ! grep x` would lose its !, and the passwords `!x7` and `&x7` would be empty. Call it on the root.
func (v Value) RejectSwallowedText() {
	lines := strings.Split(v.log.file.source, "\n")
	// The parser keeps no trace of a lone !, so look at where the value starts.
	startsWithTag := func(node *yaml.Node) bool {
		if node.Column < 1 || node.Line > len(lines) || !strings.Contains(lines[node.Line-1], "!") {
			return false
		}
		line := []rune(lines[node.Line-1])
		start := string(line[min(node.Column-1, len(line)):min(node.Column+1, len(line))])
		return strings.HasPrefix(start, "!") && start != "!!"
	}
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		isBareAnchor := node.Anchor != "" && node.Value == "" && isNull(node)
		if node.Kind == yaml.ScalarNode && (isBareAnchor || startsWithTag(node)) {
			Value{line: node.Line, log: v.log}.Failf("YAML drops the first word of a value that starts with ! or &; put the value in quotes")
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	visit(v.node)
}
