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

func TestEditsOfSharedAndNestedValues(t *testing.T) {
	one, two := Int(1), Int(2)
	for _, c := range []struct {
		source string
		edit   func(*File, Mapping)
		want   string
	}{
		{"a:   1\n", func(_ *File, m Mapping) { m.Set("a", one) }, "a:   1\n"},
		{"null\n", func(f *File, _ Mapping) { f.Own(Object()).Mapping().Set("a", one) }, "a: 1\n"},
		{"a: &x {n: 1}\nb: *x\n", func(_ *File, m Mapping) { m.Own("b", Object()).Mapping().Set("n", two) }, "a: &x {n: 1}\nb: {n: 2}\n"},
		{"a: &x {n: 1}\nb: *x\n", func(_ *File, m Mapping) { m.Own("a", Object()).Mapping().Set("n", two) }, "a: &x {n: 2}\nb: {n: 1}\n"},
		{"a: &x {n: 1}\nb: {<<: *x}\n", func(_ *File, m Mapping) { m.Own("b", Object()).Mapping().Set("n", two) }, "a: &x {n: 1}\nb: {<<: *x, n: 2}\n"},
		{"a:\n  b: 1\n  # c: 2\n# d\n", func(_ *File, m Mapping) { m.Set("e", one) }, "a:\n  b: 1\n  # c: 2\ne: 1\n# d\n"},
		{"a: |\n  # text\n# remark\nb: 1\n", func(_ *File, m Mapping) { m.Set("a", one) }, "a: 1\n# remark\nb: 1\n"},
		{"a: |+\n  text\n\n", func(_ *File, m Mapping) { m.Set("b", one) }, "a: |+\n  text\n\nb: 1\n"},
		{"-\n  a: 1\n- b\n", func(f *File, _ Mapping) { f.Root().Remove(f.Root().List()[0]) }, "- b\n"},
		{"a: 1\n...\n", func(_ *File, m Mapping) { m.Set("b", one) }, "a: 1\nb: 1\n...\n"},
		{"a: 1\n---\n", func(_ *File, m Mapping) { m.Set("b", one) }, "a: 1\nb: 1\n---\n"},
		{"- a:   1\n  b:   1\n", func(f *File, _ Mapping) { f.Root().List()[0].Mapping().Set("a", two) }, "- a: 2\n  b:   1\n"},
		{"# top\n-   a\n", func(f *File, _ Mapping) { f.Nest("list").Mapping().Set("n", one) }, "# top\nlist:\n-   a\nn: 1\n"},
		{"same: 3\ngone: 1\nown: 1\nin:\n  a:   1\n  b:   1\n", func(_ *File, m Mapping) {
			m.Patch(Object(Key("same", one), Key("gone", one), Key("in", Object(Key("a", one), Key("b", one)))),
				Object(Key("same", one), Key("in", Object(Key("a", one), Key("b", two))), Key("new", Bool(true))))
		}, "same: 3\nown: 1\nin:\n  a:   1\n  b: 2\nnew: true\n"},
		{"<<: {a: 2}\na: 1\n", func(_ *File, m Mapping) { m.Patch(Object(Key("a", one)), Object()) }, "<<: {a: 2}\na: null\n"},
		{"{\n\t\"a\": \"\\ud83d\\ude00<\", \"b\": [1.0, null]}", func(_ *File, m Mapping) { m.Set("c", String("1")) },
			"{\n\t\"a\": \"😀<\",\n\t\"b\": [\n\t\t1.0,\n\t\tnull\n\t],\n\t\"c\": \"1\"\n}\n"},
	} {
		f := parsed(t, c.source)
		c.edit(f, f.Root().Mapping())
		if got, err := f.Bytes(); string(got) != c.want || err != nil || f.Edited() != (c.source != c.want) {
			t.Errorf("%q\n got %q, %v\nwant %q", c.source, got, err, c.want)
		}
	}
}

// The last line of the text looks like a comment, and would be left behind as one.
func TestAnEditThatWouldChangeAnotherValueIsRefused(t *testing.T) {
	f := parsed(t, "a: \"x\n# y\"\n")
	f.Root().Mapping().Set("b", Int(1))
	if got, err := f.Bytes(); err == nil {
		t.Errorf("got %q", got)
	}
}

func TestTextIsWrittenSoThatItReadsBack(t *testing.T) {
	for _, s := range []string{"a", "no", "010", "a: b", "a\nb\n", "\na", " a\nb", "a\tb\n"} {
		for style, build := range map[string]func(string) Node{"String": String, "Lines": Lines, "Plain": Plain} {
			written, _ := Marshal(Object(Key("a", build(s)), Key("left out", nil)))
			m := parsed(t, written).Root().Mapping()
			if v := m.Get("a"); v.Verbatim() != s || m.Len() != 1 || style == "Plain" && !v.MayBePlain() {
				t.Errorf("%s(%q) is written as %q", style, s, written)
			}
		}
	}
	if parsed(t, `"a"`).Root().MayBePlain() {
		t.Error("needless double quotes count as plain")
	}
}
