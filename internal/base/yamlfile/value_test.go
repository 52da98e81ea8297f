package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

func parsed(t *testing.T, source string, menders ...Mender) *File {
	t.Helper()
	f, err := Parse("f", []byte(source), menders...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestValuesAreReadAsTyped(t *testing.T) {
	m := parsed(t, "a: 010\nb: ' no '\nc: 2h\nd: ~\ne: [x, y]\nf: Run-Skill\ng:\n").Root().Mapping()
	got := fmt.Sprintln(m.Get("a").Text(), m.Get("a").Int(1), m.Get("b").Bool(true), m.Get("b").Verbatim(), m.Get("c").Duration(0),
		m.Get("d").Int(7), m.Get("d").IsTilde(), m.Get("g").IsTilde(), m.Has("g"), m.Has("z"), m.Len(), m.Value.Len(), m.Get("e").Len(),
		len(m.Get("a").List()), len(m.Get("d").List()), Choose(m.Get("f"), "", "run_skill"), m.Err())
	if want := "010 10 false  no  2h0m0s 7 true false true false 7 7 2 1 0 run_skill <nil>\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestEveryProblemIsNamedOnceInTheOrderOfTheFile(t *testing.T) {
	m := parsed(t, "list:\n- n: x\n- [a]\nlsit: 1\nx-anchors: 1\nlist: 2\n<<: 3\n").Root().Mapping("list")
	items := m.Get("list").List()
	items[1].Text()
	items[1].Mapping()
	items[0].Mapping().Get("n").Int(0)
	items[0].Mapping().Get("n").Int(0)
	items[0].Apart().Failf("is not in this log")
	const want = `f:2: list[1].n: "x" is not a whole number of 0 or more
f:3: list[2]: must be a single value; quote text that starts with [ or {
f:3: list[2]: must be a mapping of ` + "`key: value`" + ` lines
f:4: lsit: unknown key; did you mean "list"?
f:6: list: given twice; keep one
f:7: <<: only a mapping can be merged`
	if err := m.Err(); fmt.Sprint(err) != want {
		t.Errorf("got\n%v", err)
	}
}

func TestOwnKeysWinOverMergedOnesAndFallbacks(t *testing.T) {
	root := parsed(t, "base: &b {a: base, b: base}\njob: {<<: *b, a: own, '<<': text}\nother: {b: other, c: other, d: other}\n").Root().Mapping()
	var got []string
	for key, value := range root.Get("job").Mapping().WithFallback(root.Get("other").Mapping(), "d").All {
		got = append(got, key+"="+value.Text())
	}
	if strings.Join(got, " ") != "a=own <<=text b=base c=other" || root.Err() != nil {
		t.Errorf("got %q, %v", got, root.Err())
	}
}

func TestSwallowedTextIsRejected(t *testing.T) {
	for source, rejected := range map[string]bool{
		"a: ! grep x": true, "é: [!x7 ]": true, "a: &x7": true, "a: '!x'": false, "a: !!str 1": false, "a: &x 1": false, "a: b!": false,
	} {
		root := parsed(t, source).Root()
		if root.RejectSwallowedText(); (root.Err() != nil) != rejected {
			t.Errorf("%s: got %v", source, root.Err())
		}
	}
}

func TestAFileThatCannotBeReadIsExplained(t *testing.T) {
	aliases := "a: &a [" + strings.Repeat("x,", 500) + strings.Repeat("long ", 10_000) + "]\nb: [" + strings.Repeat("*a,", 100) + "]"
	var deep strings.Builder
	for i := range maxDepth + 1 {
		deep.WriteString(strings.Repeat(" ", i) + "a:\n")
	}
	for source, want := range map[string]string{
		"a: 1\n---\nb: 2":             "f:3: a second YAML document",
		"a:\n  b: 1\n  c: 2\n d: 3\n": "f:4: not valid YAML",
		"a: 1\nb: *nope\n":            "f:2: not valid YAML",
		`a: "C:\Users"`:               "in single quotes",
		"a:\n\tb: 1":                  "not tabs",
		"```yaml\na: 1\n```":          "Markdown fence",
		"a: \xe9":                     "f: line 1 is not UTF-8",
		"a: &a [*a]":                  "nesting is deeper",
		deep.String():                 "f:101: nesting is deeper",
		aliases:                       "aliases expand past the limit",
	} {
		if _, err := Parse("f", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v", source, err)
		}
	}
	if !parsed(t, "# nothing\n---\n---\n").Empty() || parsed(t, "---\na: 1\n---\n").Empty() {
		t.Error("an empty document counts")
	}
}

func TestOnlyAKeysOwnValueIsQuoted(t *testing.T) {
	const source = "at: @daily # at: @x\nnote: |\n  at: @y\n"
	data, err := parsed(t, source, QuoteValues("at", `@\w+`)).Bytes()
	if string(data) != strings.Replace(source, "@daily", `"@daily"`, 1) || err != nil {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestErrorsDoNotCountTheLinesThatAMenderAdds(t *testing.T) {
	addKey := func(source string) string { return "list:\n" + source }
	if err := parsed(t, "- a\nb: 1\n", addKey).Root().Mapping("list").Err(); !strings.HasPrefix(fmt.Sprint(err), "f:2: b:") {
		t.Errorf("got %v", err)
	}
	if root := parsed(t, "- a\n", addKey).Root(); !root.IsList() {
		t.Error("a valid file was mended")
	}
}
