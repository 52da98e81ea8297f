package grammar

import (
	"fmt"
	"testing"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, sentence string
		want              int
	}{
		{"a b", "a b c", 2}, {"a b", "a c", 0}, {"a b", "a", 0},
		{"a|a b c|a b", "a b c", 3},
		{"days?", "day", 1}, {"days?", "days", 1}, {"days?", "da", 0},
		{"a [b] c", "a c", 2}, {"a [b] c", "a b c", 3}, {"a (b|c) d", "a d", 0},
		{"a {b|c} d", "a b c b d", 5}, {"a {[b]} d", "a d", 2},
		{"a &b", "a b", 1}, {"a &b", "a c", 0}, {"a !(b c)", "a b c", 0}, {"a !(b c)", "a b d", 1},
		{"[a] a", "a", 0}, // nothing is given back
		{"next week and it's", "(NXT wk, & it’s)", 4},
		{"1m", "1M", 0},
		{"at noon", `at "noon"`, 0},
	} {
		if got := Split(c.sentence).Len(c.pattern); got != c.want {
			t.Errorf("%q took %d words of %q, want %d", c.pattern, got, c.sentence, c.want)
		}
	}
}

func TestOnlyTheChosenRuleChangesTheState(t *testing.T) {
	g := Grammar[[]string]{}
	note := func(name string) func(*[]string) bool { return func(s *[]string) bool { return Push(s, name) } }
	g.Rule("x", "a", note("first"))
	g.Rule("x", "a", note("tied"))
	g.Rule("x", "a b", note("longer"))
	g.Rule("x", "a b c", note("rejected"), func(*[]string) bool { return false })
	g.Word("y", func(s *[]string, word string) bool { return Push(s, word) && word != "c" })
	for pattern, want := range map[string]string{
		"<x>": "2 [longer]", "a b c <x>": "4 [first]", "&<x> {<y>}": "2 [a b]", "<x> z": "0 []", "a b c a <y>": "0 []",
	} {
		var state []string
		if n := g.Read(pattern, Split("a b c a"), &state); fmt.Sprint(n, state) != want {
			t.Errorf("%s: got %d %v, want %s", pattern, n, state, want)
		}
	}
}

func TestActions(t *testing.T) {
	var n int
	if !SetOnce(&n, 1) || SetOnce(&n, 2) || n != 1 {
		t.Errorf("SetOnce left %d", n)
	}
	a := make([]int, 1, 2)
	b := a
	if !Push(&a, 1) || !Push(&b, 2) || a[1] != 1 {
		t.Errorf("two copies share %v", a)
	}
}

func TestQuotations(t *testing.T) {
	for sentence, want := range map[string]string{
		`"a  b", c`: "a  b 2", `(“a”) b`: "a 1", `'tis a day`: " 0", `" a " b`: "a 3", `a "b"`: " 0",
	} {
		if quoted, n := Split(sentence).Quotation(); fmt.Sprint(quoted, " ", n) != want {
			t.Errorf("%s: got %q and %d, want %s", sentence, quoted, n, want)
		}
	}
}

func TestWords(t *testing.T) {
	words := Split("  Call  Ann,\tplease.")
	if words.Typed() != "Call  Ann, please." || words.String() != "Call  Ann, please" || words.Plain() != "call ann please" {
		t.Errorf("got %+v", words)
	}
	if words.Index("ann") != 1 || !words.Has("call") || words.Take("ann") || !words.Take("call ann") || len(words) != 1 {
		t.Errorf("left with %+v", words)
	}
}
