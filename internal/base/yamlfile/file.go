// Package yamlfile reads YAML as people save and type it, within limits, and says where it is wrong.
package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/text"
)

const (
	maxDepth = 100
	// maxAliased bounds the values that aliases add to a document.
	maxAliased = 100_000
	// maxSearched is the size in bytes up to which a broken file is parsed again, in parts, to find the line at fault.
	maxSearched = 128 << 10
)

// File is one parsed document.
type File struct {
	Name       string
	root       *yaml.Node // nil if the document is empty
	source     string
	encoding   text.Encoding
	json       bool
	rootLine   int                         // 0 if the source has no root
	nested     *yaml.Node                  // the root of the source, if Nest has put it under a key
	addedLines int                         // lines that a Mender added above the content; errors subtract them
	edits      int                         // how many times a collection has been changed
	before     map[*yaml.Node][]*yaml.Node // the children of each edited collection, as they were read
}

// Mender is a function that fixes one common typing mistake in text that is not valid YAML. It returns the text
// unchanged if the mistake is not there.
type Mender func(source string) string

// Parse reads one document. If the text is not valid YAML, Parse applies the menders in order and tries once more.
func Parse(name string, data []byte, menders ...Mender) (*File, error) {
	source, encoding, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := checkCount(name, source); err != nil {
		return nil, err
	}
	f := &File{Name: name, source: source, encoding: encoding}
	err = f.parse()
	if err != nil && f.root == nil && json.Valid([]byte(source)) {
		return ParseJSON(name, data)
	}
	if err != nil {
		for _, fix := range menders {
			f.source = fix(f.source)
		}
		if f.source != source {
			f.addedLines = strings.Count(f.source, "\n") - strings.Count(source, "\n")
			err = f.parse()
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parse() error {
	f.root, f.rootLine = nil, 0
	decoder := yaml.NewDecoder(strings.NewReader(f.source))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return f.syntaxError(err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
			if len(document.Content) > 0 && document.Content[0].Value != "" && f.root == nil { // a written null
				f.rootLine = document.Content[0].Line
			}
			continue
		case f.root != nil:
			return fmt.Errorf("%s:%d: a second YAML document starts here; remove the --- above it", f.Name, document.Content[0].Line)
		}
		f.root, f.rootLine = document.Content[0], document.Content[0].Line
		aliased := 0
		if err := f.checkLimits(f.root, 1, false, &aliased); err != nil {
			return err
		}
	}
}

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
			return fmt.Errorf("%s:%d: aliases expand past the limit of %d values", f.Name, node.Line, maxAliased)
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

// syntaxError rewrites a yaml.v3 error with the file name, the line, and advice on the likely cause.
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
	return fmt.Errorf("%s:%d: not valid YAML (%s); %s", f.Name, line, message, advice)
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

// Empty reports whether the file holds nothing but comments.
func (f *File) Empty() bool { return f.root == nil }

// Root returns the top value of the document, with an empty problem log.
func (f *File) Root() Value {
	return Value{node: f.root, line: 1 + f.addedLines, log: &problemLog{file: f}}
}

func isNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}
