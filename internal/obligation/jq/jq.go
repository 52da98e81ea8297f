// Package jq runs the --jq filter of a GitHub query. It stands apart from package gh, because its library slows the
// start of every program that links it, and most programs only read queries.
package jq

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/itchyny/gojq"
)

// maxOutput is the most bytes that a filter may print.
const maxOutput = 16 << 20

// Apply prints what gh would print for --jq. It uses the library that gh itself uses.
func Apply(ctx context.Context, filter string, answer any) ([]byte, error) {
	program, err := gojq.Parse(filter)
	if err != nil {
		return nil, fmt.Errorf("--jq: %w", err)
	}
	var out []byte
	for values := program.RunWithContext(ctx, answer); len(out) <= maxOutput; out = append(out, '\n') {
		value, more := values.Next()
		if !more {
			return out, nil
		}
		switch value := value.(type) {
		case error:
			return nil, fmt.Errorf("--jq: %w", value)
		case nil:
		case string:
			out = append(out, value...)
		default:
			encoded, err := json.Marshal(value)
			if err != nil {
				return nil, fmt.Errorf("--jq: %w", err)
			}
			out = append(out, encoded...)
		}
	}
	return nil, errors.New("--jq printed more than the limit; narrow the query, or give it --limit")
}
