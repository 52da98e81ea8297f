// Package yamlfile reads YAML as people save and type it, within limits, and says where it is wrong. It also edits
// a file without disturbing the lines that an edit does not concern.
//
// Parse gives a File, and its Root is a Value to read. Functions such as String and Object build a Node to write.
package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/text"
)

// File is one parsed document.
type File struct {
	Name       string
	root       *yaml.Node // nil if the document is empty
	source     string
	encoding   text.Encoding
	json       bool
	rootLine   int                         // where the root starts, even a written null; 0 if there is none
	nested     *yaml.Node                  // the root of the source, if Nest has put it under a key
	addedLines int                         // lines that a Mender added above the content; errors subtract them
	edits      int                         // how many times a collection has been changed
	before     map[*yaml.Node][]*yaml.Node // the children of each edited collection, as they were read

	keepsAliases bool // see SetText
}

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
	// JSON is YAML too, but yaml.v3 refuses some of it.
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
			return Mistake{f.Name, document.Content[0].Line, "a second YAML document starts here; remove the --- above it"}
		}
		f.root, f.rootLine = document.Content[0], document.Content[0].Line
		if err := f.checkLimits(f.root, 1, false, new(int)); err != nil {
			return err
		}
		walk(f.root, func(node *yaml.Node) { node.Tag = strings.TrimPrefix(node.Tag, "!!merge") }) // see isMerge
	}
}

// Empty reports whether the file holds nothing but comments.
func (f *File) Empty() bool { return f.root == nil }

// Root returns the top value of the document, with an empty problem log.
func (f *File) Root() Value {
	return Value{node: f.root, line: 1 + f.addedLines, log: &problemLog{file: f}}
}
