package pulse

import (
	"bytes"
	"context"
	"errors"

	"keeptime/internal/base/safefile"
)

// prepare plans the step for a new message, by its type and the answer mode.
func (p *poll) prepare(ctx context.Context, m inboxMessage) (step, error) {
	if m.Type == typeResponse {
		return p.prepareIngest(m)
	}
	for _, warning := range p.restrictionWarnings() {
		p.warnOnce(warning)
	}
	// A question that was put to the owner for review stays theirs, even if the answer has since become clear.
	if p.Settings.Answers == AnswerManual || p.Settings.Answers == AnswerReview && p.wasAnnounced(m.message) {
		return p.prepareWait(m), nil
	}
	d, err := p.draftAnswer(ctx, p.projects, m.message)
	if err != nil {
		return step{}, err
	}
	if len(d.projects) == 0 {
		p.warnIfNoProjects()
	}
	if p.Settings.Answers == AnswerReview && !d.clear {
		return p.prepareWait(m), nil
	}
	return p.prepareReply(m, d.answer, d.slugs(m.message))
}

func newStep(kind outcomeKind, m inboxMessage) step {
	return step{outcome: outcome{kind: kind, message: m.message, project: m.ProjectID}, path: m.path}
}

// prepareReply plans to put a reply in the outbox, and a copy of it in completed/.
func (p *poll) prepareReply(m inboxMessage, a answer, slug string) (step, error) {
	r, err := p.compose(m.message, a)
	if err != nil {
		return step{}, err
	}
	// A reply is stopped if its project is marked while it waits. One about a project that is private already is the
	// owner's own, and meant to go.
	if a.Status == answered && !p.projects.anyPrivate(slug) {
		r.Project = slug
	}
	s := newStep(questionAnswered, m)
	if len(p.team.sender(m.From, m.displayName)) != 1 {
		s.kind = replyHeld
	}
	s.project = slug
	s.reply = a
	s.save = func() error {
		if err := p.outbox(m.key(), held).Save(r); err != nil {
			return err
		}
		return keepCopy(p.completed(), r.FileName, []byte(r.Content))
	}
	return s, nil
}

// announcedSuffix ends the name of the file in done/ which records that the owner was told of a waiting question.
const announcedSuffix = ".told"

func (p *poll) wasAnnounced(m message) bool {
	return safefile.Exists(p.private("done", m.key()+announcedSuffix))
}

// prepareWait plans to leave a question in the inbox for the owner to answer.
func (p *poll) prepareWait(m inboxMessage) step {
	s := newStep(questionWaiting, m)
	s.save = func() error {
		if !p.Announcer.Active || p.wasAnnounced(m.message) {
			return nil
		}
		return p.markDone(m.key()+announcedSuffix, nil)
	}
	return s
}

// prepareIngest plans to record a teammate's answer: in its project, or as an orphan if that project is unknown.
// An answer that names no project is only shown to the owner.
func (p *poll) prepareIngest(m inboxMessage) (step, error) {
	var s step
	question := p.questionOf(m.message)
	store := func() error { return nil }
	pr := p.projects.byID(m.ProjectID)
	switch {
	case m.ProjectID == "":
		s = newStep(answerReceived, m)
	case pr == nil:
		p.warnIfNoProjects()
		s = newStep(answerOrphaned, m)
		store = func() error { return p.keepOrphan(m) }
	case pr.err != nil:
		return step{}, pr.err
	case pr.editErr != nil:
		return step{}, pr.editErr
	default:
		found := p.summarize(pr, m.message, question)
		enriches, err := p.planEnrich(pr, m.message, found)
		if err != nil {
			return step{}, err
		}
		s = newStep(projectEnriched, m)
		if !enriches {
			s.kind = answerOutranked
		}
		s.project = pr.Slug
		s.insight = found
		store = func() error { return p.enrich(pr, m.message, found) }
	}
	s.question = question
	s.save = func() error {
		if err := store(); err != nil {
			return err
		}
		return p.markDone(m.key(), m.digest())
	}
	return s, nil
}

// errFirstCopyWaits keeps a duplicate in the inbox for as long as its first copy has not been handled.
var errFirstCopyWaits = errors.New("its first copy still waits")

// prepareDuplicate plans to file a message that was seen before. That is either a second copy, or the first copy
// after a crash kept it from being moved.
func (p *poll) prepareDuplicate(m inboxMessage) step {
	s := newStep(duplicateFiled, m)
	if p.revisesAnswer(m.message) {
		s.kind = answerRevised // it is not ingested again, but the owner must see it
		s.question = p.questionOf(m.message)
	}
	s.save = func() error {
		if !p.isHandled(m.key()) {
			return errFirstCopyWaits
		}
		// A crash may have come between writing the reply and copying it to completed/.
		r, err := p.outbox(m.key(), held).Load()
		if err != nil || r.Content == "" {
			return err
		}
		return keepCopy(p.completed(), r.FileName, []byte(r.Content))
	}
	return s
}

// revisesAnswer reports whether m is a response that says something other than its first copy did.
func (p *poll) revisesAnswer(m message) bool {
	first := p.seen[m.key()]
	if first == nil {
		first, _ = safefile.Read(p.private("done", m.key()), 100)
	}
	return m.Type == typeResponse && len(first) > 0 && !bytes.Equal(first, m.digest())
}
