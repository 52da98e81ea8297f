package predicate

import (
	"testing"
)

func TestFillMakesOnePass(t *testing.T) {
	rows := []Row{nil, {"title": "{count}", "count": 9.0}, {"title": "second"}}
	if got := Fill("{count} {title} {other}", map[string]string{"{count}": "{title}"}, rows); got != "{title} {count} {other}" {
		t.Errorf("got %q", got)
	}
}

func TestAQuotedTextIsReadBack(t *testing.T) {
	const awkward = `it's \ ' OR true`
	if p, err := Parse("a == " + Quote(awkward)); err != nil || !p.Mentions(awkward) {
		t.Errorf("%s: %v", Quote(awkward), err)
	}
}

func TestAnAliasedValueMatchesByEitherName(t *testing.T) {
	row := Row{"status": Aliased{Name: "Fertig", Alias: "Done"}}
	for source, want := range map[string]bool{"status == 'done'": true, "status == 'Fertig'": true, "status != 'Done'": false} {
		p, _ := Parse(source)
		if _, holds, err := p.Match(Result{Rows: []Row{row}, Count: 1}); holds != want || err != nil || row.Text("status") != "Fertig" {
			t.Errorf("%s: got %t, %v", source, holds, err)
		}
	}
}
