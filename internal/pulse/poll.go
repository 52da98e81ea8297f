package pulse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/cli"
)

// poll is one pass over the inbox. It collects what happened as data, and report.go turns that into text.
type poll struct {
	*Pulse
	team     team
	projects *projectFolder
	// seen holds the digest of each message that this pass has started to handle, by message key.
	seen map[string][]byte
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
	if err := p.remember(p.configured.restrictions()); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	in, err := p.readInbox()
	if err != nil {
		return cli.Result{}, err
	}
	replies, _ := listFolder(p.private("outbox"))
	if len(in.messages) > 0 || len(replies) > 0 || p.incompleteChanged(in) || pass.mayAdopt() || pass.mayBroadcast() {
		err = pass.withLock(ctx, func(current inbox) error {
			in = current
			// The broadcast is first, so that its "pending" marks do not cover an answer.
			return errors.Join(pass.broadcastNew(ctx), pass.process(ctx, in.messages, pass.prepare), pass.adoptOrphans(ctx))
		})
	}
	pass.waiting += len(in.warnings)
	pass.warnings = slices.Concat(pass.warnings, in.warnings, p.legacyWarning())
	return pass.result(errors.Join(err, p.rootErr))
}

func (p *Pulse) newPoll() *poll {
	return &poll{Pulse: p, team: p.discover(), seen: map[string][]byte{}, standings: map[string]standing{}}
}

// withLock takes the lock, calls work on the inbox, and then sends the replies in the outbox.
// It reads the state and the inbox again, because another run may have changed them while we waited for the lock.
func (p *poll) withLock(ctx context.Context, work func(inbox) error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	p.state, err = p.store().Load()
	if err != nil {
		return err
	}
	if err := p.loadFolded(); err != nil {
		return err
	}
	in, err := p.readInbox()
	if err != nil {
		return err
	}
	p.projects, err = p.listProjects()
	if err != nil {
		return err
	}

	err = work(in)
	if p.incompleteChanged(in) && !p.DryRun {
		p.state.Incomplete = in.incomplete
		err = errors.Join(err, p.store().Save(p.state))
	}
	sent, sendErr := p.send()
	for i, o := range p.outcomes {
		if _, wasSent := sent[o.message.key()]; o.kind == questionAnswered && !wasSent && !p.DryRun {
			p.outcomes[i].kind = replyHeld
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		if !p.hasSeen(key) && !sent[key].Broadcast { // those already have their outcome
			p.outcomes = append(p.outcomes, outcome{kind: heldReplySent, recipient: sent[key].To})
		}
	}
	p.warnings = append(p.warnings, p.projects.unreadable()...)
	if p.processed > 0 && !p.DryRun {
		err = errors.Join(err, p.trimMarks())
	}
	return errors.Join(err, sendErr)
}

func (p *poll) hasSeen(key string) bool { return p.seen[key] != nil }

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
