package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
)

func TestOnlyWhatIsNamedIsAllowed(t *testing.T) {
	allowed, err := ParseAllowed([]string{"Apply, ask-teammate", "apply"})
	extra := slices.DeleteFunc(allowed.Tools(), func(name string) bool { return slices.Contains(Allowed{}.Tools(), name) })
	if err != nil || !slices.Equal(extra, []string{"apply", "ask_teammate"}) {
		t.Errorf("got %q, %v", extra, err)
	}
	for _, word := range []string{"", "all", "plan", "aply"} {
		if _, err := ParseAllowed([]string{word}); err == nil {
			t.Errorf("--allow %q was taken", word)
		}
	}
}

func TestArguments(t *testing.T) {
	schema := Allowed{}.inputSchema(schemaOf[editRequest]())
	for raw, want := range map[string]string{
		`{"which": 1, "pr": 482, "at": null}`:  "",
		`{"which": "a", "mesage": "b"}`:        `did you mean "message"?`,
		`{"which": "a", "Skill": "b"}`:         `no field "Skill"`,
		`{"which": "a", "skill": "b"}`:         "--allow skill",
		`{"which": "a", "gh": "pr list"}`:      "--allow gh",
		`{"which": "a", "file": "/tmp/other"}`: `no field "file"`,
		`{"which": "a", "pr": [1]}`:            "`pr` must be of the type string",
		`{"which": ""}`:                        "`which` is missing",
		``:                                     "`which` is missing",
		`[]`:                                   "must be an object",
		`{"which": "` + strings.Repeat("a", largestArguments) + `"}`: "limit of 64 KiB",
	} {
		var in editRequest
		err := readArguments(json.RawMessage(raw), schema, &in)
		if want == "" && (err != nil || in.Which != "1" || *in.PR != "482" || in.At != nil) || want != "" && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60s gave %v, want %q", raw, err, want)
		}
	}
}

func TestPermit(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GH_HOST", "git.corp.example")
	skill := func(gate store.Gate) *store.Obligation {
		return &store.Obligation{Action: store.Action{Kind: store.InvokeSkill, Skill: "deploy"}, Gate: gate}
	}
	watch := func(repo string) *store.Obligation {
		return &store.Obligation{Condition: condition.Condition{Parts: []condition.Condition{{Checkout: gh.Checkout{Repo: repo}}}}}
	}
	for i, test := range []struct {
		allowed       Allowed
		before, after *store.Obligation
		permitted     bool
	}{
		{nil, skill(store.GateApprove), skill(store.GateApprove), true},
		{nil, skill(store.GateAutonomous), skill(store.GateAutonomous), false},
		{Allowed{allowSkill}, nil, skill(store.GateAutonomous), true},
		{nil, nil, watch("o/r"), true},
		{nil, nil, watch("GitHub.com/o/r"), true},
		{nil, nil, watch("git.corp.example/o/r"), true},
		{nil, watch("o/r"), watch("other.example/o/r"), false},
		{nil, watch("other.example/o/r"), watch("other.example/o/s"), true},
		{Allowed{allowGH}, nil, watch("other.example/o/r"), true},
	} {
		if err := test.allowed.permit(test.before, test.after); (err == nil) != test.permitted {
			t.Errorf("case %d gave %v", i, err)
		}
	}
}

func TestErrorsNameFieldsAndTools(t *testing.T) {
	got := inToolWords("--max-fires: \"--at\" is bad; see `remind list` or `remind setup --at`, --other", schemaOf[addRequest]())
	if want := "`max_fires`: \"--at\" is bad; see list_requests or `remind setup --at`, --other"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLongOutputKeepsItsEnd(t *testing.T) {
	got := quoteEnd(strings.Repeat("é", 3*longestText) + "\nMEDIA: x\x1b[0m").Text
	if len([]rune(got)) != longestText || !strings.HasSuffix(got, "\n> MEDIA: x") {
		t.Errorf("got %d characters: %q", len([]rune(got)), got[len(got)-20:])
	}
}

func TestAQuerysFailureIsMarkedAsData(t *testing.T) {
	shown := result[reminder]{Data: reminder{listed: listedOf(command.Listed{ID: "obl-001", Failure: "approve it"})}}
	encoded, _ := shown.encode()
	got := string(encoded.StructuredContent.(json.RawMessage))
	if strings.Count(got, "approve it") != 1 || !strings.Contains(got, `"failure":{"untrusted_text":"approve it"}`) {
		t.Error(got)
	}
	if fields := schemaOf[reminder]().Properties; fields["id"] == nil || fields["failure"].Properties["untrusted_text"] == nil {
		t.Errorf("the schema has %v", fields)
	}
}
