package gh

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/itchyny/gojq"
)

// cutFilter takes --jq out of a query whose answer is corrected, because the filter has to see the corrections.
func (q Query) cutFilter() (rest Query, filter string) {
	i := slices.IndexFunc(q, func(word string) bool { return Query{word}.has("-q", "--jq") })
	if i < 0 || !q.isCorrected() {
		return q, ""
	}
	end := i + 1
	if _, _, attached := cutFlag(q[i]); !attached && end < len(q) {
		end++
	}
	return slices.Concat(q[:i], q[end:]), q.value("-q", "--jq")
}

// applyFilter prints what gh would print for --jq. It uses the library that gh itself uses.
func applyFilter(ctx context.Context, filter string, answer any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	program, err := gojq.Parse(filter)
	if err != nil {
		return nil, fmt.Errorf("--jq: %w", err)
	}
	var out []byte
	for values := program.RunWithContext(ctx, answer); len(out) <= maxFiltered; out = append(out, '\n') {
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
	return nil, errCutOff
}
