package obligation

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/english/sentence"
)

// gitHubState says how to ask GitHub about one state, and what to tell the owner.
type gitHubState struct {
	fields    string // for gh's --json
	is, isNot string // predicates; an empty isNot is the opposite of is
	// The words for being in the state, for not being in it yet, and for having left it. An empty left is awaited.
	reached, awaited, left string
}

const (
	failedConclusions = "'FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE'"
	// A check that is still running has no conclusion, and neither has a pull request with no checks.
	openConclusions = "'', 'PENDING', 'EXPECTED'"

	failingChecks  = "statusCheckRollup.conclusion in (" + failedConclusions + ")"
	finishedChecks = "statusCheckRollup.conclusion not in (" + openConclusions + ")"
	passingChecks  = "statusCheckRollup.conclusion not in (" + failedConclusions + ", 'CANCELLED', 'ACTION_REQUIRED', 'STALE', " + openConclusions + ")"
)

var gitHubStates = map[sentence.State]gitHubState{
	sentence.Reviewed: {
		"reviewDecision", "reviewDecision == 'APPROVED' OR reviewDecision == 'CHANGES_REQUESTED'", "reviewDecision == 'REVIEW_REQUIRED' OR reviewDecision is null",
		"has been reviewed", "still waiting for review. Nudge reviewer?", "is waiting for review",
	},
	sentence.Approved:         {"reviewDecision", "reviewDecision == 'APPROVED'", "reviewDecision != 'APPROVED'", "has been approved", "is still not approved", "is not approved"},
	sentence.ChangesRequested: {"reviewDecision", "reviewDecision == 'CHANGES_REQUESTED'", "", "has changes requested", "has no changes requested", ""},
	sentence.Merged:           {"state", "state == 'MERGED'", "state != 'MERGED'", "has been merged", "is still not merged", "is not merged"},
	sentence.Closed:           {"state", "state == 'CLOSED' OR state == 'MERGED'", "state == 'OPEN'", "has been closed", "is still open", "is open"},
	sentence.Abandoned:        {"state", "state == 'CLOSED'", "state == 'OPEN'", "has been closed without a merge", "is still open", "is open"},
	sentence.ChecksFailing:    {"statusCheckRollup", failingChecks, "", "has failing checks", "has no failing checks", ""},
	sentence.ChecksPassing:    {"statusCheckRollup", passingChecks, "", "has passed its checks", "has not passed its checks", ""},
	sentence.ChecksFinished:   {"statusCheckRollup", finishedChecks, "", "has finished its checks", "has not finished its checks", ""},
	// GitHub says UNKNOWN while it works this out, which is neither answer.
	sentence.Conflicts:      {"mergeable", "mergeable == 'CONFLICTING'", "mergeable == 'MERGEABLE'", "has merge conflicts", "has no merge conflicts", ""},
	sentence.ReadyForReview: {"isDraft", "isDraft == false", "isDraft == true", "is ready for review", "is still a draft", "is a draft"},
	sentence.ReadyToMerge: {
		"mergeStateStatus", "mergeStateStatus in ('CLEAN', 'HAS_HOOKS')", "mergeStateStatus not in ('CLEAN', 'HAS_HOOKS', 'UNKNOWN')",
		"is ready to merge", "is still not ready to merge", "is not ready to merge",
	},
}

// stateOnGitHub returns how to ask about a test that is not a change.
func stateOnGitHub(test sentence.Test, event bool) gitHubState {
	state := gitHubStates[test.State]
	switch {
	case test.State == sentence.Assigned && test.Value == "":
		state = gitHubState{"assignees", "assignees is not null", "assignees is null", "is assigned to {assignees}", "is still unassigned", "is unassigned"}
	case test.State == sentence.Assigned:
		who := strings.Replace(test.Value, sentence.Me, "you", 1)
		state = gitHubState{"assignees", "assignees contains " + quoted(test.Value), "", "is assigned to " + who, "is not assigned to " + who, ""}
	case test.State == sentence.Labelled:
		state = gitHubState{"labels", "labels contains " + quoted(test.Value), "", "has the label " + test.Value, "does not have the label " + test.Value, ""}
	case test.Value != "" && byReviewer.narrows(test):
		state = reviewState(test)
	case test.Value != "" && byBase.narrows(test):
		state = baseState(test)
	case test.State == sentence.ChecksFailing && event:
		// A check that is being run again has not stopped failing yet.
		state.isNot = "NOT " + failingChecks + " AND " + finishedChecks
	}
	state.isNot = cmp.Or(state.isNot, "NOT "+state.is)
	return state
}

// gitHubQuery asks for all that the tests of a clause need, so that they share one answer. `gh issue view` answers for
// a pull request too, and so serves for a bare number.
func gitHubQuery(clause sentence.Clause) string {
	var fields []string
	for _, test := range clause.Tests {
		for field := range strings.SplitSeq(stateOnGitHub(test, false).fields, ",") {
			if field != "" && !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	command := "gh pr view "
	if clause.Target.Kind != sentence.PullRequest {
		command = "gh issue view "
		if !slices.Contains(fields, "state") {
			fields = append(fields, "state")
		}
	}
	return command + clause.Target.ID + " --json " + strings.Join(append(fields, "title", "url"), ",")
}

// gitHubProbe asks whether all the tests hold.
func gitHubProbe(clause sentence.Clause, tests []sentence.Test, event bool) probe {
	var predicates, opposites, words []string
	for _, test := range tests {
		state := stateOnGitHub(test, event)
		holds, opposite, said := state.is, state.isNot, state.reached
		if test.Not {
			holds, opposite, said = state.isNot, state.is, state.awaited
		}
		if test.Not && event {
			said = cmp.Or(state.left, state.awaited)
		}
		if test.Not && test.State == sentence.Reviewed && len(tests) > 1 {
			said = state.left
		}
		predicates = append(predicates, holds)
		opposites = append(opposites, opposite)
		words = append(words, said)
	}
	// A closed pull request ends its watch by itself. A closed issue does not, and is nothing to nudge about.
	if clause.Target.Kind != sentence.PullRequest && !event && !slices.ContainsFunc(tests, func(t sentence.Test) bool { return t.State == sentence.Closed }) {
		predicates = append(predicates, "state == 'OPEN'")
		opposites = append(opposites, "state != 'OPEN'")
	}
	return probe{
		kind: ghQuery, query: gitHubQuery(clause), repo: clause.Target.Repo,
		predicate: joinPredicates(predicates, "AND"), opposite: joinPredicates(opposites, "OR"), says: statement(clause.Target, words),
	}
}
