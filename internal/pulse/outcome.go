package pulse

import "keeptime/internal/pulse/shared"

// outcomeKind is what a poll did with one message.
type outcomeKind int

const (
	questionAnswered outcomeKind = iota // a reply was written
	replyHeld                           // a reply was written, but its recipient cannot be reached yet
	heldReplySent                       // a reply from an earlier poll was delivered
	questionWaiting                     // the question stays in the inbox until the owner answers it
	answerReceived                      // an answer that names no project is shown to the owner
	answerOrphaned                      // an answer for an unknown project was kept in .broadcast-orphans
	projectEnriched                     // an answer was added to its project's team_context
	answerOutranked                     // an answer is only shown, because team_context holds a newer or better one
	teamAsked                           // every teammate was asked about a new project
	duplicateFiled                      // a copy of a message that was already handled was moved out of the inbox
	oldRequestsFiled                    // questions that are too old were moved out of the inbox
	draftOffered                        // the owner is shown a draft that no poll's answer comes with
	textOutdated                        // a project's file has changed since its text was approved
	shareEnded                          // a project that was shared answers no more
	approvalsBegan                      // the home is from before approvals, so nothing is shared yet
)

// outcome records what happened to one message. Only the fields that its kind needs are set.
type outcome struct {
	kind     outcomeKind
	message  message
	project  string        // the slug of the project concerned
	reply    shared.Answer // what was sent, or waits to be
	replyKey string        // its name in the outbox
	withheld string        // what a held reply said, if that may no longer be sent
	draft    draft
	offer    shared.Text // for textOutdated, the new draft
	reason   string      // for shareEnded
	count    int         // for oldRequestsFiled
	insight  insight     // for projectEnriched
	question string      // the owner's own, for an answer or teamAsked; it may not be known
	adopted  bool        // the answer was an orphan until now
}

// staysInInbox reports whether the message's file is left where it is.
func (o outcome) staysInInbox() bool { return o.kind == questionWaiting }

// showsAnswer reports whether the owner is shown a teammate's whole answer.
func (o outcome) showsAnswer() bool { return o.kind == answerReceived }
