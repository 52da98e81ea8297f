package pulse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
)

// batchTime bounds the work that has been prepared and not yet committed. Within a batch, notices cost one write.
const batchTime = time.Second

// step is what is to be done about one letter: first the owner is told, then it is committed, then the letter moves.
type step struct {
	letter
	line   string       // for the report and the owner; "" for a second copy
	commit func() error // may run again after a crash
	stays  bool         // the letter does not move
}

// poll is one pass over the inbox.
type poll struct {
	*Pulse  `json:"-"`
	team    team
	shelf   *shelf
	seen    map[string]bool
	digests map[string][]byte // of the messages seen

	Processed int      `json:"processed"`
	Waiting   int      `json:"waiting"`
	Reachable int      `json:"teammates"`
	Lines     []string `json:"lines"`
	warnings  []string
}

// Poll answers and ingests what is in the inbox. With nothing to do, it takes no lock and writes nothing.
func (p *Pulse) Poll(ctx context.Context) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	pass := p.newPoll()
	in, err := p.readInbox()
	if err != nil {
		return cli.Result{}, err
	}
	if replies, _ := listFolder(p.private("outbox")); len(in.letters)+len(replies) > 0 || !p.remembers(in) {
		err = pass.locked(ctx, func(current inbox) error {
			in = current
			return pass.process(ctx, in.letters, pass.prepare)
		})
	}
	pass.Waiting += len(in.warnings)
	pass.warnings = slices.Concat(pass.warnings, in.warnings, p.legacyWarning())
	return pass.result(errors.Join(err, p.rootErr))
}

func (p *Pulse) newPoll() *poll {
	pass := &poll{Pulse: p, team: p.discover(), seen: map[string]bool{}, digests: map[string][]byte{}}
	pass.Reachable = len(pass.team.members)
	return pass
}

// locked does work on the inbox as it is under the lock, and then sends whatever replies there are.
func (p *poll) locked(ctx context.Context, work func(inbox) error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	var in inbox
	if p.state, err = p.store().Load(); err == nil {
		in, err = p.readInbox()
	}
	if err == nil {
		p.shelf, err = p.Pulse.shelf()
	}
	if err != nil {
		return err
	}
	if err = work(in); !p.remembers(in) && !p.DryRun {
		p.state.Incomplete = in.incomplete
		err = errors.Join(err, p.store().Save(p.state))
	}
	sent, sendErr := p.send()
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		if !p.seen[key] {
			p.Lines = append(p.Lines, "✓ Sent a held reply to "+capitalised(sent[key].To))
		}
	}
	p.warnings = append(p.warnings, p.shelf.unreadable()...)
	return errors.Join(err, sendErr)
}

func (p *poll) process(ctx context.Context, letters []letter, prepare func(context.Context, letter) (step, error)) error {
	var batch []step
	var failures []error
	began := time.Now()
	for i, l := range letters {
		if s, err := p.step(ctx, l, prepare); err != nil {
			p.Waiting++
			p.warnings = append(p.warnings, fmt.Sprintf("⚠ A message from %s stays in the inbox: %s", shown(l.From, 40), shown(strings.Join(errs.Messages(err), "; "), 500)))
		} else {
			batch = append(batch, s)
		}
		if i == len(letters)-1 || time.Since(began) > batchTime || ctx.Err() != nil {
			failures, batch, began = append(failures, p.commit(context.WithoutCancel(ctx), batch)), nil, time.Now()
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (p *poll) step(ctx context.Context, l letter, prepare func(context.Context, letter) (step, error)) (step, error) {
	key := l.key()
	if !p.seen[key] && !p.isHandled(key) {
		p.seen[key], p.digests[key] = true, l.digest()
		return prepare(ctx, l)
	}
	// A second answer that says something else is not ingested again, but must not go unread.
	first, line := p.digests[key], ""
	if first == nil {
		first, _ = safefile.Read(p.private("done", key), 100)
	}
	if l.Type == typeResponse && len(first) > 0 && !bytes.Equal(first, l.digest()) {
		line = fmt.Sprintf("From %s, answering again%s:\n%s", shown(l.From, 40), projectNote(l.ProjectID), quoted(cmp.Or(l.Result, string(l.Status))))
	}
	// A second copy, or the first after a crash. It moves only once its message has really been dealt with.
	return step{letter: l, line: line, commit: func() error {
		r, err := p.outbox(key, held).Load()
		switch {
		case !p.isHandled(key):
			return errNotYet
		case err != nil || r.Content == "":
			return err
		}
		return keepCopy(p.completed(), r.FileName, []byte(r.Content))
	}}, nil
}

var errNotYet = errors.New("its first copy still waits")

func (p *poll) commit(ctx context.Context, batch []step) error {
	var notices []delivery.Notice
	for _, s := range batch {
		if s.line != "" && (!s.stays || !safefile.Exists(p.private("done", s.key()+told))) {
			notices = append(notices, delivery.Notice{ID: fmt.Sprintf("pulse/%s/%.8s/%t", s.key(), s.digest(), s.stays), Text: s.line})
		}
	}
	if err := p.Announcer.Tell(ctx, notices...); err != nil {
		return err
	}
	var errs []error
	for _, s := range batch {
		var err error
		if !p.DryRun {
			if err = s.commit(); err == nil && !s.stays {
				err = moveInto(p.completed(), s.path)
			}
		}
		switch {
		case errors.Is(err, errNotYet):
			continue
		case err != nil:
			errs = append(errs, fmt.Errorf("a message from %s stays in the inbox: %s", shown(s.From, 40), shown(err.Error(), 500)))
			continue
		case s.stays:
			p.Waiting++
		case s.line != "":
			p.Processed++
		default:
			s.line = fmt.Sprintf("✓ Filed a second copy of a message from %s", p.team.nameOf(s.message))
		}
		p.Lines = append(p.Lines, s.line)
	}
	return errors.Join(errs...)
}

func (p *poll) prepare(ctx context.Context, l letter) (step, error) {
	switch {
	case l.Type == typeResponse:
		return p.prepareIngest(l)
	case p.Settings.Answers == AnswerManual:
		return p.prepareWait(l), nil
	}
	pr := p.shelf.about(l.message)
	if pr == nil {
		p.warnIfNoProjects()
	}
	a, err := p.answer(ctx, l.message, pr)
	if err != nil {
		return step{}, err
	}
	if pr != nil {
		return p.prepareReply(l, a, pr.Slug)
	}
	return p.prepareReply(l, a, l.ProjectID)
}

func (p *poll) warnIfNoProjects() {
	if folder := p.path("projects"); !isFolder(folder) {
		p.warnOnce(fmt.Sprintf("⚠ %s is missing, so no message finds its project; restore it, or run `pulse-poll setup`.", folder))
	}
}

func (p *poll) warnOnce(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

func (p *poll) prepareReply(l letter, a answer, slug string) (step, error) {
	r, err := p.compose(l.message, a)
	if a.Status == answered {
		r.Project = slug
	}
	verb, outcome := "Answered", text.Count(len(a.Sources), "source")+" cited"
	if a.Status != answered {
		outcome = string(a.Status)
	}
	if len(p.team.sender(l.From, l.displayName)) != 1 {
		verb = "Holding a reply for"
	}
	return step{letter: l, line: fmt.Sprintf("✓ %s %s%s — %s", verb, p.team.nameOf(l.message), projectNote(slug), outcome), commit: func() error {
		if err := p.outbox(l.key(), held).Save(r); err != nil {
			return err
		}
		return keepCopy(p.completed(), r.FileName, []byte(r.Content))
	}}, err
}

// told ends the name of the mark that the owner knows of a waiting question.
const told = ".told"

func (p *poll) prepareWait(l letter) step {
	line := fmt.Sprintf("⏳ %s asks%s; answer with `pulse-poll reply %s --status answered --result TEXT`:\n%s",
		p.team.nameOf(l.message), projectNote(l.ProjectID), shellescape.Quote(shown(l.RequestID, 200)), quoted(text.Shorten(l.Task, 2000)))
	return step{letter: l, line: line, stays: true, commit: func() error {
		if !p.Announcer.Active || safefile.Exists(p.private("done", l.key()+told)) {
			return nil
		}
		return p.markDone(l.key()+told, nil)
	}}
}

func (p *poll) prepareIngest(l letter) (step, error) {
	s, from := step{letter: l}, p.team.nameOf(l.message)
	record := func() error { return nil }
	switch pr := p.shelf.byID(l.ProjectID); {
	case l.ProjectID == "":
		s.line = fmt.Sprintf("From %s:\n%s", shown(l.From, 40), quoted(cmp.Or(l.Result, string(l.Status))))
	case pr == nil:
		p.warnIfNoProjects()
		s.line = fmt.Sprintf("✓ Kept %s's answer in .broadcast-orphans: there is no project %s", from, shown(l.ProjectID, 100))
		record = func() error {
			original, err := safefile.Read(l.path, messageLimit)
			if err != nil {
				return err
			}
			return keepCopy(p.path(".broadcast-orphans"), unreserved(fileSafe(l.RequestID, 100))+".yaml", original)
		}
	case cmp.Or(pr.err, pr.editErr) != nil:
		return s, cmp.Or(pr.err, pr.editErr)
	default:
		found := p.distil(pr, l.message)
		s.line = fmt.Sprintf("✓ Enriched team_context on %s (from %s: %s — %s)", shown(pr.Slug, 100), from, found.relevance, shown(found.headline, 120))
		record = func() error { return p.enrich(pr, l.message, found) }
	}
	s.commit = func() error {
		if err := record(); err != nil {
			return err
		}
		return p.markDone(l.key(), l.digest())
	}
	return s, nil
}

func (p *poll) result(err error) (cli.Result, error) {
	activity := len(p.Lines)+p.Waiting > 0
	summary := "Inbox quiet. " + p.team.reachable()
	if activity {
		summary = fmt.Sprintf("📥 Inbox: %d processed", p.Processed)
	}
	if p.Waiting > 0 {
		summary += fmt.Sprintf(", %d waiting", p.Waiting)
	}
	if p.DryRun && activity {
		summary += " (dry run: nothing was written)"
	}
	p.Lines = cli.List(p.Lines)
	result := cli.Result{Summary: summary, Warnings: slices.Concat(p.warnings, p.team.warnings(false)), BareWarnings: true, Data: p}
	if err != nil && !activity {
		result.Summary = ""
		return result, err
	}
	lines, answers := []string{summary}, []string(nil)
	for _, line := range p.Lines {
		if strings.HasPrefix(line, "From ") {
			answers = append(answers, "", line)
		} else {
			lines = append(lines, "  "+line)
		}
	}
	result.Text = strings.Join(slices.Concat(lines, answers, p.warnings, p.team.warnings(activity), cli.ErrorLines(err)), "\n")
	return result, err
}
