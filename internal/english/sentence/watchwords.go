package sentence

import (
	"slices"

	"keeptime/internal/base/text"
)

// The words around a condition. In each list a phrase comes before any shorter one that it starts with.
var (
	eventJoiners = []string{
		"when", "once", "as soon as", "the moment that", "the moment", "the minute", "the second", "the instant", "right after", "after",
	}
	eachJoiners  = []string{"whenever", "every time", "each time", "any time", "anytime"}
	untilJoiners = []string{"until", "till", "til", "'til"}
	ifJoiners    = []string{
		"if and when", "if/when", "only if", "but only if", "if", "in case", "unless", "while", "for as long as", "as long as", "so long as",
	}
	// watchVerbs make "until" mean "when": "watch it until it is merged" asks to be told of the merge.
	watchVerbs = []string{
		"watch out", "watch", "keep watching", "start watching", "track", "keep track of", "start tracking", "monitor", "keep an eye on",
		"keep an eye out", "keep tabs on", "subscribe me to", "subscribe to", "keep me posted", "keep me updated", "keep me informed",
		"keep me in the loop", "babysit", "follow", "wait", "look out",
	}
	// tellings ask for a message, and add no meaning.
	tellings = []string{
		"tell me", "let me know", "lmk", "notify me", "ping me", "alert me", "warn me", "message me", "text me", "dm me", "update me",
		"inform me", "buzz me", "holler at me", "holler", "shout", "yell at me", "yell", "give me a shout", "give me a heads up",
		"give me a heads-up", "give me a ping", "give me a nudge", "heads up", "heads-up", "send me a message", "send me a reminder",
		"send me a notification", "send me a note", "send me an alert", "send me a ping", "drop me a line", "drop me a note",
		"shoot me a message", "i want", "i need", "i'd like", "i would like", "i'd love", "i wanna", "to know", "to hear", "to be notified",
		"to be told", "to be alerted", "to be pinged", "know", "hear", "a heads up", "a heads-up", "a ping", "a notification", "an alert",
		"a message", "a reminder", "set a reminder", "set up an alert", "set an alert", "tell us", "let us know", "notify us", "flag it",
		"speak up", "can you", "could you", "would you", "will you", "please", "pls", "plz", "hey", "hi", "ok", "okay", "thanks", "thank you",
		"thx", "for me", "right away", "immediately", "asap", "just", "notify", "alert", "ping",
	}
	// naggings ask for messages that go on.
	naggings = []string{
		"remind me", "nudge me", "nag me", "bug me", "pester me", "poke me", "chase me", "keep reminding me", "keep nudging me",
		"keep nagging me", "keep bugging me", "keep pinging me", "keep poking me", "keep pestering me",
	}
	leadFillers = []string{
		"i'm waiting on", "i'm waiting for", "i am waiting on", "i am waiting for", "i'm blocked on", "i'm blocked by", "i just opened",
		"i opened", "so", "um", "uh", "to check in on", "to check", "to look at", "to follow up", "check", "about", "on", "of", "with", "and",
		"then", "the", "my", "this", "it", "also", "jira", "github", "ticket", "issue", "-", "—", "–",
	}
	fillers = []string{
		"the", "my", "our", "a", "an", "it", "it's", "its", "they", "they're", "them", "that", "that's", "this", "is", "are", "has", "have",
		"been", "be", "being", "gets", "get", "got", "gotten", "getting", "was", "were", "does", "yet", "for", "of", "in", "on", "to", "with",
		"there", "there's", "any", "some", "all", "both", "jira", "github", "pull request", "pr", "prs", "i", "i've", "we", "someone",
		"somebody", "anyone", "anybody", "someone's", "a reviewer", "reviewer", "reviewers", "goes", "go", "went", "gone", "turns", "turn",
		"turned", "comes back", "come back", "becomes", "starts", "start", "ends up", "finally", "ever", "actually", "now", "already", "again",
		"successfully", "receives", "develops", "runs into", "hits", "picks up", "leaves", "posts", "adds", "marked as", "marked", "sitting",
		"stuck", "remains", "stays", "left", "shows up", "comes in", "come in", "arrives", "back", "one of", "either", "mine", "which",
		"by anyone", "by someone", "by somebody", "by anybody",
	}
	negations = []string{
		"not", "no one has", "no one's", "no one", "no-one has", "no-one", "nobody has", "nobody's", "nobody", "no", "never", "neither", "isn't",
		"isnt", "hasn't", "hasnt", "haven't", "havent", "wasn't", "aren't", "arent", "doesn't", "doesnt", "don't", "didn't", "without",
		"waiting for", "waiting on", "awaiting", "needs", "lacks", "missing",
	}
	// endings say that a state is over.
	endings = []string{
		"no longer", "no more", "not anymore", "anymore", "any more", "any longer", "stops being", "stops", "stop", "moves out of",
		"moved out of", "comes out of", "gets out of", "taken out of", "out of", "moves off", "moves past", "exits", "free of",
	}
	checkWords = []string{
		"status checks", "ci checks", "ci build", "ci run", "ci pipeline", "github actions", "checks", "check", "ci/cd", "ci", "builds", "build",
		"tests", "test", "pipeline",
	}
	ticketWords = []string{"tickets", "ticket", "issues", "issue", "stories", "tasks", "items", "anything", "something", "everything"}
	sprintNames = []string{
		"my sprint", "my current sprint", "the sprint", "this sprint", "the current sprint", "our sprint", "the active sprint", "current sprint",
		"sprint",
	}
	// statusCues are followed by a Jira status.
	statusCues = []string{
		"status changes to", "status is", "status becomes", "changes status to", "moves back to", "moved back to", "goes back to", "moves to",
		"moved to", "move to", "moves into", "moved into", "goes to", "goes into", "gets to", "changes to", "changed to", "transitions to",
		"transitioned to", "switches to", "flips to", "set to", "reaches", "reached", "reach", "becomes", "hits", "enters", "lands in",
		"marked as", "marked",
	}
	statuses = []string{
		"Done", "To Do", "In Progress", "In Review", "In Code Review", "Code Review", "In QA", "QA", "In Testing", "Testing", "Blocked", "Closed", "Resolved", "Open", "Backlog", "On Hold",
		"Ready for QA", "Ready for Review", "Ready for Testing", "Ready for Test", "Ready for Release", "Ready for Dev", "Ready to Deploy", "Ready to Test",
		"Waiting for Customer", "Waiting for Support", "Ready", "Won't Do", "Cancelled", "Released", "Deployed",
	}
	// spanEnd is the last word of a span of time, as in "two hours after".
	spanEnd = text.Pattern(`^(\d*(min|minute|hr|hour|day|week|month)s?|\d+[mhdw]|half|morning|afternoon|evening|night|while|bit|(mon|tues|wednes|thurs|fri|satur|sun)day)$`)
)

// joiners start a condition.
func joiners() []string { return slices.Concat(ifJoiners, eventJoiners, eachJoiners, untilJoiners) }

// wording is the ways to say one test.
type wording struct {
	test    Test
	phrases []string
}

// The wordings. Of those that fit, the longest phrase wins.
var (
	sharedWordings = []wording{
		{Test{State: Commented}, []string{
			"commented", "comments", "comment", "new comment", "new comments", "another comment", "more comments", "replies", "replied", "reply",
			"new reply", "new replies", "responds", "response", "review comments", "new review comments", "review comment", "comment is added",
			"comment is posted", "new comment is added", "new comment is posted", "comments are added",
		}},
		{Test{State: Changed}, []string{
			"changes", "changed", "change", "updated", "updates", "update", "activity", "new activity", "anything changes", "something changes",
			"anything happens", "something happens", "anything new", "movement", "news", "modified", "touches", "changes at all",
			"changes in any way",
		}},
		{Test{State: StatusChanged}, []string{
			"status changes", "status change", "changes status", "change status", "changes state", "state changes", "status changed", "moves",
			"moved", "transitions", "status updates",
		}},
		{Test{State: Reassigned}, []string{"reassigned", "assignee changes", "changes assignee", "changes hands", "new assignee"}},
		{Test{State: Reopened}, []string{"reopened", "reopens", "re-opened", "reopen"}},
		{Test{State: Assigned}, []string{
			"assigned", "assignee", "owner", "assigns", "assigned to someone", "assigned to anyone", "assigned to somebody",
		}},
		{Test{State: Assigned, Not: true}, []string{"unassigned"}},
		{Test{State: Assigned, Value: Me}, []string{
			"assigned to me", "reassigned to me", "assigned back to me", "i'm assigned", "i am assigned", "i get assigned", "assigns me",
		}},
	}
	gitHubWordings = []wording{
		{Test{State: Reviewed}, []string{"reviewed", "review", "reviews", "first review", "review is done", "review is in", "looked at"}},
		{Test{State: Reviewed, Not: true}, []string{"unreviewed", "pending review", "in review", "under review"}},
		{Test{State: Approved}, []string{
			"approved", "approval", "approvals", "approves", "approve", "signed off", "signs off", "sign-off", "passes review", "approving review",
			"lgtm", "thumbs up", "green light",
		}},
		{Test{State: Approved, Not: true}, []string{"unapproved", "pending approval"}},
		{Test{State: ChangesRequested}, []string{
			"changes requested", "changes are requested", "changes get requested", "changes have been requested", "changes were requested",
			"requests changes", "request changes", "requested changes", "asks for changes", "ask for changes", "asked for changes", "change request",
			"change requests", "needs changes", "wants changes", "request for changes",
		}},
		{Test{State: Merged}, []string{"merged", "merges", "merge", "lands", "landed", "land", "merged in", "goes in"}},
		{Test{State: Merged, Not: true}, []string{"unmerged"}},
		{Test{State: Closed}, []string{"closed", "closes", "close", "closed out"}},
		{Test{State: Closed, Not: true}, []string{"open"}},
		{Test{State: Abandoned}, []string{
			"closed unmerged", "closed without merging", "closed without being merged", "closed without a merge", "closed without merge",
			"abandoned",
		}},
		{Test{State: ChecksFailing}, []string{
			"failing", "failed", "fails", "fail", "failure", "failures", "red", "breaks", "break", "broken", "broke",
		}},
		{Test{State: ChecksPassing}, []string{"passing", "passed", "passes", "pass", "green", "succeeds", "succeed", "succeeded", "successful"}},
		{Test{State: Conflicts}, []string{
			"conflicts", "conflict", "merge conflicts", "merge conflict", "conflicted", "conflicting", "needs a rebase", "needs rebasing",
			"needs rebase",
		}},
		{Test{State: Conflicts, Not: true}, []string{"conflict-free", "conflict free"}},
		{Test{State: ReadyForReview}, []string{
			"ready for review", "ready to review", "ready to be reviewed", "undrafted", "leaves draft", "marked ready", "marked as ready",
			"marked ready for review", "marked as ready for review",
		}},
		{Test{State: ReadyForReview, Not: true}, []string{"draft", "draft mode", "draft status"}},
		{Test{State: ReadyToMerge}, []string{
			"ready to merge", "ready to be merged", "ready for merge", "mergeable", "can be merged", "good to merge",
		}},
		{Test{State: Pushed}, []string{
			"pushed", "pushes", "new commits", "new commit", "commits", "pushes new commits", "pushes a new commit", "pushes a commit", "new push",
			"new commits are pushed",
		}},
	}
	// checkWordings need one of checkWords in their part of the sentence.
	checkWordings = []wording{
		{Test{State: ChecksFinished}, []string{
			"finished", "finishes", "finish", "done", "complete", "completes", "completed", "finish running", "finishes running", "finished running",
			"done running",
		}},
		{Test{State: ChecksFinished, Not: true}, []string{"running", "pending"}},
		{Test{State: ChecksPassing}, []string{"fixed", "recovers"}},
	}
	issueWordings = []wording{{Test{State: Closed}, []string{"resolved", "fixed", "done", "completed", "solved"}}}
	jiraWordings  = []wording{
		{Test{State: InStatus, Value: "Done"}, []string{"finished", "completed", "complete", "finishes"}},
		{Test{State: Closed, Not: true}, []string{"open", "unfinished", "incomplete", "unresolved", "outstanding", "remaining"}},
		{Test{State: InStatus, Value: "To Do"}, []string{"unstarted", "todo", "to-do"}},
		{Test{State: InStatus, Value: "To Do", Not: true}, []string{"started"}},
		{Test{State: InStatus, Value: "In Progress"}, []string{"in-progress"}},
		{Test{State: InStatus, Value: "In Review"}, []string{"review"}},
		{Test{State: InStatus, Value: "Blocked", Not: true}, []string{"unblocked"}},
		{Test{State: InStatus, Value: "Closed"}, []string{"closes"}},
	}
)
