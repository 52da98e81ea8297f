package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// This file reads the kinds of value that appear in many sections of keeptime.yaml.

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// ParseName checks one part of a job's key. Names go into crontab lines and file names as they are.
func ParseName(name string) (string, error) {
	if name == "" || len(name) > 64 || !strings.ContainsAny(name[:1], letters+digits) || strings.Trim(name, letters+digits+"._-") != "" {
		return "", errors.New("a name has up to 64 ASCII letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	return name, nil
}

// Numbered is the nth of the names a, a-2, a-3 and so on.
func Numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "-" + strconv.Itoa(n)
}

// ReadPath returns an absolute path. A relative one is taken from the workspace.
func ReadPath(d workspace.Dir, v yamlfile.Value) string { return resolvePath(d, v, ReadPathText(v)) }

// ReadPathText is ReadPath, except that a relative path stays relative.
func ReadPathText(v yamlfile.Value) string {
	if v.Missing() {
		return ""
	}
	return strings.TrimSpace(readExpanded(v))
}

// resolvePath makes a path from v absolute, and leaves an empty one empty.
func resolvePath(d workspace.Dir, v yamlfile.Value, path string) string {
	if path == "" {
		return ""
	}
	path, err := workspace.Resolve(string(d), path)
	v.Check(err)
	return path
}

// readSearchPath reads a list of folders, each of which may be several in the form of a PATH.
func readSearchPath(d workspace.Dir, v yamlfile.Value) (folders []string) {
	items := v.List()
	if v.IsTilde() {
		items = []yamlfile.Value{v}
	}
	for _, item := range items {
		if item.IsTilde() {
			folders = append(folders, ReadFolder(d, item))
		}
		for _, written := range filepath.SplitList(ReadPathText(item)) {
			if written != "" {
				folders = append(folders, resolvePath(d, item, written))
			}
		}
	}
	return folders
}

// ReadFolder is ReadPath for a folder, where a bare ~ is the home folder, although YAML reads it as null.
func ReadFolder(d workspace.Dir, v yamlfile.Value) string {
	if !v.IsTilde() {
		return ReadPath(d, v)
	}
	home, err := workspace.Resolve(string(d), "~")
	v.Check(err)
	return home
}

// ReadProgram is ReadPath, except that a bare name is left to be looked up when the program runs.
func ReadProgram(d workspace.Dir, v yamlfile.Value) string {
	name := ReadPathText(v)
	if filepath.Base(name) == name || filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return name
	}
	return resolvePath(d, v, name)
}

// ReadCommand reads a list as exact arguments, and a string as a line for the system's shell.
func ReadCommand(d workspace.Dir, v yamlfile.Value) []string {
	if !v.IsList() {
		if line := v.Text(); line != "" {
			checkShellLine(v, line)
			return child.Shell(withoutNUL(v, line))
		}
		return nil
	}
	var argv []string
	for _, item := range v.List() {
		argv = append(argv, withoutNUL(item, item.Verbatim()))
	}
	if len(argv) == 0 || argv[0] == "" {
		v.Failf("must name a program")
	} else if strings.IndexAny(argv[0], "~$") == 0 {
		argv[0] = ReadPath(d, v.List()[0])
	}
	return argv
}

func withoutNUL(v yamlfile.Value, s string) string {
	if strings.ContainsRune(s, 0) {
		v.Failf("a program cannot be given a NUL character")
	}
	return s
}

// ReadURL accepts a URL with one of the schemes. Its error never repeats the value, because a URL can be a secret.
func ReadURL(v yamlfile.Value, schemes ...string) string {
	return yamlfile.Read(v, "", func(s string) (string, error) {
		if u, err := url.Parse(s); err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme) {
			return "", fmt.Errorf("must be a URL that starts with %s://", strings.Join(schemes, ":// or "))
		}
		if otherReference().MatchString(s) {
			return "", errors.New("no variable is filled into a URL; write it out, with %24 for a $")
		}
		return s, nil
	})
}

// RequireOne records a problem unless exactly one of the keys has a value.
func RequireOne(m yamlfile.Mapping, keys ...string) {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		v := m.Get(key)
		return !v.IsList() && !v.IsMapping() && v.Text() == ""
	})
	switch {
	case len(given) == 0 && len(keys) == 1:
		m.Failf("needs %s", keys[0])
	case len(given) == 0:
		m.Failf("needs one of %s", strings.Join(keys, ", "))
	case len(given) > 1:
		m.Get(given[1]).Failf("cannot stand beside %s; keep one", given[0])
	}
}
