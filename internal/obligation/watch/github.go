package watch

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// gitHubState says how to ask GitHub about one state, and what to tell the owner.
type gitHubState struct {
	fields    string // for gh's --json
	is, isNot string // predicates, in which $ stands for the test's value; an empty isNot is the opposite of is
	// The words for being in the state, for not being in it yet, and for having left it. An empty left is awaited.
	reached, awaited, left language.Phrase
}

// gitHubStates are for the tests that have no value.
var gitHubStates = map[sentence.State]gitHubState{
	sentence.Reviewed: {
		fields: "reviewDecision", is: "reviewDecision == 'APPROVED' OR reviewDecision == 'CHANGES_REQUESTED'",
		isNot:   "reviewDecision == 'REVIEW_REQUIRED' OR reviewDecision is null",
		reached: say("has been reviewed", "прошёл ревью"), left: say("is waiting for review", "ждёт ревью"),
		awaited: say("still waiting for review. Nudge reviewer?", "всё ещё ждёт ревью. Напомнить ревьюеру?"),
	},
	sentence.Approved: {
		fields: "reviewDecision", is: "reviewDecision == 'APPROVED'", isNot: "reviewDecision != 'APPROVED'",
		reached: say("has been approved", "одобрен"), awaited: say("is still not approved", "всё ещё не одобрен"), left: say("is not approved", "не одобрен"),
	},
	sentence.ChangesRequested: {
		fields: "reviewDecision", is: "reviewDecision == 'CHANGES_REQUESTED'",
		reached: say("has changes requested", "получил запрос изменений"), awaited: say("has no changes requested", "не имеет запросов изменений"),
	},
	sentence.Merged: {
		fields: "state", is: "state == 'MERGED'", isNot: "state != 'MERGED'",
		reached: say("has been merged", "влит"), awaited: say("is still not merged", "всё ещё не влит"), left: say("is not merged", "не влит"),
	},
	sentence.Closed: {
		fields: "state", is: "state == 'CLOSED' OR state == 'MERGED'", isNot: "state == 'OPEN'",
		reached: say("has been closed", "закрыт"), awaited: say("is still open", "всё ещё открыт"), left: say("is open", "открыт"),
	},
	sentence.Abandoned: {
		fields: "state", is: "state == 'CLOSED'", isNot: "state == 'OPEN'",
		reached: say("has been closed without a merge", "закрыт без слияния"), awaited: say("is still open", "всё ещё открыт"), left: say("is open", "открыт"),
	},
	sentence.ChecksFailing: {
		fields: "statusCheckRollup", is: gh.ChecksFailing,
		reached: say("has failing checks", "не проходит проверки"), awaited: say("has no failing checks", "не имеет упавших проверок"),
	},
	sentence.ChecksPassing: {
		fields: "statusCheckRollup", is: gh.ChecksPassing,
		reached: say("has passed its checks", "прошёл проверки"), awaited: say("has not passed its checks", "не прошёл проверки"),
	},
	sentence.ChecksFinished: {
		fields: "statusCheckRollup", is: gh.ChecksFinished,
		reached: say("has finished its checks", "завершил проверки"), awaited: say("has not finished its checks", "не завершил проверки"),
	},
	sentence.Conflicts: { // GitHub says UNKNOWN while it works this out, which is neither answer
		fields: "mergeable", is: "mergeable == 'CONFLICTING'", isNot: "mergeable == 'MERGEABLE'",
		reached: say("has merge conflicts", "имеет конфликты слияния"), awaited: say("has no merge conflicts", "не имеет конфликтов слияния"),
	},
	sentence.ReadyForReview: {
		fields: "isDraft", is: "isDraft == false", isNot: "isDraft == true",
		reached: say("is ready for review", "готов к ревью"), awaited: say("is still a draft", "всё ещё черновик"), left: say("is a draft", "в черновиках"),
	},
	sentence.ReadyToMerge: {
		fields: "mergeStateStatus", is: "mergeStateStatus in ('CLEAN', 'HAS_HOOKS')", isNot: "mergeStateStatus not in ('CLEAN', 'HAS_HOOKS', 'UNKNOWN')",
		reached: say("is ready to merge", "готов к слиянию"), awaited: say("is still not ready to merge", "всё ещё не готов к слиянию"),
		left: say("is not ready to merge", "не готов к слиянию"),
	},
	sentence.Assigned: {
		fields: "assignees", is: "assignees is not null", isNot: "assignees is null",
		reached: say("is assigned to {assignees}", "назначен на {assignees}"), awaited: say("is still unassigned", "всё ещё без исполнителя"),
		left: say("is unassigned", "без исполнителя"),
	},
}

// narrowedStates are for the tests that name a person, a branch or a label.
var narrowedStates = map[sentence.State]gitHubState{
	sentence.Reviewed: {
		fields: "latestReviews", is: "latestReviews.author == $ AND latestReviews.state in ('APPROVED', 'CHANGES_REQUESTED')",
		reached: say("has been reviewed by %s", "прошёл ревью у %s"), awaited: say("is still waiting for a review by %s", "всё ещё ждёт ревью от %s"),
		left: say("is waiting for a review by %s", "ждёт ревью от %s"),
	},
	sentence.Approved: {
		fields: "latestReviews", is: "latestReviews.author == $ AND latestReviews.state == 'APPROVED'",
		reached: say("has been approved by %s", "получил одобрение от %s"), awaited: say("is still not approved by %s", "всё ещё не получил одобрения от %s"),
		left: say("is not approved by %s", "не имеет одобрения от %s"),
	},
	sentence.ChangesRequested: {
		fields: "latestReviews", is: "latestReviews.author == $ AND latestReviews.state == 'CHANGES_REQUESTED'",
		reached: say("has changes requested by %s", "получил запрос изменений от %s"), awaited: say("has no changes requested by %s", "не имеет запросов изменений от %s"),
	},
	sentence.Merged: {
		fields: "state,baseRefName", is: "state == 'MERGED' AND baseRefName == $",
		reached: say("has been merged into %s", "влит в %s"), awaited: say("is still not merged into %s", "всё ещё не влит в %s"),
		left: say("is not merged into %s", "не влит в %s"),
	},
	sentence.Conflicts: {
		fields: "mergeable,baseRefName", is: "mergeable == 'CONFLICTING' AND baseRefName == $", isNot: "mergeable == 'MERGEABLE' AND baseRefName == $",
		reached: say("has merge conflicts with %s", "имеет конфликты слияния с %s"), awaited: say("has no merge conflicts with %s", "не имеет конфликтов слияния с %s"),
	},
	sentence.Assigned: {
		fields: "assignees", is: "assignees contains $",
		reached: say("is assigned to %s", "назначен на %s"), awaited: say("is not assigned to %s", "не назначен на %s"),
	},
	sentence.Labelled: {
		fields: "labels", is: "labels contains $",
		reached: say("has the label %s", "имеет метку %s"), awaited: say("does not have the label %s", "не имеет метки %s"),
	},
}

// stateOnGitHub returns how to ask about a test, with every default filled in. A change has the zero value.
func stateOnGitHub(test sentence.Test, event bool) gitHubState {
	state := gitHubStates[test.State]
	if test.Value != "" {
		state = narrowedStates[test.State]
	}
	switch {
	case state.isNot != "":
	case test.State == sentence.ChecksFailing && event: // a check that is being run again has not stopped failing yet
		state.isNot = "NOT " + state.is + " AND " + gh.ChecksFinished
	case strings.Contains(state.is, " AND "):
		state.isNot = "NOT (" + state.is + ")"
	default:
		state.isNot = "NOT " + state.is
	}
	if test.Value != "" {
		value := predicate.Quote(test.Value)
		state.is, state.isNot = strings.ReplaceAll(state.is, "$", value), strings.ReplaceAll(state.isNot, "$", value)
	}
	state.left = cmp.Or(state.left, state.awaited)
	return state
}

// gitHubQuery asks for all that the tests of a clause need, so that they share one answer.
func gitHubQuery(clause sentence.Clause) string {
	var fields []string
	need := func(list string) {
		for field := range strings.SplitSeq(list, ",") {
			if field != "" && !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	for _, test := range clause.Tests {
		need(stateOnGitHub(test, false).fields)
	}
	if clause.Target.Kind != sentence.PullRequest {
		need("state")
	}
	need("title,url")
	return condition.ViewCommand(clause.Target) + " --json " + strings.Join(fields, ",")
}

// gitHubProbe asks whether all the tests hold.
func gitHubProbe(clause sentence.Clause, tests []sentence.Test, event bool, l language.Language) probe {
	var predicates, opposites, words []string
	for _, test := range tests {
		state := stateOnGitHub(test, event)
		holds, opposite, phrase := state.is, state.isNot, state.reached
		if test.Not {
			holds, opposite, phrase = state.isNot, state.is, state.awaited
		}
		// The words for an awaited review end in a question, so they cannot be joined to others.
		if test.Not && (event || test.State == sentence.Reviewed && len(tests) > 1) {
			phrase = state.left
		}
		said := phrase.With()
		if test.Value != "" {
			said = phrase.With(person(test.Value))
		}
		predicates, opposites, words = append(predicates, holds), append(opposites, opposite), append(words, said.In(l))
	}
	// A closed pull request ends its watch by itself. A closed issue does not, and is nothing to nudge about.
	if clause.Target.Kind != sentence.PullRequest && !event && !slices.ContainsFunc(tests, func(t sentence.Test) bool { return t.State == sentence.Closed }) {
		predicates, opposites = append(predicates, "state == 'OPEN'"), append(opposites, "state != 'OPEN'")
	}
	return probe{
		kind: condition.GitHub, query: gitHubQuery(clause), says: statement(clause.Target, l.And(words...)),
		predicate: joinPredicates(predicates, "AND"), opposite: joinPredicates(opposites, "OR"),
	}
}
