package pulse

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/internal/cli"
	"keeptime/internal/pulse/shared"
)

// poll is one pass over the inbox. It collects what happened as data, and report.go turns that into text.
type poll struct {
	team team
	// These three are replaced when the pass takes the lock. answers is nil until there is a question.
	*sharing
	drafter *drafter
	answers *shared.Responder
	// seen has the key of each message that this pass has started to handle, and written that of each reply.
	seen, written map[string]bool
	// standings holds each entry of team_context as this pass will leave it, by latestPath.
	standings map[string]standing

	outcomes  []outcome
	processed int // messages that were handled, not counting duplicates
	waiting   int // files that stay in the inbox
	warnings  []string
}

// Poll answers the questions and records the answers in the inbox. With nothing to do, it takes no lock and writes nothing.
func (p *Pulse) Poll(ctx context.Context) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	in, err := p.readInbox()
	if err == nil {
		pass.sharing, err = p.loadSharing()
	}
	if err != nil {
		return cli.Result{}, err
	}
	_, pass.warnings = pass.refresh()
	replies, _ := listFolder(p.private("outbox"))
	if len(in.messages) > 0 || len(replies) > 0 || p.incompleteChanged(in) || pass.isChanged() || pass.owesUpgradeNotice() || pass.mayAdopt() || pass.mayBroadcast() {
		err = pass.withLock(ctx, func(current inbox) error {
			in = current
			recent, oldErr := pass.fileOldRequests(ctx, in.messages)
			return errors.Join(pass.tellOfUpgrade(ctx), oldErr, pass.draftBroadcasts(ctx), pass.process(ctx, recent, pass.prepare), pass.adoptOrphans(ctx))
		})
	}
	pass.waiting += len(in.warnings)
	pass.warnings = slices.Concat(pass.warnings, in.warnings, p.legacyWarning())
	return pass.result(errors.Join(err, p.rootErr))
}

func (p *Pulse) newPoll() *poll {
	return &poll{sharing: &sharing{Pulse: p}, team: p.discover(), seen: map[string]bool{}, written: map[string]bool{}, standings: map[string]standing{}}
}

// owesUpgradeNotice is true until the owner of a home from before approvals has shared something, or has been told on
// their channel.
func (p *poll) owesUpgradeNotice() bool {
	return p.IsUpgraded && !p.ToldOfUpgrade && len(p.Grants) == 0
}

func (p *poll) tellOfUpgrade(ctx context.Context) error {
	if !p.owesUpgradeNotice() {
		return nil
	}
	if err := p.tell(ctx, "approvals", outcome{kind: approvalsBegan}); err != nil {
		return err
	}
	p.ToldOfUpgrade = p.Announcer.Active
	return p.save()
}

// withLock takes the lock, brings the shared text up to date, calls work on the inbox, and then sends the replies in
// the outbox. It reads everything again, because another run may have changed it while we waited for the lock.
func (p *poll) withLock(ctx context.Context, work func(inbox) error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	in, err := p.reload(ctx)
	if err != nil {
		return err
	}
	err = work(in)
	if p.incompleteChanged(in) && !p.DryRun {
		p.state.Incomplete = in.incomplete
		err = errors.Join(err, p.store().Save(p.state))
	}
	sent, sendErr := p.send(ctx)
	for i, o := range p.outcomes {
		if o.kind == questionAnswered && !sent[o.replyKey] && !p.DryRun {
			p.outcomes[i].kind = replyHeld
		}
	}
	p.warnings = append(p.warnings, p.drafter.unreadable()...)
	if p.processed > 0 && !p.DryRun {
		err = errors.Join(err, p.trimMarks())
		_, expired := p.drafts()
		for _, d := range expired {
			err = errors.Join(err, p.dropDraft(d.key))
		}
	}
	return errors.Join(err, sendErr)
}

func (p *poll) reload(ctx context.Context) (in inbox, err error) {
	if p.state, err = p.store().Load(); err != nil {
		return in, err
	}
	if err := p.loadFolded(); err != nil {
		return in, err
	}
	current, err := p.loadSharing()
	if err != nil {
		return in, err
	}
	p.sharing, p.drafter = current, &drafter{sharing: current}
	var news []outcome
	news, p.warnings = p.refresh()
	for _, o := range news {
		if err := p.tell(ctx, keyOf(p.today(), o.project, o.reason, shared.Digest(o.offer)), o); err != nil {
			return in, err
		}
	}
	if err := p.save(); err != nil {
		return in, err
	}
	return p.readInbox()
}

func (p *poll) warnIfNoProjects() {
	for _, warning := range p.noProjectsWarning() {
		p.warnOnce(warning)
	}
}

func (p *Pulse) noProjectsWarning() []string {
	if isFolder(p.path("projects")) {
		return nil
	}
	return []string{fmt.Sprintf("⚠ %s is missing, so no message finds its project; restore it, or run `pulse-poll setup`.", p.path("projects"))}
}

func (p *poll) warnOnce(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}
