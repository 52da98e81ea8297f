package obligation

import (
	"strings"
	"testing"

	"keeptime/internal/obligation/store"
)

func TestAnIDThatTwoProjectsHaveIsNotGuessed(t *testing.T) {
	for content, want := range map[string]string{
		"- {id: a, name: x, " + reminder + "}": "a --project web  (x)", "archive: [{id: a}]": "a --project web  (archived)",
	} {
		c := checkerOf(t, reminder)
		c.Stores = []store.Store{newProject(t, "app", reminder), newProject(t, "web", reminder)}
		for _, s := range c.Stores {
			write(t, s.Path, content)
		}
		if _, err := c.Find("a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
