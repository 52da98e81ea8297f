package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/text"
)

// Value is one position in a document, which may be empty. Reading it as the wrong type returns the zero value and
// logs a problem instead of stopping, so that one pass finds every error. Err returns them.
type Value struct {
	node *yaml.Node
	// Errors name the value as parent.key.
	parent, key string
	line        int
	log         *problemLog
}

// problemLog collects the problems of all Values that come from one call of Root or Apart.
type problemLog struct {
	file     *File
	problems []problem
}

type problem struct {
	line int
	err  error
}

func (v Value) field() string {
	if v.parent == "" {
		return v.key
	}
	return v.parent + "." + v.key
}

// Errorf returns an error that names this value and its line.
func (v Value) Errorf(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if field := v.field(); field != "" {
		message = field + ": " + message
	}
	return Mistake{v.log.file.Name, v.Line(), message}
}

// Line is where the value stands in its file, or where it is missing.
func (v Value) Line() int { return v.line - v.log.file.addedLines }

// Failf logs a problem with this value.
func (v Value) Failf(format string, args ...any) {
	v.log.problems = append(v.log.problems, problem{v.line, v.Errorf(format, args...)})
}

// Check logs err as a problem with this value, and reports whether err was nil.
func (v Value) Check(err error) bool {
	if err != nil {
		v.Failf("%v", err)
	}
	return err == nil
}

// Err returns the problems logged so far, sorted by line.
func (v Value) Err() error {
	slices.SortStableFunc(v.log.problems, func(a, b problem) int { return a.line - b.line })
	var errs []error
	seen := map[string]bool{} // a value that is read twice has its problem logged twice
	for _, p := range v.log.problems {
		if !seen[p.err.Error()] {
			seen[p.err.Error()] = true
			errs = append(errs, p.err)
		}
	}
	return errors.Join(errs...)
}

// Apart returns the same value with a new, empty problem log. Use it to read one part of a file, such as a list item,
// without its problems making the whole file invalid.
func (v Value) Apart() Value {
	return Value{node: v.node, line: v.line, log: &problemLog{file: v.log.file}}
}

// Missing reports whether the key is absent or its value is null.
func (v Value) Missing() bool { return isNull(v.node) }

// IsTilde reports whether the value is a bare ~, which YAML reads as null.
func (v Value) IsTilde() bool { return v.node != nil && v.Missing() && v.node.Value == "~" }

// IsMapping reports whether the value has keys.
func (v Value) IsMapping() bool { return v.node != nil && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a sequence.
func (v Value) IsList() bool { return v.node != nil && v.node.Kind == yaml.SequenceNode }

// Len counts the items of a sequence or the keys of a mapping.
func (v Value) Len() int {
	switch {
	case v.IsMapping():
		return len(v.node.Content) / 2
	case v.IsList():
		return len(v.node.Content)
	}
	return 0
}

// Verbatim returns a single value exactly as typed: 010 and "no" do not become a number and a boolean.
func (v Value) Verbatim() string {
	if v.node == nil {
		return ""
	}
	if v.node.Kind != yaml.ScalarNode {
		v.Failf("must be a single value; quote text that starts with [ or {")
	}
	return v.node.Value
}

// Text returns Verbatim without surrounding spaces, or "" if the value is missing.
func (v Value) Text() string {
	if v.Missing() {
		return ""
	}
	return strings.TrimSpace(v.Verbatim())
}

// Bool reads true, yes or on, and their opposites.
func (v Value) Bool(missing bool) bool {
	return Read(v, missing, text.ParseBool)
}

// Int reads a whole number that is not negative, in decimal.
func (v Value) Int(missing int) int { return Read(v, missing, text.ParseCount) }

// Duration reads a number with a unit.
func (v Value) Duration(missing time.Duration) time.Duration {
	return Read(v, missing, text.ParseDuration)
}

// Read parses a single value. A missing or wrong one gives the fallback.
func Read[T any](v Value, fallback T, parse func(string) (T, error)) T {
	if s := v.Text(); s != "" {
		if value, err := parse(s); v.Check(err) {
			return value
		}
	}
	return fallback
}

// Choose reads an enumerated value.
func Choose[T ~string](v Value, missing T, choices ...T) T {
	return Read(v, missing, func(s string) (T, error) { return text.Choose(s, choices...) })
}

// List returns the items of a sequence. A value that stands alone counts as a list of one.
func (v Value) List() []Value {
	if v.Missing() {
		return nil
	}
	if !v.IsList() {
		return []Value{v}
	}
	items := make([]Value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = Value{node: resolve(node), parent: v.parent, key: v.key + "[" + strconv.Itoa(i+1) + "]", line: node.Line, log: v.log}
	}
	return items
}
