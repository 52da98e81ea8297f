package gh

import "slices"

// gh applies --jq before Keeptime sees the answer, so the corrections of pullrequest.go would come too late. These are
// the same ones in jq, and go in front of the query's own filter.
const (
	jqReviewDecision = `(.. | objects | select(.reviewDecision == "")) |= (
		[.latestReviews[]?.state] as $states
		| .reviewDecision = (first(("CHANGES_REQUESTED", "APPROVED") | select(IN($states[]))) // "")) | `
	jqDropReviews  = `del(.. | objects | .latestReviews) | `
	jqLatestChecks = `(.. | objects | .statusCheckRollup | arrays) |= (
		to_entries | group_by(.value | [.workflowName, .name, .context]) | sort_by(.[0].key)
		| map(map(.value) | max_by(
			if (.startedAt // "") > "1" then .startedAt elif (.status // "COMPLETED") != "COMPLETED" then "9999" else "" end))) | `
)

// withCorrectedFilter makes the query's --jq, if it has one, work on corrected reviews and checks. addedReviews means
// that the filter does not expect the field latestReviews.
func (q Query) withCorrectedFilter(addedReviews bool) Query {
	var corrections string
	if q.Returns("reviewDecision") {
		corrections += jqReviewDecision
	}
	if addedReviews {
		corrections += jqDropReviews
	}
	if q.Returns("statusCheckRollup") {
		corrections += jqLatestChecks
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
