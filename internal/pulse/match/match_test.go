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
