package gh

import (
	"context"
	"slices"
)

// JQ prints what gh would print for --jq. Package jq has the one implementation.
type JQ func(ctx context.Context, filter string, answer any) ([]byte, error)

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
