package yamlfile

import (
	"fmt"
	"math"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	maxDepth = 100
	// maxAliased bounds the values that aliases add to a document.
	maxAliased = 100_000
	// maxValues bounds the values in a row that have no key among them. Entries with keys are bounded by the size of
	// their file alone, so every store that fits that size opens.
	maxValues = 1_000_000
)

// checkLimits rejects a document that nests too deeply or whose aliases expand too far. It follows aliases, so a
// cycle is reported as too much nesting.
func (f *File) checkLimits(node *yaml.Node, depth int, inAlias bool, aliased *int) error {
	if node.Kind == yaml.AliasNode {
		node, inAlias = node.Alias, true
	}
	if inAlias {
		// A long text counts for more, or a few aliases of one could fill the memory.
		*aliased += 1 + len(node.Value)/100
		if *aliased > maxAliased {
			return Mistake{f.Name, node.Line, fmt.Sprintf("aliases expand past the limit of %d values", maxAliased)}
		}
	}
	if depth > maxDepth && node.Kind != yaml.ScalarNode {
		return errTooDeep(f.Name, node.Line)
	}
	for _, child := range node.Content {
		if err := f.checkLimits(child, depth+1, inAlias, aliased); err != nil {
			return err
		}
	}
	return nil
}

// checkCount refuses a huge list of bare values before it is parsed, which takes some 400 bytes for each. It also
// refuses a document in which a single line nests too deeply. checkLimits finds all other deep nesting, after parsing.
//
// The count is an estimate: one for each line that is not blank, a comment or part of a block of text, or one for each
// list that the line starts with. Each comma between brackets adds one, unless it ends its line.
func checkCount(name, source string) error {
	values, openBrackets, number := 0, 0, 0
	const noText = math.MaxInt
	textIndent := noText // lines that are indented more than this are the text of a `key: |`
	for line := range strings.Lines(source) {
		number++
		indent := len(line) - len(strings.TrimLeft(line, " "))
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || indent > textIndent {
			continue
		}
		textIndent = noText
		if startsText(line) {
			textIndent = indent
		}
		opened := countOpened(line)
		if opened > maxDepth {
			return errTooDeep(name, number)
		}
		values += max(1, opened)
		for _, c := range []byte(strings.TrimSuffix(line, ",")) {
			switch {
			case c == ':' && values <= maxValues:
				values = 0
			case c == '[' || c == '{':
				openBrackets++
			case openBrackets > 0 && (c == ']' || c == '}'):
				openBrackets--
			case openBrackets > 0 && c == ',':
				values++
			}
		}
		if values > maxValues {
			return Mistake{name, number, fmt.Sprintf("a list holds more than the limit of %d values", maxValues)}
		}
	}
	return nil
}

// countOpened counts the lists and mappings that a line opens before its first value: three in `- a: [{b: c}]`. It stops
// once they are too many.
func countOpened(line string) (opened int) {
	for line != "" && opened <= maxDepth {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case line[0] == '[' || line[0] == '{':
			opened++
			rest = line[1:]
		case word == "-" || word == "?":
			opened++
		case !strings.HasSuffix(word, ":") || strings.ContainsAny(word, `"'#]}`): // not a plain key
			return opened
		}
		line = strings.TrimLeft(rest, " ")
	}
	return opened
}

// startsText reports whether a line may end in the header of a block of text, such as `|` or `>-`.
func startsText(line string) bool {
	line, _, _ = strings.Cut(line, " #")
	line = strings.TrimRight(line, "+-123456789 ")
	return strings.HasSuffix(line, "|") || strings.HasSuffix(line, ">")
}

func errTooDeep(name string, line int) error {
	return Mistake{name, line, fmt.Sprintf("nesting is deeper than the limit of %d", maxDepth)}
}
