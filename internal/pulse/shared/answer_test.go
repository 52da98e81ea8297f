package shared

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"keeptime/internal/pulse/match"
)

func textOf(slug string) Text {
	return Text{Slug: slug, Lines: []Line{
		{Kind: match.Overview, Text: "active"}, {Kind: match.Open, Text: "runbook", Details: "due", Due: "2027-01-03"},
		{Kind: match.Open, Text: "terms", Details: "due", Due: "2027-01-04"},
	}}
}

func TestRespond(t *testing.T) {
	store := Store{Grants: map[string]Grant{
		"acme": {Text: textOf("acme"), Day: "2026-12-01"}, "initech": {Text: textOf("initech"), IsOpen: true},
		"globex": {Text: textOf("globex"), IsOpen: true, IsUnreadable: true}, "umbrella": {Text: Text{Slug: "umbrella"}, Day: "2026-12-01"},
	}}
	for question, want := range map[string]string{
		"How is Acme?":                     "active\nrunbook (due)\nterms (due)\n(As approved on 2026-12-01.)",
		"How is Initech?":                  "active",
		"What is outstanding for Initech?": "runbook (due, overdue)\nterms (due)\nactive",
		"How is Umbrella?":                 nothingShared,
		"How is Hooli?":                    nothingShared,
		"Thanks for the Acme update!":      nothingShared,
		"How is Globex?":                   "",
	} {
		response, err := NewResponder(store, "2027-01-04", nil).Respond(t.Context(), Request{Task: question})
		if got := response.Answer(); got.Result != want || (err != nil) != (want == "") || (got.Status == NoContext) != (want == nothingShared) {
			t.Errorf("%q: got %+v, %v", question, got, err)
		}
	}
}

func TestFromOwner(t *testing.T) {
	for _, a := range []Answer{{Status: Answered, Result: " "}, {Status: "maybe", Result: "x"}} {
		if _, err := FromOwner(a); err == nil {
			t.Errorf("%+v was accepted", a)
		}
	}
	if response, err := FromOwner(Answer{Status: "Declined"}); err != nil || response.Answer().Status != Declined || response.Answer().Result == "" {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestBriefLeavesRoomForTheDate(t *testing.T) {
	long := Text{Lines: []Line{{Kind: match.Done, Text: "closed"}, {Kind: match.Person, Text: "Dana"}}}
	for i := range 9 {
		long.Lines = append(long.Lines, Line{Kind: match.Open, Text: strconv.Itoa(i)})
	}
	if got := Join(long.Brief().Lines); got != "Dana\n0\n1\n2\n3\n4\n5" {
		t.Errorf("got %q", got)
	}
}

func TestWithinOnlyRemoves(t *testing.T) {
	before, now := textOf("acme"), textOf("acme")
	before.Name, before.People, now.Lines[1].Text = "Acme", []string{"Dana"}, "secret"
	if got := before.Within(now); Join(got.Lines) != "active\nterms (due)" || got.Names() != nil {
		t.Errorf("got %+v", got)
	}
	if got := before.Within(before); got.Name != "Acme" {
		t.Errorf("an unchanged name became %q", got.Name)
	}
}

func TestStoredDigestsStayValid(t *testing.T) {
	if got := Digest(textOf("acme")); got != "7b6f47766de2" {
		t.Errorf("got %s; every approved text would look outdated", got)
	}
}

func TestACommandGetsOnlyWhatIsShared(t *testing.T) {
	store := Store{Grants: map[string]Grant{"acme": {Text: textOf("acme")}, "initech": {Text: textOf("initech")}}}
	const echo = `echo "{\"status\": \"answered\", \"result\": \"$(tr -cs a-z ' ')\"}"`
	ask := func(script string) (string, error) {
		response, err := NewResponder(store, "", &Command{Argv: []string{"sh", "-c", script}}).Respond(t.Context(), Request{ProjectID: "acme"})
		return response.Answer().Result, err
	}
	if got, err := ask(echo); err != nil || !strings.Contains(got, "context project acme") || strings.Contains(got, "initech") {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := ask(`echo '{"status": "answered"}'`); err == nil {
		t.Errorf("an answer with no result gave %q", got)
	}
}

func TestAProjectWithNothingToSayIsNotNamed(t *testing.T) {
	got := Compose([]Found{{Text: Text{Slug: "acme"}}, {Text: textOf("initech")}}, func(f Found) []Line { return f.Lines })
	if strings.Contains(fmt.Sprint(got), "acme") || !strings.Contains(got.Result, "[initech]") {
		t.Errorf("got %+v", got)
	}
}
