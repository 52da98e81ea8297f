package config

import (
	"errors"
	"fmt"
	"io/fs"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

const configLimit = 4 << 20

// File is keeptime.yaml while it is being read. Each host and feature asks for its own top-level key with Section,
// so this package need not know them. Problems are collected along the way, and Err returns them all.
type File struct {
	Dir workspace.Dir

	root  yamlfile.Mapping
	asked []string // the top-level keys that a reader has asked for
}

// Open parses keeptime.yaml. It fails only if the file cannot be read at all.
func Open(d workspace.Dir) (*File, error) {
	data, err := safefile.Read(d.ConfigFile(), configLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w", d.ConfigFile(), workspace.ErrMissing)
	}
	if err != nil {
		return nil, err
	}
	document, err := yamlfile.Parse(d.ConfigFile(), data, quoteCron)
	if err != nil {
		return nil, err
	}
	if document.Empty() {
		return nil, fmt.Errorf("%s is empty; restore it, or delete it and run `reconcile init`", d.ConfigFile())
	}
	f := &File{Dir: d, root: document.Root().Mapping()}
	f.root.RejectSwallowedText()
	written := f.Section("version")
	version := written.Int(safefile.Version)
	// Stop at a newer format, whose other keys would only give misleading errors.
	if err := safefile.CheckVersion(version); err != nil {
		return nil, fmt.Errorf("%s: %w", d.ConfigFile(), err)
	}
	if version == 0 {
		written.Failf("must be %d", safefile.Version)
	}
	return f, nil
}

// Blank stands in for a keeptime.yaml that does not exist. Every reader gets its defaults from it.
func Blank(d workspace.Dir) *File {
	return &File{Dir: d, root: new(yamlfile.File).Root().Mapping()}
}

// Section returns the value of a top-level key, which may be missing, and marks the key as known.
func (f *File) Section(key string) yamlfile.Value {
	f.asked = append(f.asked, key)
	return f.root.Get(key)
}

// Err lists the problems in the sections that have been read.
func (f *File) Err() error { return f.root.Err() }

// RejectUnknownKeys adds a problem for each top-level key that no reader has asked for.
func (f *File) RejectUnknownKeys() { f.root.Only(f.asked...) }

// quoteCron repairs `cron: */5 * * * *` and `cron: @daily`, where YAML sees an alias and a reserved character.
var quoteCron = yamlfile.QuoteValues("cron", `@\w+|\*[\w*/,?#-]*(?:[ \t]+[\w*/?-]+(?:[,#][\w*/-]+)*){3,6}`)
