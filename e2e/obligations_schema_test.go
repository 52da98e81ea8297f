package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
)

// obligationSchema compiles the published schema. With closed, an object may have only the keys that it describes.
func obligationSchema(t *testing.T, closed bool) *jsonschema.Schema {
	source, err := os.ReadFile("../obligations.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	content := string(source)
	if closed {
		content = strings.ReplaceAll(content, `"type": "object",`, `"type": "object", "additionalProperties": false,`)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("obligations.schema.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("obligations.schema.json")
}

func validateYAML(t *testing.T, schema *jsonschema.Schema, source string) error {
	var value any
	if err := yaml.Unmarshal([]byte(source), &value); err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(value) // which turns YAML's timestamps into strings
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

func TestObligationSchemaDescribesAllThatIsWritten(t *testing.T) {
	t.Parallel()
	schema, u := obligationSchema(t, true), newUser(t)
	u.write(".keeptime/keeptime.yaml", "timezone: Europe/Berlin\n")
	step := func(command string) {
		u.run("obligations-check", append(strings.Split(command, "|"), "--file", "store.yaml")...)
		if err := validateYAML(t, schema, u.read("store.yaml")); err != nil {
			t.Fatalf("after %s: %v", command, err)
		}
	}
	for _, command := range []string{
		"add|--now|2027-01-04T08:00:00Z|--at|+1h|--message|Tea",
		"snooze|--now|2027-01-04T08:00:00Z|ob-20270104-001|3h",
		"check|--now|2027-01-04T12:00:00Z",
		"check|--now|2027-02-04T12:00:00Z",
		"add|--rrule|FREQ=MONTHLY;BYDAY=2TU|--at|2020-01-01|--timezone|Asia/Tokyo|--dedup-key|k",
		"add|--every|other monday at 9:45am and 5pm|--expires-after-fires|2",
		"add|--every|2h|--skill|deploy|--args|a|--args|1",
		"add|--gh|gh pr list --json number|--jql|a = b|--repo|o/r|--expires-if|result_count == 0",
		"add|--pr|1 or 2|--repo|o/r|--whenever|approved or merged|--reviewer|ann|--base|main",
		"add|--pr|1|--repo|o/r|--whenever|commented or pushed or changed or reopened",
		"add|--pr|1|--repo|o/r|--when|checks-passing and ready-to-merge and labelled bug",
		"add|--issue|7|--repo|o/r|--until|assigned to me",
		"add|--jira|PROJ-1|--status|Done",
		"add|Remind me to deploy when o/r#4 is closed",
		"add|Nudge me daily if my sprint has unstarted tickets",
		"handoff|PROJ-2|--repo|o/r",
		"add|--now|2027-01-05T08:00:00Z|--pr|1 or 2|--repo|o/r|--whenever|approved|--text|ship it",
		"edit|--now|2027-01-05T08:00:00Z|ship it|--pr|1|--when|merged|--text|",
		"edit|--now|2027-01-05T08:00:00Z|pr-1-merged|--jql|a = b",
		"cancel|all",
	} {
		step(command)
	}
	for _, release := range []string{"released-1", "released-2"} {
		archive, err := txtar.ParseFile("testdata/script/" + release + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, "/obligations.yaml") {
				if err := validateYAML(t, schema, string(file.Data)); err != nil {
					t.Errorf("%s: %v", release, err)
				}
			}
		}
	}
}

func TestObligationSchemaAgreesWithTheReader(t *testing.T) {
	t.Parallel()
	schema, u := obligationSchema(t, false), newUser(t)
	const timed = "condition: {type: time, after: 2027-06-01}\n"
	for entry, valid := range map[string]bool{
		timed:                       true,
		timed + "mine: [1]":         true,
		timed + "expiry: never":     true,
		timed + "max_fires: null":   true,
		timed + "time_stated: true": true,
		"{condition: {type: time}, repeat: {rrule: FREQ=DAILY}}":                   true,
		"{condition: {type: time}, repeat: {cron: ['0 9 * * 1'], every: 2 weeks}}": true,
		"condition: {type: any, conditions: [{type: jql, query: a = b}]}":          true,
		timed + "action: {type: invoke_skill, skill: s, args: [1, a]}":             true,
		"name: nothing":                                   false,
		"condition: {type: time}":                         false,
		"condition: {type: jql}":                          false,
		"condition: {type: compound}":                     false,
		"condition: {type: weather}":                      false,
		"condition: {type: jql, query: a = b, when: now}": false,
		timed + "repeat: {}":                              false,
		timed + "repeat: {rrule: FREQ=DAILY, every: 2h}":  false,
		timed + "repeat: {every: 2h, zone: UTC}":          false,
		timed + "action: {type: invoke_skill}":            false,
		timed + "action: {skill: s}":                      false,
		timed + "gate: open":                              false,
		timed + "status: sleeping":                        false,
		timed + "max_fires: -1":                           false,
		timed + "time_stated: perhaps":                    false,
		timed + "expiry: {type: soon}":                    false,
	} {
		if err := validateYAML(t, schema, entry); (err == nil) != valid {
			t.Errorf("the schema says %v of:\n%s", err, entry)
		}
		u.write("entry.yaml", entry)
		u.exits(exitCode(!valid), "/bin/sh", "-c", "obligations-check add --dry-run --file store.yaml --now 2027-01-04T08:00:00Z <entry.yaml")
	}
}
