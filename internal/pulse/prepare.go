package pulse

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"keeptime/internal/base/safefile"
	"keeptime/internal/pulse/shared"
)

// prepare plans the step for a new message, by its type and the answer mode.
func (p *poll) prepare(ctx context.Context, m inboxMessage) (step, error) {
	if m.Type == typeResponse {
		return p.prepareIngest(m)
	}
	if p.Settings.Answers == AnswerManual {
		return p.prepareWait(m), nil
	}
	response, err := p.respond(ctx, m.message)
	if err != nil {
		return step{}, err
	}
	s, err := p.prepareReply(m, response, false)
	if err != nil {
		return step{}, err
	}
	if len(response.Slugs) == 0 {
		p.warnIfNoProjects()
	}
	if s.draft = p.drafter.draftFor(m.message, response.Slugs); s.draft.Text != "" && p.Config.Dir != "" {
		saveReply := s.save
		s.save = func() error { return errors.Join(p.draftFile(m.key()).Save(s.draft), saveReply()) }
	}
	return s, nil
}

// respond answers from the shared text alone. Under `answers: manual`, only a reply that waits comes here.
func (p *poll) respond(ctx context.Context, request message) (shared.Response, error) {
	if p.answers == nil {
		p.answers = new(p.responder())
	}
	return p.answers.Respond(ctx, request.Request)
}

func newStep(kind outcomeKind, m inboxMessage) step {
	return step{outcome: outcome{kind: kind, message: m.message, project: m.ProjectID}, path: m.path}
}

// prepareReply plans to put a reply in the outbox.
func (p *poll) prepareReply(m inboxMessage, response shared.Response, byOwner bool) (step, error) {
	r, err := p.compose(m.message, response)
	if err != nil {
		return step{}, err
	}
	s := newStep(questionAnswered, m)
	if len(p.team.sender(m.From, m.displayName)) != 1 {
		s.kind = replyHeld
	}
	s.project, s.reply, s.replyKey = cmp.Or(r.Project, m.ProjectID), response.Answer(), m.key()
	if r.ByOwner = byOwner; byOwner {
		s.replyKey = m.ownersKey()
	}
	s.save = func() error {
		p.written[s.replyKey] = true
		return p.outbox(s.replyKey, held).Save(r)
	}
	return s, nil
}

// fileOldRequests moves the questions that nobody is still waiting on out of the inbox, and returns the other messages.
// They get no reply, and one notice between them. One that the owner has been asked to answer stays theirs.
func (p *poll) fileOldRequests(ctx context.Context, messages []inboxMessage) (rest []inboxMessage, err error) {
	var old []inboxMessage
	for _, m := range messages {
		if m.Type == typeRequest && !m.written.IsZero() && p.now().Sub(m.written) > longestWait && !p.wasAnnounced(m.message) && !p.isHandled(m.message) {
			old = append(old, m)
		} else {
			rest = append(rest, m)
		}
	}
	if len(old) == 0 {
		return rest, nil
	}
	if err := p.tell(ctx, "old/"+p.today(), outcome{kind: oldRequestsFiled, count: len(old)}); err != nil || p.DryRun {
		return rest, err
	}
	for _, m := range old {
		if err := moveInto(p.completed(), filepath.Base(m.path), m.path); err != nil {
			return rest, err
		}
		p.processed++
	}
	return rest, nil
}

// announcedSuffix ends the name of the file in done/ which records that the owner was told of a waiting question.
const announcedSuffix = ".told"

func (p *poll) wasAnnounced(m message) bool {
	return safefile.Exists(p.private("done", m.key()+announcedSuffix)) || safefile.Exists(p.private("done", m.idKey()+announcedSuffix))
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
	key := m.key()
	question := p.questionOf(m.message)
	store := func() error { return nil }
	m.ProjectID = cmp.Or(m.ProjectID, p.unnamedProjectOf(m.message))
	pr := p.projects.ByID(m.ProjectID)
	switch {
	case m.ProjectID == "":
		s = newStep(answerReceived, m)
	case pr == nil:
		p.warnIfNoProjects()
		s = newStep(answerOrphaned, m)
		store = func() error { return p.keepOrphan(m) }
	case pr.Err != nil:
		return step{}, pr.Err
	case pr.EditErr != nil:
		return step{}, pr.EditErr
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
		return p.markDone(key, nil)
	}
	return s, nil
}

// errFirstCopyWaits keeps a duplicate in the inbox for as long as its first copy has not been handled.
var errFirstCopyWaits = errors.New("its first copy still waits")

// prepareDuplicate plans to file a message that was seen before. That is either a second copy, or the first copy
// after a crash kept it from being moved.
func (p *poll) prepareDuplicate(m inboxMessage) step {
	s := newStep(duplicateFiled, m)
	s.save = func() error {
		if !p.isHandled(m.message) {
			return errFirstCopyWaits
		}
		return nil
	}
	return s
}
