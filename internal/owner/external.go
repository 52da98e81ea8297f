package owner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/english"
)

// LongestRequest is in bytes. It is small enough for a reminder to quote one request in full.
const LongestRequest = 10_000

// closedStatuses end a request. Any other word leaves it open, so that one which we do not know hides nothing.
var closedStatuses = []string{"answered", "cancelled", "canceled", "closed", "done", "expired", "no-op", "resolved", "superseded"}

// row is one request as a source prints it.
type row map[string]any

// parseExternal reads what a source printed: an array of objects, that array under the key "requests", or nothing.
func parseExternal(out []byte) ([]Request, error) {
	printed, _, err := text.Decode(out)
	if err != nil || strings.TrimSpace(printed) == "" {
		return nil, err
	}
	var document any
	if err := safefile.DecodeJSON([]byte(printed), &document); err != nil {
		return nil, err
	}
	if object, ok := document.(map[string]any); ok {
		document = object["requests"]
	}
	items, ok := document.([]any)
	if !ok {
		return nil, errors.New("it is not a JSON array")
	}
	var requests []Request
	var firstErr error
	for i, item := range items {
		fields, _ := item.(map[string]any)
		if slices.Contains(closedStatuses, strings.ToLower(row(fields).text("status"))) {
			continue
		}
		request, err := row(fields).request()
		if request.Prompt != "" {
			request.ID = cmp.Or(request.ID, fmt.Sprintf("external-%d", i+1))
			requests = append(requests, request)
		}
		if err != nil && firstErr == nil {
			firstErr = fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return requests, firstErr
}

func (r row) request() (Request, error) {
	request := Request{
		ID:             text.Shorten(text.OneLine(r.text("request_id", "id")), 200),
		Kind:           Kind(text.Shorten(text.OneLine(cmp.Or(r.text("kind"), "clarification")), 200)),
		Status:         Open,
		Prompt:         text.Shorten(r.text("prompt"), LongestRequest/2),
		Recommendation: text.Shorten(r.text("recommendation", "recommended_answer"), LongestRequest/4),
		Consequence:    text.Shorten(r.text("consequence"), LongestRequest/8),
		External:       true,
	}
	if request.Prompt == "" {
		return request, errors.New("it is not an object with a prompt")
	}
	blocks, blocksErr := r.blocks()
	asked, askedErr := r.time("asked_at")
	due, dueErr := r.time("due", "due_at")
	until, untilErr := r.time("deferred_until")
	request.Blocks = text.Shorten(blocks, LongestRequest/8)
	request.AskedAt, request.Due, request.DeferredUntil = asked, due, until
	return request, cmp.Or(blocksErr, askedErr, dueErr, untilErr)
}

// text returns the value of the first of the keys that has one.
func (r row) text(keys ...string) string {
	for _, key := range keys {
		if value := words(r[key]); value != "" {
			return value
		}
	}
	return ""
}

func (r row) time(keys ...string) (time.Time, error) {
	written := r.text(keys...)
	if written == "" || written == "unknown" {
		return time.Time{}, nil
	}
	at, err := english.ParseTime(written, time.UTC)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s: %w", keys[0], err)
	}
	return at, nil
}

// blocks also reads blocks_json, a column that holds JSON as text.
func (r row) blocks() (string, error) {
	value := r["blocks_json"]
	if encoded, ok := value.(string); ok && encoded != "" {
		if err := safefile.DecodeJSON([]byte(encoded), &value); err != nil {
			return "", fmt.Errorf("blocks_json: %w", err)
		}
	}
	if object, ok := value.(map[string]any); ok {
		value = object["blocks"]
	}
	return cmp.Or(r.text("blocks"), words(value)), nil
}

// words writes text, a number or a list of them for people. Anything else is "".
func words(value any) string {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		var parts []string
		for _, item := range value {
			if part := words(item); part != "" {
				parts = append(parts, part)
			}
		}
		return strings.Join(parts, ", ")
	}
	return ""
}
