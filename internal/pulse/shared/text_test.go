package shared

import (
	"reflect"
	"strings"
	"testing"

	"keeptime/internal/pulse/match"
)

func TestEditingAForm(t *testing.T) {
	draft := Text{Slug: "acme", Name: "Acme", People: []string{"Ann Lee", "Bo Ek"}, Lines: []Line{
		{Kind: match.Overview, Label: "Summary", Text: "Billing."}, {Kind: match.Person, Label: "Stakeholder", Text: "Bo Ek", Details: "CTO"},
	}}
	if same, err := draft.Edited(draft.Form()); err != nil || !reflect.DeepEqual(same, draft) {
		t.Errorf("an unchanged form gave %+v, %v", same, err)
	}
	edited, err := draft.Edited(strings.NewReplacer("Stakeholder: Bo Ek (CTO)", "Ask me.", "; Bo Ek", "").Replace(draft.Form()))
	if form := edited.Form(); err != nil || strings.Contains(form, "Bo Ek") || !strings.Contains(form, "Summary: Billing.\nAsk me.\n") {
		t.Errorf("got %q, %v", form, err)
	}
	for _, form := range []string{"", "Summary: Billing.\nPeople: Bo Ek\n", draft.Form() + "Price: 90k\n", strings.Replace(draft.Form(), "Billing.", strings.Repeat("x\n", 9), 1)} {
		if got, err := draft.Edited(form); err == nil {
			t.Errorf("%q was taken for %+v", form, got)
		}
	}
}
