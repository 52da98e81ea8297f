package pulse

import (
	"context"
	"errors"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/shared"
)

// This file has all that is done for a home that a release without approvals set up. The home is upgraded once, and
// so is each workspace that uses it.

func (s *session) homeNeedsUpgrade() bool { return !s.state.NeedsApproval && !s.state.Upgraded }

func (s *session) recordNeedsUpgrade() bool {
	return !s.state.NeedsApproval && !s.IsUpgraded && s.Config.Dir != ""
}

// upgrade is safe to repeat. The caller holds the lock.
func (s *session) upgrade() error {
	if s.recordNeedsUpgrade() {
		s.leaveOutPrivateProjects()
		s.IsUpgraded = true
		if err := s.save(); err != nil {
			return err
		}
	}
	if !s.homeNeedsUpgrade() {
		return nil
	}
	if err := errors.Join(s.upgradeMarks(), s.upgradeOutbox()); err != nil {
		return err
	}
	s.state.Upgraded = true
	return s.stateFile().Save(s.state)
}

// leaveOutPrivateProjects keeps out of drafts whatever those releases, which knew more markers, may have kept private.
func (s *session) leaveOutPrivateProjects() {
	wasOptIn := safefile.Exists(s.private("strict", "share-opt-in"))
	for _, pr := range s.projects.All() {
		if s.projects.Marker(pr) == "" && (pr.MayHaveEarlierMarker() || wasOptIn && !pr.OptsIn()) {
			s.LeftOut = append(s.LeftOut, pr.Slug)
		}
	}
}

// upgradeMarks marks under its key each message that those releases marked under its idKey. The old marks stay,
// because they hold the replies that wait and the log.
func (s *session) upgradeMarks() error {
	if err := s.loadFolded(); err != nil {
		return err
	}
	var keys []string
	for _, m := range slices.Concat(readMessages(s.completed()), readMessages(s.pending())) {
		if s.hasMark(m.idKey()) && s.oldMarkFits(m) {
			keys = append(keys, m.key())
			s.folded[m.key()] = true
		} else if s.wasTold(m.idKey()) {
			if err := s.remember("done", m.key()+toldSuffix, ""); err != nil {
				return err
			}
		}
	}
	return s.fold(keys)
}

// oldMarkFits reports whether the mark under a message's idKey is its own, and not that of another question or answer
// with the same id.
func (s *session) oldMarkFits(m Message) bool {
	for _, path := range s.markPaths(m.idKey()) {
		if out, _ := fileAt[outgoing](s.Pulse, path).Load(); out.Question != "" {
			return out.Question == text.Shorten(m.Task, longestQuestion)
		}
	}
	digest := s.recall("done", m.idKey())
	return m.Type != typeResponse || digest == "" || digest == m.answerDigest()
}

// upgradeOutbox sorts out the held messages, of which those releases did not record who wrote them. An answer from no
// project is the owner's own. A question about a new project was never approved, so the project gets a draft instead.
func (s *session) upgradeOutbox() error {
	keys, err := s.outboxKeys(held)
	for _, key := range keys {
		file := s.outbox(key, held)
		out, m, readErr := readOutgoing(file)
		switch {
		case readErr != nil || out.ByOwner: // every poll reports one that cannot be read
		case m.Type == typeRequest:
			err = errors.Join(err, s.treatAsNew(out.Project), file.Remove())
		case m.Status == shared.Answered && len(m.Sources) == 0 && s.Settings.Answers != AnswerCommand:
			out.ByOwner = true
			err = errors.Join(err, file.Save(out))
		}
	}
	return err
}

func (s *session) treatAsNew(slug string) error {
	seen, err := s.seenFile().Load()
	if err != nil || !slices.Contains(seen.Slugs, slug) {
		return err
	}
	seen.Slugs = slices.DeleteFunc(seen.Slugs, func(known string) bool { return known == slug })
	return s.seenFile().Save(seen)
}

// tellOfUpgrade says that nothing is shared yet, until the owner has shared something or has been told on their channel.
func (x *exchange) tellOfUpgrade(ctx context.Context) error {
	if !x.IsUpgraded || x.ToldOfUpgrade || len(x.Grants) > 0 {
		return nil
	}
	if err := x.announce(ctx, "", Event{Kind: NothingApproved}); err != nil {
		return err
	}
	x.ToldOfUpgrade = x.Announcer.Active
	return x.save()
}
