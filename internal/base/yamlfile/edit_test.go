package yamlfile

import (
	"strings"
	"testing"
)

// edit makes one change of each kind.
func edit(source string) (string, error) {
	f, err := Parse("test.yaml", []byte(source))
	if err != nil {
		return "", err
	}
	root := f.Own(Object()).Mapping()
	if err := root.Err(); err != nil {
		return "", err
	}
	list := root.Own("list", Items())
	list.Remove(list.List()[:min(1, list.Len())]...)
	list.Append(Object(Key("new", Lines("one\ntwo"))))
	root.Set("stamp", String("now"))
	data, err := f.Bytes()
	return string(data), err
}

const item = "- new: |-\n    one\n    two\n"

func indented(s, by string) string {
	return by + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\n"+by) + "\n"
}

var edits = map[string]string{
	"":           "list:\n" + indented(item, "  ") + "stamp: \"now\"\n",
	"a:   'é 🙂'": "a:   'é 🙂'\nlist:\n" + indented(item, "  ") + "stamp: \"now\"\n",

	"# top\nstamp: old # why\n\nlist:\n# first\n- a\n\n- b # second\n\n# tail\n": "# top\nstamp: \"now\" # why\n\nlist:\n# first\n\n- b # second\n" + item + "\n# tail\n",
	"list:\n    - a\n    - |\n\n      # text\nstamp: now\n":                      "list:\n    - |\n\n      # text\n" + indented(item, "    ") + "stamp: now\n",
	"list: [] # none\nnote: >\n  a\n    b\nstamp: now\n":                         "list: # none\n" + indented(item, "  ") + "note: >\n  a\n    b\nstamp: now\n",
	"list:\n  - only # one\n# next\nstamp: now\n":                                "list:\n" + indented(item, "  ") + "# next\nstamp: now\n",
	"list:\n- &x {a: 1}\ncopy: *x\nstamp: now\n":                                 "list:\n" + item + "copy: {a: 1}\nstamp: now\n",
	"\uFEFF---\r\nlist:\r\n- a\r\n# c\r\nstamp: now\r\n...\r\n":                  "\uFEFF" + strings.ReplaceAll("---\nlist:\n"+item+"# c\nstamp: now\n...\n", "\n", "\r\n"),
}

func TestAnEditLeavesEveryOtherLine(t *testing.T) {
	for source, want := range edits {
		if got, err := edit(source); got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", source, got, err, want)
		}
	}
}

// Bytes checks its own result, so what is left to find is a panic, or a file that no longer opens.
func FuzzEdit(f *testing.F) {
	for source := range edits {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if once, err := edit(source); err == nil {
			if _, err := Parse("test.yaml", []byte(once)); err != nil {
				t.Fatalf("%q became %q: %v", source, once, err)
			}
		}
	})
}
