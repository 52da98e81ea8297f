package yamlfile

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxSearched is the size in bytes up to which a broken file is parsed again, in parts, to find the line at fault.
const maxSearched = 128 << 10

// syntaxError rewrites a yaml.v3 error with the file name, the line, and advice on the likely cause. The library has no
// typed errors, so its message is all there is to go by.
func (f *File) syntaxError(err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		line, message = line-f.addedLines, after
	}
	// For these, yaml.v3 names the line at which the mapping or list starts, which may be far above the mistake.
	isMisplaced := message == "did not find expected key" || message == "did not find expected '-' indicator"
	isLineless := strings.HasPrefix(message, "unknown anchor")
	if (isMisplaced || isLineless) && len(f.source) <= maxSearched {
		line = firstLineWith(err, f.source) - f.addedLines
	}
	advice := "check the indentation there, and quote a value that holds : # * @ or %"
	switch {
	case strings.Contains(message, "max depth"):
		return errTooDeep(f.Name, line)
	case strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal"):
		advice = "put a path with backslashes in single quotes"
	case strings.Contains(f.source, "\n\t"):
		advice = "indent with spaces, not tabs"
	case strings.Contains(f.source, "\u00a0"):
		advice = "the file holds non-breaking spaces; replace them with plain ones"
	case strings.HasPrefix(strings.TrimSpace(f.source), "```"):
		advice = "remove the Markdown fence around it"
	}
	return Mistake{f.Name, line, fmt.Sprintf("not valid YAML (%s); %s", message, advice)}
}

// firstLineWith returns how many lines of the source it takes to get its syntax error.
func firstLineWith(syntaxErr error, source string) int {
	lines := strings.SplitAfter(source, "\n")
	return sort.Search(len(lines), func(count int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:count], "")))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error() == syntaxErr.Error()
			}
		}
	})
}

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
	walk(v.node, func(node *yaml.Node) {
		isBareAnchor := node.Anchor != "" && node.Value == "" && isNull(node)
		if node.Kind == yaml.ScalarNode && (isBareAnchor || startsWithTag(node)) {
			Value{line: node.Line, log: v.log}.Failf("YAML drops the first word of a value that starts with ! or &; put the value in quotes")
		}
	})
}

// Mistake is an error at one line of a file.
type Mistake struct {
	File string
	Line int
	Text string
}

func (m Mistake) Error() string { return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Text) }
