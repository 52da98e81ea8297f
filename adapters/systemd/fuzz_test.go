package systemd

import (
	"slices"
	"strings"
	"testing"
)

// A service file can be read whatever was typed into it, and a quoted word comes back as it was.
func FuzzUnitFile(f *testing.F) {
	f.Add("[Service]\nExecStart=/bin/reconcile tick keeptime:main:a cron=@daily -- \"a b\" 100%% $$HOME \\\n more\n")
	f.Fuzz(func(t *testing.T, content string) {
		parseService(content)
		markedWorkspace(content)
		keyOf(content)
		if strings.ContainsFunc(content, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == '%' }) {
			return // these are escaped before a word is quoted, or unescaped after it is split
		}
		if words := splitWords(quote(content)); !slices.Equal(words, []string{content}) {
			t.Errorf("%q became %q", content, words)
		}
	})
}
