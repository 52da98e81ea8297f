package match

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readRows(t *testing.T, name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(row string) bool { return row == "" || row[0] == '#' })
}

func TestQuestionsFindTheirProjectAndNoOther(t *testing.T) {
	for _, set := range []string{"first", "second"} {
		t.Run(set, func(t *testing.T) { askAll(t, set) })
	}
}

func askAll(t *testing.T, set string) {
	var projects []Project
	for _, row := range readRows(t, set+"-projects.tsv") {
		slug, name, _ := strings.Cut(row, "\t")
		projects = append(projects, Project{Slug: slug, Name: name})
	}
	matcher := New(projects)
	var named, found int
	rows := readRows(t, set+"-questions.tsv")
	for _, row := range rows {
		question, want, _ := strings.Cut(row, "\t")
		if want != "-" {
			named++
		}
		var got []string
		for _, m := range matcher.Find("", question).Matches {
			got = append(got, projects[m.Index].Slug)
		}
		switch {
		case strings.Join(got, " ") == want:
			found++
		case len(got) > 0:
			t.Errorf("%q was answered from %s", question, got)
		case want != "-":
			t.Logf("%q found nothing", question)
		}
	}
	t.Logf("found %d of %d, in %d questions", found, named, len(rows))
	if len(rows) < 40 || found*10 < named*9 {
		t.Error("that is under 90%")
	}
}

func TestWaysOfAsking(t *testing.T) {
	projects := []Project{
		{Slug: "fernhill-mutual-claims", Name: "Fernhill Mutual Claims", People: []string{"Ines Kolvig"}},
		{Slug: "fernhill-freight", Name: "Fernhill Freight", Summary: "Tracking for 200 trucks."},
		{Slug: "kestrel", Name: "Project Kestrel", Orgs: []string{"Eastvale Valley Health"}, People: []string{"Jürgen Miller"}, Topics: []string{"warehouse", "robots"}},
	}
	for question, want := range map[string]string{
		"How is the Fernhill trucks thing?": "fernhill-freight", "How is Fernhill?": "", "How is Fernhill Bakery?": "",
		"How is EVH?": "kestrel", "Kestrel Update Please": "kestrel", "How is Kestrle?": "kestrel", "I saw a kestrel on my walk": "",
		"What did we promise Ines Kolvig?": "fernhill-mutual-claims", "Do you know Juergen Miller?": "kestrel", "Do you know Tom Miller?": "",
		"Has anyone done warehouse robotics?": "kestrel", "Fernhill Freight and Kestrel?": "fernhill-freight kestrel",
		"How is Fernhill Freight, not Kestrel?": "fernhill-freight",
	} {
		var got []string
		for _, m := range New(projects).Find("", question).Matches {
			got = append(got, projects[m.Index].Slug)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q found %q", question, got)
		}
	}
}

func TestIsThanks(t *testing.T) {
	for s, want := range map[string]bool{"Thanks for the Acme update!": true, "Thanks, is Acme live?": false, "Thanks. Please send the plan": false, "Acme status, thanks": false, "Acme": false} {
		if IsThanks(s) != want {
			t.Errorf("%q: want %t", s, want)
		}
	}
}

func TestIsTypo(t *testing.T) {
	for pair, want := range map[string]bool{
		"amce acme": true, "accme acme": true, "acne acme": false, "ace acme": false, "harbr harbor": true, "harbur harbor": false,
		"kestral kestrel": true, "festrel kestrel": false, "client17 client7": false,
	} {
		if typed, term, _ := strings.Cut(pair, " "); isTypo(typed, term) != want {
			t.Errorf("%s: want %t", pair, want)
		}
	}
}

func TestSelect(t *testing.T) {
	lines := []Line{{Overview, "active"}, {Open, "Send the runbook"}, {Done, "Hold the workshop"}, {Person, "Dana"}, {Event, "a"}, {Event, "b"}, {Event, "c"}, {Event, "d"}}
	for question, want := range map[string][]int{
		"How is Acme?": nil, "When is the runbook due?": {1}, "What is outstanding?": {1}, "What is finished?": {2}, "Who is there?": {3}, "Any news?": {4, 5, 6},
	} {
		if got := About(Project{Slug: "acme"}, question).Select(lines); !slices.Equal(got, want) {
			t.Errorf("%q: got %v", question, got)
		}
	}
}
