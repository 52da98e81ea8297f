package shell

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
)

func TestWords(t *testing.T) {
	for command, want := range map[string][]string{
		" ":                           nil,
		`code  --wait`:                {"code", "--wait"},
		`a'b c'"d e"\ f '' é`:         {"ab cd e f", "", "é"},
		`"\(.a) \" \\ \$" '\"' \\ \n`: {`\(.a) " \ $`, `\"`, `\`, "n"},
		`$A "${B:-c} $(d e)" ~ * $`:   {"$A", "${B:-c} $(d e)", "~", "*", "$"},
		`view #7 repos/{a,b} x#y`:     {"view", "#7", "repos/{a,b}", "x#y"},
		"if a=b \\\n c\nd '>' }":      {"if", "a=b", "c", "d", ">", "}"},
	} {
		if got, err := Words(command); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s: got %q, %v", command, got, err)
		}
	}
}

func TestWhatNeedsAShellIsRefused(t *testing.T) {
	for command, want := range map[string]error{
		"a; b": errOperator, "a|b": errOperator, "a &": errOperator, "created:>2026": errOperator, "a <b": errOperator, "(a)": errOperator,
		"a 'b": errQuotes, `a "b`: errQuotes, "a $(b": errQuotes,
	} {
		if got, err := Words(command); !errors.Is(err, want) {
			t.Errorf("%s: got %q, %v", command, got, err)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add(`a 'b c' "d $e" #f 2>g`)
	f.Fuzz(func(t *testing.T, command string) {
		words, err := Words(command)
		if err != nil || strings.ContainsAny(command, "\x00\r") {
			return
		}
		if again, err := Words(shellescape.QuoteCommand(words)); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q became %q, %v", words, again, err)
		}
	})
}
