package shared

import "testing"

func TestTheAskersSlugSettlesWhichProjectIsMeant(t *testing.T) {
	about, candidates := NewFinder([]Text{textOf("acme"), textOf("initech")}).Find("acme", "Is it like Initech?")
	if len(about) != 1 || about[0].Slug != "acme" || len(candidates) != 0 {
		t.Errorf("got %+v, and the candidates %+v", about, candidates)
	}
}
