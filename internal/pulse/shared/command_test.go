package shared

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestACommandGetsADateOnlyWithAnApprovedText(t *testing.T) {
	for _, isOpen := range []bool{true, false} {
		store := Store{Grants: map[string]Grant{"acme": {Text: textOf("acme"), Day: "2026-12-01", IsOpen: isOpen}}}
		got := string(NewResponder(store, "2027-01-04", nil).contextOf(textOf("acme")))
		if !strings.Contains(got, "runbook") || strings.Contains(got, "As approved on 2026-12-01") == isOpen {
			t.Errorf("open %t: got %s", isOpen, got)
		}
	}
}

func TestADryRunStartsNoCommand(t *testing.T) {
	missing := &Command{Argv: []string{filepath.Join(t.TempDir(), "missing")}, DryRun: true}
	response, err := NewResponder(Store{}, "", missing).Respond(t.Context(), Request{ProjectID: "acme"})
	if err != nil || !strings.Contains(response.Answer().Result, "pulse.answer_command") {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestACommandGetsEachProjectOfAQuestionOnce(t *testing.T) {
	store := Store{Grants: map[string]Grant{"acme": {Text: textOf("acme")}, "initech": {Text: textOf("initech")}}}
	const echo = `echo "{\"status\": \"answered\", \"result\": \"$(tr -cs a-z ' ')\"}"`
	response, err := NewResponder(store, "", &Command{Argv: []string{"sh", "-c", echo}}).Respond(t.Context(), Request{Task: "How are Acme and Initech?"})
	if got := response.Answer().Result; err != nil || strings.Count(got, "slug acme") != 1 || strings.Count(got, "slug initech") != 1 {
		t.Errorf("got %q, %v", got, err)
	}
}
