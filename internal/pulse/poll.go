package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"
)

// Poll goes through the inbox once: it answers the questions, and records the answers. With nothing to do, it writes
// nothing.
func (p *Pulse) Poll(ctx context.Context) (Report, error) {
	report, err := p.exchange(ctx, func(x *exchange) error {
		x.warn(p.legacyWarning()...)
		return errors.Join(x.tellOfUpgrade(ctx), x.draftTeamQuestions(ctx), x.handleInbox(ctx), x.adoptOrphans(ctx), x.tidy(), p.rootErr)
	})
	return report, errors.Join(err, p.Announcer.Warn(ctx, report.forOwner()...))
}

func (x *exchange) handleInbox(ctx context.Context) error {
	in, err := x.readInbox()
	if err != nil {
		return err
	}
	x.Waiting += len(in.Warnings)
	x.warn(in.Warnings...)
	if !maps.EqualFunc(x.state.Incomplete, in.firstSeen, time.Time.Equal) {
		x.state.Incomplete = in.firstSeen
		err = x.stateFile().Save(x.state)
	}
	if len(in.Messages) == 0 {
		return err
	}
	// This warning is given only while there is a message, so it is stored before any is filed.
	x.warn(x.noProjectsWarning()...)
	if err := cmp.Or(x.Announcer.Warn(ctx, x.forOwner()...), x.loadFolded()); err != nil {
		return err
	}
	return errors.Join(err, x.handleAll(ctx, in.Messages))
}

// handleAll takes the messages one by one. One that fails stays in the inbox, and does not hold up the others.
func (x *exchange) handleAll(ctx context.Context, messages []Message) error {
	var failures []error
	var old []Message
	seen := map[string]bool{}
	for _, m := range messages {
		var err error
		switch {
		case ctx.Err() != nil:
			x.Waiting++
		case x.isHandled(m):
			x.Events = append(x.Events, x.eventFor(CopyFiled, m))
			err = x.file(m)
		case x.isTooOld(m):
			old = append(old, m)
		case seen[m.key()]: // it waits together with its first copy
		case m.Type == typeResponse:
			err = x.ingest(ctx, m)
		case x.Settings.Answers == AnswerManual:
			err = x.leaveToOwner(ctx, m)
		default:
			err = x.answer(ctx, m)
		}
		seen[m.key()] = true
		if err != nil {
			failures = append(failures, fmt.Errorf("a message from %s stays in the inbox: %s", safeLine(m.From, 40), safeError(err)))
		}
	}
	return errors.Join(append(failures, x.fileOld(ctx, old))...)
}

// postpone leaves a message where it is, with a warning, because what it needs cannot be had now.
func (x *exchange) postpone(m Message, why error) {
	where := "the inbox"
	if filepath.Dir(m.path) == x.orphans() {
		where = ".broadcast-orphans"
	}
	x.Waiting++
	stays := fmt.Sprintf("⚠ A message from %s stays in %s", safeLine(m.From, 40), where)
	x.warnOf(stays, stays+": "+safeError(why))
}

// answer replies from the shared text, and offers the owner a draft from the projects that are not shared.
func (x *exchange) answer(ctx context.Context, request Message) error {
	response, err := x.respond(ctx, request)
	if err != nil {
		x.postpone(request, err)
		return nil
	}
	draft := x.draftAnswer(request, response.Slugs)
	if draft.Text != "" && x.Config.Dir != "" {
		if err := x.draftFile(draft.key).Save(draft); err != nil {
			return err
		}
	}
	return x.reply(ctx, request, response, draft, false)
}

// leaveToOwner keeps a question in the inbox, and tells the owner of it once.
func (x *exchange) leaveToOwner(ctx context.Context, request Message) error {
	e := x.eventFor(QuestionWaits, request)
	x.Events = append(x.Events, e)
	x.Waiting++
	if !x.Announcer.Active || x.wasTold(request.key()) {
		return nil
	}
	if err := x.tell(ctx, request.key(), e); err != nil {
		return err
	}
	return x.remember("done", request.key()+toldSuffix, "")
}

// isTooOld reports whether nobody is still waiting for the answer. A question that the owner was told of stays theirs.
func (x *exchange) isTooOld(m Message) bool {
	return m.Type == typeRequest && !m.written().IsZero() && x.now().Sub(m.written()) > longestWait && !x.wasTold(m.key())
}

// fileOld moves questions out of the inbox with no reply, and with one notice for them all.
func (x *exchange) fileOld(ctx context.Context, old []Message) error {
	if len(old) == 0 {
		return nil
	}
	if err := x.announce(ctx, x.today(), Event{Kind: OldFiled, Count: len(old)}); err != nil {
		return err
	}
	for _, m := range old {
		if err := x.file(m); err != nil {
			return err
		}
		x.Processed++
	}
	return nil
}

// tidy removes what has piled up. Only a poll that has handled a message looks.
func (x *exchange) tidy() error {
	if x.Processed == 0 {
		return nil
	}
	err := x.trimMarks()
	for _, d := range x.drafts() {
		if x.isExpired(d) {
			err = errors.Join(err, x.draftFile(d.key).Remove())
		}
	}
	return err
}
