package config

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
)

// baseSchema describes all of keeptime.yaml but the keys of a job, and the services that a channel can send to.
//
//go:embed schema.json
var baseSchema []byte

// object is a JSON object that is being built.
type object = map[string]any

// Schema returns keeptime.schema.json, the JSON Schema by which editors complete and check keeptime.yaml. services
// are the URL schemes that a channel may have.
func Schema(services []string) ([]byte, error) {
	var schema object
	if err := json.Unmarshal(bytes.Replace(baseSchema, []byte("SERVICES"), []byte(strings.Join(services, "|")), 1), &schema); err != nil {
		return nil, err
	}
	definitions := schema["definitions"].(object)
	keys := mappingSchema(Fields)
	keys["type"] = []string{"object", "null"}
	keys["dependencies"] = object{"ping_url": without("ping_url_file")}
	definitions["jobKeys"] = keys

	excludes := object{"cron": without("every", "at"), "every": without("at"), "after": without(append([]string{"cron", "every", "at"}, slotKeys...)...)}
	for action, sort := range actionOf {
		misfits := slices.DeleteFunc(slices.Clone(actionKeys), func(key string) bool { return key == action })
		for _, field := range Fields {
			if field.For != 0 && field.For&sort == 0 || action == "run" && field.Key == "shell" {
				misfits = append(misfits, field.Key)
			}
		}
		excludes[action] = without(misfits...)
	}
	definitions["job"].(object)["dependencies"] = excludes

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(schema)
	return out.Bytes(), err
}

func mappingSchema(fields []Field) object {
	properties := object{}
	for _, field := range fields {
		if field.read == nil {
			continue
		}
		help := field.Help + map[Feature]string{Agent: " OpenClaw only.", Container: " Kubernetes only."}[field.Needs]
		forms := []any{json.RawMessage(field.schema)}
		if len(field.Parts) > 0 {
			mapping := mappingSchema(field.Parts)
			mapping["allOf"] = []json.RawMessage{json.RawMessage(cmp.Or(field.mappingSchema, "{}"))}
			forms = append(forms, mapping)
		}
		properties[field.Key] = object{"description": help, "anyOf": forms}
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false, "patternProperties": object{"^x-": object{}}}
}

func without(keys ...string) object {
	return object{"propertyNames": object{"not": object{"enum": keys}}}
}

// The rest spells the schemas of values.

// ref is one of the definitions in schema.json.
func ref(name string) string { return `{"$ref": "#/definitions/` + name + `"}` }

func anyOf(schemas ...string) string { return `{"anyOf": [` + strings.Join(schemas, ", ") + `]}` }

func oneOrList(item string) string { return anyOf(`{"type": "array", "items": `+item+`}`, item) }

func oneOf[T ~string](words ...T) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"` + string(word) + `"`
	}
	return `{"enum": [` + strings.Join(quoted, ", ") + `]}`
}
