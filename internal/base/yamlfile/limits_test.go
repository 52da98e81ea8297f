package yamlfile

import (
	"strings"
	"testing"
)

func TestCountOfValues(t *testing.T) {
	entry := "- id: ob-1\n  message: " + strings.Repeat("one, two, ", 40) + "\n" + strings.Repeat("  key: value\n", 23)
	for name, c := range map[string]struct {
		source  string
		refused bool
	}{
		"a great many obligations":   {strings.Repeat(entry, maxValues/20), false},
		"entries on one line":        {"[" + strings.Repeat(`{"id":1,"args":[1,2]},`, maxValues/2) + "]", false},
		"a long block of text":       {"a: |\n" + strings.Repeat(" x\n", maxValues+1), false},
		"comments and blank lines":   {strings.Repeat("# a, b\n\n", maxValues+1), false},
		"indented JSON at the limit": {"[\n" + strings.Repeat("1,\n", maxValues-3) + "1\n]", false},
		"a block list":               {strings.Repeat("- x\n", maxValues+1), true},
		"lists within lists":         {strings.Repeat("- - - [[x]]\n", maxValues/4), true},
		"a list on one line":         {"[" + strings.Repeat("x,", maxValues+1) + "]", true},
	} {
		if err := checkCount("f", c.source); (err != nil) != c.refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestALineThatNestsTooDeeplyIsRefusedBeforeParsing(t *testing.T) {
	brackets := strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1)
	for _, source := range []string{
		brackets,
		"- id: ob-1\n  note: " + brackets,
		"a: |\n  text\nb: " + brackets,
		strings.Repeat("- ", maxDepth+1) + "x",
		strings.Repeat("{a: ", maxDepth+1) + strings.Repeat("}", maxDepth+1),
	} {
		if err := checkCount("f", source); err == nil || !strings.Contains(err.Error(), "nesting is deeper") {
			t.Errorf("%.30q: %v", source, err)
		}
	}
	for _, source := range []string{
		brackets[1 : len(brackets)-1],
		`a: "b: ` + brackets + `"`,
		"a: b " + brackets,
		"a: # " + brackets,
		"a: |\n  text\n\n  " + brackets,
		"- a: >- # a remark\n    " + strings.Repeat("- ", maxDepth+1),
		strings.Repeat("- sad :-[\n", maxDepth+1),
	} {
		if _, err := Parse("f", []byte(source)); err != nil {
			t.Errorf("%.30q: %v", source, err)
		}
	}
}
