package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/obligation/command"
	"keeptime/internal/state"
)

// tool is one entry in the list of tools.
type tool struct {
	name   string
	effect effect
	define func(server) (*sdk.Tool, sdk.ToolHandler)
}

// result is what every tool returns. Beside errors, it holds what was done or read before them.
type result[T any] struct {
	Summary  string   `json:"summary,omitempty"`
	Errors   []string `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Data     T        `json:"result,omitzero"`
}

// nothing is the data of a result that has only words.
type nothing struct{}

// inWords takes the words of a command's result.
func inWords[T any](r cli.Result, data T) result[T] {
	return result[T]{Summary: text.Printable(r.Summary), Warnings: r.Warnings, Data: data}
}

// untrusted is text that neither Keeptime nor the owner wrote. JSON keeps it from breaking out of its field.
type untrusted struct {
	Text string `json:"untrusted_text"`
}

const longestText = 2000 // characters

func quote(s string) untrusted { return untrusted{text.Shorten(text.Inert(s), longestText)} }

// quoteEnd keeps the end of a long text, where a job says why it failed.
func quoteEnd(s string) untrusted {
	if runes := []rune(text.Inert(s)); len(runes) > longestText {
		return untrusted{"…" + string(runes[len(runes)-longestText+1:])}
	}
	return quote(s)
}

// limit is the argument of a tool that lists the latest of something.
type limit struct {
	Limit int `json:"limit,omitempty" jsonschema:"how many to list, from 1 to 50 (default: 5)"`
}

func (l limit) count() (int, error) {
	if l.Limit < 0 || l.Limit > 50 {
		return 0, errors.New("limit must be from 1 to 50")
	}
	return cmp.Or(l.Limit, 5), nil
}

// newestFirst returns the last items, in reverse.
func newestFirst[T any](items []T, count int) []T {
	items = slices.Clone(items[max(0, len(items)-count):])
	slices.Reverse(items)
	return items
}

// newTool makes a tool of a function. Its two schemas are generated from the function's types.
func newTool[In, Out any](name string, e effect, run func(context.Context, server, In) (result[Out], error), description string) tool {
	return tool{name, e, func(s server) (*sdk.Tool, sdk.ToolHandler) {
		input, writes := s.allowed.inputSchema(schemaOf[In]()), e&(adds|overwrites) != 0
		call := func(ctx context.Context, raw json.RawMessage) (r result[Out], err error) {
			defer fault.Recover(&err)
			var in In
			if err := readArguments(raw, input, &in); err != nil {
				return r, err
			}
			if err := state.CheckActive(s.Dir()); err != nil && writes {
				return r, err
			}
			return run(ctx, s, in)
		}
		hints := &sdk.ToolAnnotations{ReadOnlyHint: !writes, DestructiveHint: new(e&overwrites != 0), OpenWorldHint: new(e&goesOut != 0)}
		defined := &sdk.Tool{Name: name, Description: description, Annotations: hints, InputSchema: input, OutputSchema: schemaOf[result[Out]]()}
		return defined, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			r, err := call(ctx, request.Params.Arguments)
			for _, message := range errs.Messages(err) {
				r.Errors = append(r.Errors, inToolWords(text.Printable(message), input))
			}
			return r.encode()
		}
	}}
}

// encode gives the result both as a structure and as text, since a client may show its model either.
func (r result[T]) encode() (*sdk.CallToolResult, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	line := strings.TrimSpace(encoded.String())
	return &sdk.CallToolResult{IsError: len(r.Errors) > 0, StructuredContent: json.RawMessage(line), Content: []sdk.Content{&sdk.TextContent{Text: line}}}, err
}

func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // T is a type that JSON cannot hold, which any test of the server shows
	}
	return schema
}

// inputSchema takes out the fields that are not allowed, and describes those of an obligation as the help does.
func (a Allowed) inputSchema(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Properties == nil { // some models refuse an object without them
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for field, name := range gatedFields {
		if !a.has(name) {
			delete(schema.Properties, field)
		}
	}
	for _, field := range append(new(command.Fields).Table(), command.Field{Flag: "args", Usage: "the skill's arguments"}) {
		if property := schema.Properties[fieldOf(field.Flag)]; property != nil && property.Description == "" {
			property.Description = inToolWords(strings.ReplaceAll(field.Usage, "`", ""), schema)
		}
	}
	for _, property := range schema.Properties {
		if len(property.Types) == 2 { // null and another; some models take only one type
			property.Type, property.Types = property.Types[1], nil
		}
	}
	return schema
}

func fieldOf(flag string) string { return strings.ReplaceAll(strings.TrimPrefix(flag, "--"), "-", "_") }

// toolsForCommands points an agent at a tool, where an error points a person at a command.
var toolsForCommands = map[string]string{
	"`obligations-check list --all-projects`": "list_reminders",
	"`obligations-check add --help`":          "the fields of add_reminder",
	"`obligations-check edit --help`":         "the fields of edit_reminder",
	"`remind list`":                           "list_requests",
	"`remind list --all`":                     "list_requests",
	"`reconcile plan`":                        "plan",
	"`pulse-poll inbox`":                      "read_answers",
}

var commandOrFlag = text.Pattern("`[^`]*`|\"[^\"]*\"|--[a-z][a-z-]*")

// inToolWords puts tools in place of the commands that a text names, and a tool's fields in place of flags.
func inToolWords(message string, input *jsonschema.Schema) string {
	return commandOrFlag().ReplaceAllStringFunc(message, func(found string) string {
		if field := fieldOf(found); input.Properties[field] != nil || gatedFields[field] != "" {
			return "`" + field + "`"
		}
		return cmp.Or(toolsForCommands[found], found)
	})
}
