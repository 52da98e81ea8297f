package sentence

import "keeptime/internal/english/grammar"

// This file has the words of a watch, as patterns of package grammar.

// The joiners, which start a condition.
const (
	eventJoiners = "when|once|as soon as|the (moment [that]|minute|second|instant)|[right] after"
	eachJoiners  = "whenever|(every|each|any) time|anytime"
	untilJoiners = "until|till?"
	whileJoiners = "while|([for] as|so) long as"
	joiners      = "(if and when|if/when|[[but] only] if|in case|unless|" + whileJoiners + "|" + eventJoiners + "|" + eachJoiners + "|" + untilJoiners + ")"
)

// The words around a condition.
const (
	// watchVerbs make "until" mean "when": "watch it until it is merged" asks to be told of the merge.
	watchVerbs = "watch [out]|(keep|start) watching|track|keep track of|start tracking|monitor|keep an eye (on|out)|keep tabs on|" +
		"subscribe [me] to|keep me (posted|updated|informed|in the loop)|babysit|follow|wait|look out"
	// tellings ask for a message, and add no meaning.
	tellings = "(tell|notify) (me|us)|let (me|us) know|lmk|(ping|alert|warn|message|text|dm|update|inform|buzz) me|(holler|yell) [at me]|shout|" +
		"[give me a|a] (heads up|heads-up)|give me a (shout|ping|nudge)|[send me] (a (message|reminder|notification|ping)|an alert)|" +
		"(send|drop) me a note|drop me a line|shoot me a message|i (want|need|wanna|would like)|i'd (like|love)|[to] (know|hear)|" +
		"to be (notified|told|alerted|pinged)|set a reminder|set [up] an alert|flag it|speak up|(can|could|would|will) you|" +
		"please|pls|plz|hey|hi|ok|okay|thanks|thank you|thx|for me|right away|immediately|asap|just|notify|alert|ping"
	// naggings ask for messages that go on.
	naggings    = "(remind|nudge|nag|bug|pester|poke|chase) me|keep (reminding|nudging|nagging|bugging|pinging|poking|pestering) me"
	leadFillers = "(i'm|i am) waiting (on|for)|i'm blocked (on|by)|i [just] opened|so|um|uh|to (check [in on]|look at|follow up)|check|" +
		"about|on|of|with|and|then|the|my|this|it|also|jira|github|ticket|issue|-|—|–"
	whatIsLeft = "(what's|what is) left in"
)

// The words of a condition.
const (
	links   = "and|or|nor|but|plus|and/or"
	anyone  = "(someone|somebody|anyone|anybody)"
	fillers = "the|my|our|a|an|it|it's|its|they|they're|them|that|that's|this|is|are|has|have|been|be|being|gets?|got|gotten|getting|was|were|" +
		"does|yet|for|of|in|on|to|with|there|there's|any|some|all|both|jira|github|pull request|prs?|i|i've|we|[by] " + anyone + "|someone's|" +
		"reviewers?|goes|go|went|gone|turns?|turned|comes? (back|in)|becomes|starts?|ends up|finally|ever|actually|now|already|again|" +
		"successfully|receives|develops|runs into|hits|picks up|leaves|posts|adds|marked [as]|sitting|stuck|remains|stays|left|shows up|" +
		"arrives|back|one of|either|mine|which"
	negations = "not|no|(no one|no-one|nobody) [has]|no one's|nobody's|never|neither|isn't|isnt|hasn't|hasnt|haven't|havent|wasn't|aren't|arent|" +
		"doesn't|doesnt|don't|didn't|without|waiting (for|on)|awaiting|needs|lacks|missing"
	// endings say that a state is over.
	endings     = "(no|any) (longer|more)|[not] anymore|stops [being]|stop|[moves|moved|comes|gets|taken] out of|moves (off|past)|exits|free of"
	checkWords  = "status checks|ci [checks|build|run|pipeline]|github actions|checks?|ci/cd|builds?|tests?|pipeline"
	ticketWords = "tickets?|issues?|stories|tasks|items|anything|something|everything"
	// A Jira status follows each of statusCues, and may follow one of weakCues: "becomes overdue" names none.
	statusCues = "status (changes to|is|becomes)|changes status to|(moves|moved|goes) (back to|to|into)|" +
		"(move|gets|changes|changed|transitions|transitioned|switches|flips|set) to|enters|lands in|marked [as]"
	weakCues = "reaches|reached|reach|becomes|hits"
	// statusEnds cannot be part of a status.
	statusEnds = "<target>|<time>|and|or|nor|but|by|so|then|tickets|issues|yet|again|anymore|status|column|in (my|the|jira)|" +
		joiners + "|" + tellings + "|" + naggings
	// usualStatuses need neither quotes nor capitals.
	usualStatuses = "Done|To Do|In Progress|In Review|In Code Review|Code Review|In QA|QA|In Testing|Testing|Blocked|Closed|Resolved|Open|" +
		"Backlog|On Hold|Ready for QA|Ready for Review|Ready for Testing|Ready for Test|Ready for Release|Ready for Dev|Ready to Deploy|" +
		"Ready to Test|Waiting for Customer|Waiting for Support|Ready|Won't Do|Cancelled|Released|Deployed"
)

// The ways to say each test.
var (
	sharedTests = []grammar.Entry[Test]{
		{"commented|[new] [review] comments?|another comment|more comments|[new] (reply|replies)|replied|responds|response|" +
			"[new] comment is (added|posted)|comments are added", Test{State: Commented}},
		{"changes [at all|in any way]|changed?|updated|updates?|[new] activity|(anything|something) (changes|happens)|anything new|" +
			"movement|news|modified|touches", Test{State: Changed}},
		{"status (changes?|changed|updates)|changes? status|changes state|state changes|moves|moved|transitions", Test{State: StatusChanged}},
		{"reassigned|assignee changes|changes (assignee|hands)|new assignee", Test{State: Reassigned}},
		{"reopened|reopens?|re-opened", Test{State: Reopened}},
		{"assigned [to " + anyone + "]|assignee|owner|assigns", Test{State: Assigned}},
		{"unassigned", Test{State: Assigned, Not: true}},
		{"(assigned [back]|reassigned) to me|(i'm|i am|i get) assigned|assigns me", Test{State: Assigned, Value: Me}},
	}
	gitHubTests = []grammar.Entry[Test]{
		{"reviewed|reviews?|first review|review is (done|in)|looked at", Test{State: Reviewed}},
		{"unreviewed|(pending|in|under) review", Test{State: Reviewed, Not: true}},
		{"approved|approves?|approvals?|(signed|signs) off|sign-off|(passes|approving) review|lgtm|thumbs up|green light", Test{State: Approved}},
		{"unapproved|pending approval", Test{State: Approved, Not: true}},
		{"changes [are|get|were|have been] requested|(requests?|requested|needs|wants|(asks?|asked|request) for) changes|" +
			"change requests?", Test{State: ChangesRequested}},
		{"merged [in]|merges?|lands?|landed|goes in", Test{State: Merged}},
		{"unmerged", Test{State: Merged, Not: true}},
		{"closed [out]|closes?", Test{State: Closed}},
		{"open", Test{State: Closed, Not: true}},
		{"closed (unmerged|without (merging|being merged|[a] merge))|abandoned", Test{State: Abandoned}},
		{"failing|failed|fails?|failures?|red|breaks?|broken?", Test{State: ChecksFailing}},
		{"passing|passed|passes|pass|green|succeeds?|succeeded|successful", Test{State: ChecksPassing}},
		{"[merge] conflicts?|conflicted|conflicting|needs ([a] rebase|rebasing)", Test{State: Conflicts}},
		{"conflict-free|conflict free", Test{State: Conflicts, Not: true}},
		{"ready (for review|to review|to be reviewed)|undrafted|leaves draft|marked [as] ready [for review]", Test{State: ReadyForReview}},
		{"draft [mode|status]", Test{State: ReadyForReview, Not: true}},
		{"ready (to merge|to be merged|for merge)|mergeable|can be merged|good to merge", Test{State: ReadyToMerge}},
		{"pushed|pushes [new commits|a [new] commit]|new (commits?|push|commits are pushed)|commits", Test{State: Pushed}},
	}
	// checkTests need one of checkWords in their part of the sentence.
	checkTests = []grammar.Entry[Test]{
		{"(finished|finishes|finish|done) [running]|completes?|completed", Test{State: ChecksFinished}},
		{"running|pending", Test{State: ChecksFinished, Not: true}},
		{"fixed|recovers", Test{State: ChecksPassing}},
	}
	issueTests = []grammar.Entry[Test]{{"resolved|fixed|done|completed|solved", Test{State: Closed}}}
	jiraTests  = []grammar.Entry[Test]{
		{"finished|finishes|completed?", Test{State: InStatus, Value: "Done"}},
		{"open|unfinished|incomplete|unresolved|outstanding|remaining", Test{State: Closed, Not: true}},
		{"unstarted|todo|to-do", Test{State: InStatus, Value: "To Do"}},
		{"started", Test{State: InStatus, Value: "To Do", Not: true}},
		{"in-progress", Test{State: InStatus, Value: "In Progress"}},
		{"review", Test{State: InStatus, Value: "In Review"}},
		{"unblocked", Test{State: InStatus, Value: "Blocked", Not: true}},
		{"closes", Test{State: InStatus, Value: "Closed"}},
	}
	// verdicts follow a reviewer's name.
	verdicts = []grammar.Entry[State]{{"approves", Approved}, {"reviews", Reviewed}, {"requests changes", ChangesRequested}}
)
