package predicate

import (
	"slices"
	"strings"
)

// Translated is a name that its source gives in the user's language. It is shown so, and matches in either language.
type Translated struct{ Name, Original string }

func (t Translated) String() string { return t.Name }

// spellings returns the texts that stand for a simplified value, in lower case.
func spellings(value any) []string {
	if name, ok := value.(Translated); ok {
		return []string{strings.ToLower(name.Name), strings.ToLower(name.Original)}
	}
	return []string{strings.ToLower(show(value))}
}

// anySpelling reports whether some spellings of two values pass a test.
func anySpelling(left, right any, test func(left, right string) bool) bool {
	return slices.ContainsFunc(spellings(left), func(l string) bool {
		return slices.ContainsFunc(spellings(right), func(r string) bool { return test(l, r) })
	})
}
