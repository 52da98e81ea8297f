package predicate

import (
	"slices"
	"strings"
)

// Aliased is a value with two names, such as a Jira status in the user's language and its untranslated name. It is
// shown by its Name, and matches by either.
type Aliased struct{ Name, Alias string }

func (t Aliased) String() string { return t.Name }

// spellings returns the texts that stand for a simplified value, in lower case.
func spellings(value any) []string {
	if name, ok := value.(Aliased); ok {
		return []string{strings.ToLower(name.Name), strings.ToLower(name.Alias)}
	}
	return []string{strings.ToLower(show(value))}
}

// anySpelling reports whether some spellings of two values pass a test.
func anySpelling(left, right any, test func(left, right string) bool) bool {
	return slices.ContainsFunc(spellings(left), func(l string) bool {
		return slices.ContainsFunc(spellings(right), func(r string) bool { return test(l, r) })
	})
}
