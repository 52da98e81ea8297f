package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"keeptime/internal/base/text"

	"github.com/google/jsonschema-go/jsonschema"
)

const largestArguments = 64 << 10

// readArguments decodes the arguments of a call. It takes only the schema's fields, so one that is not allowed cannot
// be given. It forgives what models often send: null for a field that is left out, and a number for a text.
func readArguments[T any](raw json.RawMessage, schema *jsonschema.Schema, into *T) error {
	var given map[string]json.RawMessage
	if len(raw) > largestArguments {
		return fmt.Errorf("the arguments are larger than the limit of %s", text.Size(largestArguments))
	} else if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments must be an object")
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	var problems []error
	for _, field := range slices.Sorted(maps.Keys(given)) {
		problems = append(problems, readField(field, given[field], schema, into))
	}
	for _, field := range schema.Required {
		if value := string(given[field]); value == "" || value == `""` {
			problems = append(problems, fmt.Errorf("`%s` is missing: %s", field, schema.Properties[field].Description))
		}
	}
	return errors.Join(problems...)
}

func readField[T any](field string, value json.RawMessage, schema *jsonschema.Schema, into *T) error {
	property := schema.Properties[field]
	switch {
	case property == nil && gatedFields[field] != "" && schema.Properties["pr"] != nil:
		return notAllowed("it gives `"+field+"`", gatedFields[field])
	case property == nil:
		return fmt.Errorf("there is no field %q; %s", text.Shorten(field, 60), text.Suggest(field, slices.Sorted(maps.Keys(schema.Properties))))
	case property.Type == "string" && json.Unmarshal(value, new(float64)) == nil:
		value = json.RawMessage(strconv.Quote(string(value)))
	}
	if json.Unmarshal(fmt.Appendf(nil, "{%q: %s}", field, value), into) != nil {
		return fmt.Errorf("`%s` must be of the type %s: %s", field, property.Type, property.Description)
	}
	return nil
}
