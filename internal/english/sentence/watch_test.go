package sentence

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// flagsOf writes what a sentence asks for as testdata/watches.txt does.
func flagsOf(typed string) string {
	m, err := Parse(typed, wednesday)
	switch {
	case err != nil:
		return "refused"
	case m.Text != "":
		return "reminder"
	case m.Doubt != "":
		return "asks"
	}
	var flags []string
	for field, value := range reflect.ValueOf(m.Readings[0]).Fields() {
		if !value.IsZero() {
			flags = append(flags, fmt.Sprint(field.Name, "=", value))
		}
	}
	if len(m.MaybeKeys) > 0 {
		flags = append(flags, "maybe no key")
	}
	return strings.Replace(strings.Join(flags, "; "), "Expires=2026-01-21T10:30; MaxFires=1; Cooldown=1h", "once", 1)
}

func TestWatches(t *testing.T) {
	for _, row := range rows(t, "watches.txt") {
		if got := flagsOf(row[0]); got != row[1] {
			t.Errorf("%s | %s\n\twant %s", row[0], got, row[1])
		}
	}
}

func TestFlagsOfAWatch(t *testing.T) {
	targets, err := ParseTargets("7 or https://git.example.org/acme/app/pull/8", PullRequest)
	if err != nil {
		t.Fatal(err)
	}
	w, err := ParseStates("checks_passing", targets, true, wednesday)
	const want = "PR #7 in git.example.org/acme/app is not checks-passing and PR #8 in git.example.org/acme/app is not checks-passing"
	if err != nil || w.Event || w.inWords() != want {
		t.Errorf("got %s, %v", w.inWords(), err)
	}
	if _, err := ParseStates("merged tomorrow", targets, false, wednesday); err == nil {
		t.Error("a time was taken for part of a state")
	}
	for value, kind := range map[string]Kind{"PROJ-1": PullRequest, "7": Ticket, "7 or 8 and 9": Issue} {
		if _, err := ParseTargets(value, kind); err == nil {
			t.Errorf("%s was taken for a %s", value, kind)
		}
	}
}
