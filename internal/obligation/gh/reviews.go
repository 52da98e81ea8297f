package gh

import (
	"slices"

	"keeptime/internal/obligation/predicate"
)

// In GitHub's latestReviews, a reviewer's comment hides their earlier approval or request for changes, although that
// still stands. So latestReviews is worked out again from all the reviews. And GitHub gives a reviewDecision only in a
// repository that requires reviews. Where it does, its word stands, since one approval may not be enough there.

// withReviewFields asks for what correctReviews needs, and returns the fields that it had to add.
func (q Query) withReviewFields() (_ Query, added []string) {
	if !q.isCorrected() || !q.Returns("reviewDecision") && !q.Returns("latestReviews") {
		return q, nil
	}
	added = slices.DeleteFunc([]string{"reviews", "latestReviews"}, q.Returns)
	return q.WithFields(added...), added
}

// correctReviews makes latestReviews hold each reviewer's last verdict, or their last comment if they gave none, and
// fills in an empty reviewDecision from it.
func correctReviews(pull predicate.Row) {
	if _, asked := pull["latestReviews"]; !asked {
		return
	}
	var latest []predicate.Row
	// `pr list` gives only the first hundred reviews, so GitHub's own latest ones are read as well.
	for _, review := range slices.Concat(predicate.FromJSON(pull["reviews"]).Rows, predicate.FromJSON(pull["latestReviews"]).Rows) {
		login := review.Text("author.login") // "" for any deleted account
		place := slices.IndexFunc(latest, func(other predicate.Row) bool { return other.Text("author.login") == login })
		switch {
		case review.Text("state") == "PENDING": // a draft of the owner's own
		case login == "" || place < 0:
			latest = append(latest, review)
		case review.Text("state") != "COMMENTED" || latest[place].Text("state") == "COMMENTED":
			latest[place] = review
		}
	}
	list := []any{}
	for _, review := range latest {
		list = append(list, map[string]any(review))
	}
	pull["latestReviews"] = list
	for _, decision := range []string{"CHANGES_REQUESTED", "APPROVED"} {
		if pull["reviewDecision"] == "" && slices.ContainsFunc(latest, func(review predicate.Row) bool { return review.Text("state") == decision }) {
			pull["reviewDecision"] = decision
		}
	}
}
