package gh

import (
	"maps"
	"slices"
	"time"

	"keeptime/internal/obligation/predicate"
)

// pullRequestsIn returns the pull requests of one row: the row itself, or for `pr status` those that it groups.
func (q Query) pullRequestsIn(row predicate.Row) []predicate.Row {
	if q.command() != "pr status" {
		return []predicate.Row{row}
	}
	var pulls []predicate.Row
	for group := range maps.Values(row) {
		pulls = append(pulls, predicate.FromJSON(group).Rows...)
	}
	return pulls
}

// fillReviewDecision works out the decision from each reviewer's latest review. GitHub gives one only in a repository
// that requires reviews. Where it does, its word stands, since one approval may not be enough there.
func fillReviewDecision(pull predicate.Row) {
	if _, asked := pull["reviewDecision"]; !asked || pull.Text("reviewDecision") != "" {
		return
	}
	reviews := predicate.FromJSON(pull["latestReviews"]).Rows
	for _, decision := range []string{"CHANGES_REQUESTED", "APPROVED"} {
		if slices.ContainsFunc(reviews, func(review predicate.Row) bool { return review.Text("state") == decision }) {
			pull["reviewDecision"] = decision
			return
		}
	}
}

// keepLatestChecks leaves one run of each check, since GitHub lists a failed run beside the run that replaced it.
func keepLatestChecks(pull predicate.Row) {
	if _, isList := pull["statusCheckRollup"].([]any); !isList {
		return
	}
	// Two workflows may each have a job of the same name. A commit status has a context in place of a name.
	type identity struct{ workflow, name, context string }
	places := map[identity]int{}
	var latest []predicate.Row
	for _, check := range predicate.FromJSON(pull["statusCheckRollup"]).Rows {
		id := identity{check.Text("workflowName"), check.Text("name"), check.Text("context")}
		place, known := places[id]
		switch {
		case !known || id == identity{}:
			places[id] = len(latest)
			latest = append(latest, check)
		case !startOf(check).Before(startOf(latest[place])):
			latest[place] = check
		}
	}
	checks := make([]any, len(latest))
	for i, check := range latest {
		alignCheck(check)
		checks[i] = map[string]any(check)
	}
	pull["statusCheckRollup"] = checks
}

// notYet is later than the start of any run.
var notYet = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// startOf orders the runs of a check. One that still waits for its turn has no time, and is the newest.
func startOf(check predicate.Row) time.Time {
	for _, field := range []string{"startedAt", "createdAt", "completedAt"} {
		if at, err := time.Parse(time.RFC3339, check.Text(field)); err == nil && !at.IsZero() {
			return at
		}
	}
	if status := check.Text("status"); status != "" && status != "COMPLETED" {
		return notYet
	}
	return time.Time{}
}

// alignCheck gives a check both a conclusion and a state: a check run has only the first, a commit status the second.
func alignCheck(check predicate.Row) {
	if check["conclusion"] == nil {
		check["conclusion"] = check["state"]
	} else if check["state"] == nil {
		check["state"] = check["conclusion"]
	}
}
