package gh

import "slices"

// withCorrectedFilter makes the query's --jq, if it has one, work on corrected reviews and checks. gh applies it before
// Keeptime sees the answer, so the corrections go in front of it, written in jq. added are the fields that the filter
// does not expect.
func (q Query) withCorrectedFilter(added []string) Query {
	var corrections string
	if q.asksForVerdicts() {
		corrections += jqReviews
	}
	for _, field := range added {
		corrections += "del(.. | objects | ." + field + ") | "
	}
	if q.Returns("statusCheckRollup") {
		corrections += jqChecks
	}
	for i, word := range q {
		name, filter, attached := cutFlag(word)
		if name != "-q" && name != "--jq" {
			continue
		}
		end := i + 1
		if !attached && end < len(q) {
			filter = q[end]
			end++
		}
		if corrections != "" && filter != "" {
			return slices.Concat(q[:i], Query{"--jq", corrections + filter}, q[end:])
		}
	}
	return q
}
