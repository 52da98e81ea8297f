package jq

import "testing"

func TestABrokenFilterIsAnError(t *testing.T) {
	for _, filter := range []string{"(", ".a.b", `repeat("x" * 1000000)`} {
		if _, err := Apply(t.Context(), filter, map[string]any{"a": 1.0}); err == nil {
			t.Errorf("%s gave an answer", filter)
		}
	}
}
