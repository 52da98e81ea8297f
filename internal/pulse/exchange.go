package pulse

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"keeptime/internal/delivery"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// EventKind is a thing that a run can do.
type EventKind string

// The kinds of Event.
const (
	Answered        EventKind = "answered"         // a reply was sent
	ReplyHeld       EventKind = "reply-held"       // a reply waits until its recipient can be reached
	HeldReplySent   EventKind = "held-reply-sent"  // a reply from an earlier run was sent
	QuestionWaits   EventKind = "question-waits"   // a question stays in the inbox until the owner answers it
	AnswerShown     EventKind = "answer-shown"     // an answer names no project, so it is only shown
	AnswerOrphaned  EventKind = "answer-orphaned"  // an answer about an unknown project was kept in .broadcast-orphans
	AnswerRecorded  EventKind = "answer-recorded"  // an answer was added to its project's team_context
	AnswerOutranked EventKind = "answer-outranked" // team_context keeps a newer or better answer
	CopyFiled       EventKind = "copy-filed"       // a copy of a handled message was moved out of the inbox
	OldFiled        EventKind = "old-filed"        // questions that are too old were moved out of the inbox
	DraftOffered    EventKind = "draft-offered"    // the owner is shown a draft
	TeamAsked       EventKind = "team-asked"       // every teammate was asked about a new project
	TextOutdated    EventKind = "text-outdated"    // a project's file has changed since its text was approved
	ShareEnded      EventKind = "share-ended"      // a project that was shared answers no more
	NothingApproved EventKind = "nothing-approved" // the home has been upgraded, and nothing is shared yet
)

// Event is one thing that a run did. Only the fields that its kind needs are set.
type Event struct {
	Kind     EventKind
	Message  Message       // the teammate's question or answer
	Teammate string        // their name
	Project  string        // a slug, or several with commas
	Question string        // the owner's own question, if it is known
	Reply    shared.Answer // what was sent, or waits to be
	Withheld string        // what a held reply said, if that may no longer be sent
	Draft    Draft
	Insight  project.Insight
	Offer    shared.Text // the new draft of an outdated text
	Reason   string      // why a share ended
	Count    int         // of old questions, or of the teammates who were asked
}

// Report is what a run did.
type Report struct {
	Events    []Event
	Processed int // messages that were handled, not counting copies
	Waiting   int // files that stay in the inbox
	Team      Team
	Warnings  []string
	// about has what a warning is about, for those that quote another program's error.
	about map[string]string
}

// forOwner returns the warnings, and those about the team, as the queue takes them.
func (r Report) forOwner() (warnings []delivery.Warning) {
	for _, warning := range slices.Concat(r.Warnings, r.Team.warnings(false)) {
		warnings = append(warnings, delivery.Warning{About: cmp.Or(r.about[warning], warning), Text: warning})
	}
	return warnings
}

// exchange is a session that sends and receives, and reports what it does.
type exchange struct {
	*session
	Report
	// answers is nil until there is a question.
	answers *shared.Responder
}

// exchange takes the lock, brings the shared text up to date, sends what earlier runs left in the outbox, and calls work.
func (p *Pulse) exchange(ctx context.Context, work func(*exchange) error) (Report, error) {
	x := &exchange{Report: Report{about: map[string]string{}}}
	err := p.update(ctx, func(s *session) error {
		var news []Event
		x.session, x.Team = s, p.discover()
		news, x.Warnings = s.refresh()
		for _, e := range news {
			if err := x.announce(ctx, keyOf(p.today(), e.Project, e.Reason, shared.Digest(e.Offer)), e); err != nil {
				return err
			}
		}
		if err := s.save(); err != nil {
			return err
		}
		err := errors.Join(x.sendWaiting(ctx), work(x))
		x.warn(s.unreadableProjects()...)
		return err
	})
	return x.Report, err
}

// tell queues a notice for the owner. It comes before the write that would keep a later run from repeating the event,
// so that a crash can repeat a notice and never loses one. The id lets the queue recognise the repeat.
func (x *exchange) tell(ctx context.Context, id string, e Event) error {
	r := x.Renderer()
	r.byReply = x.Announcer.AsksForReplies()
	return x.Announcer.Tell(context.WithoutCancel(ctx), delivery.Notice{ID: "pulse/" + string(e.Kind) + "/" + id, Text: r.notice(e)})
}

// announce tells the owner of an event, and adds it to the report.
func (x *exchange) announce(ctx context.Context, id string, e Event) error {
	err := x.tell(ctx, id, e)
	if err == nil {
		x.Events = append(x.Events, e)
	}
	return err
}

func (x *exchange) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(x.Warnings, warning) {
			x.Warnings = append(x.Warnings, warning)
		}
	}
}

func (x *exchange) warnOf(about, warning string) {
	x.about[warning] = about
	x.warn(warning)
}

func (x *exchange) eventFor(kind EventKind, m Message) Event {
	return Event{Kind: kind, Message: m, Teammate: x.Team.nameOf(m), Project: m.ProjectID}
}

// file moves a message to completed/, unless it is there.
func (x *exchange) file(m Message) error {
	if x.DryRun || filepath.Dir(m.path) == x.completed() {
		return nil
	}
	return moveInto(x.completed(), filepath.Base(m.path), m.path)
}

// respond answers from the shared text alone.
func (x *exchange) respond(ctx context.Context, request Message) (shared.Response, error) {
	if x.answers == nil {
		x.answers = new(x.responder())
	}
	return x.answers.Respond(ctx, request.Request)
}
