package language

import (
	"testing"
)

func TestATextIsSaidInOneLanguageThroughout(t *testing.T) {
	said := NewPhrase("%s for %s", "%s для %s").With(Verbatim("100%"), NewPhrase("you", "вас").With())
	for name, want := range map[string]string{"ru_RU": "100% для вас", "en-GB": "100% for you", "de": "100% for you"} {
		if l, known := Parse(name); said.In(l) != want || known == (name == "de") {
			t.Errorf("%s: got %q, known %t", name, said.In(l), known)
		}
	}
	if said.IsZero() || !(Text{}).IsZero() {
		t.Error("only the zero value says nothing")
	}
}
