package text

import (
	"io"
	"strings"
	"testing"
)

func TestEscapeSequencesAreRemovedWhole(t *testing.T) {
	for printed, want := range map[string]string{
		"\x1b[31mERROR\x1b[0m":                           "ERROR",
		"\x1b[1;38:2::255:0:0mé\x1b(B\x1b[m":             "é",
		"\x1b[?25l\x1b[2K\x1b[1 q50%\x1b7\x1b8\x1b=":     "50%",
		"\x1b]0;títle\aa":                                "a",
		"\x1b]8;;https://a.example\x1b\\a\x1b]8;;\x1b\\": "a",
		"\x1bPq#0;2\x1b\\a\x1b_Gf=1\x1b\\":               "a",
		"a\x1b]0;never ended\nb":                         "a\nb",
		"a\x1b[3\nb\x1b[3é\x1b\x1b[0mc\x1b[3":            "a\nbéc",
		"[31m] is text":                                  "[31m] is text",
	} {
		if got := Printable(printed); got != want {
			t.Errorf("%q: got %q, want %q", printed, got, want)
		}
		for cut := range len(printed) {
			var got strings.Builder
			w := WithoutEscapes(&got)
			_, _ = io.WriteString(w, printed[:cut])
			_, _ = io.WriteString(w, printed[cut:])
			if got.String() != want {
				t.Errorf("%q, split at %d: got %q, want %q", printed, cut, got.String(), want)
			}
		}
	}
}
