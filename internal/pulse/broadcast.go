package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/project"
)

// maxNewProjects is how many projects can be new at once. More are an import or a restore, and get no drafts.
const maxNewProjects = 10

// broadcastState is the memory of pulse.broadcast_new.
type broadcastState struct {
	// Known are the slugs of the projects that were there at the start, or have had their draft.
	Known []string `json:"known"`
}

func (p *Pulse) broadcastStore() safefile.Store[broadcastState] {
	return safefile.Store[broadcastState]{Path: p.private("broadcast.json")}
}

// noteKnownProjects makes the projects that are there now the ones that are not new, unless that has been done.
func (p *Pulse) noteKnownProjects() error {
	if p.DryRun || safefile.Exists(p.broadcastStore().Path) || !isFolder(p.path("projects")) {
		return nil
	}
	folder, err := p.listProjects()
	if err != nil {
		return err
	}
	return p.broadcastStore().Save(broadcastState{Known: folder.Slugs()})
}

// newProjects returns those to ask about. One that is left out stays new, in case that ends.
func (p *poll) newProjects(state broadcastState) (found []*project.Project) {
	known := map[string]bool{}
	for _, slug := range state.Known {
		known[lower(slug)] = true
	}
	for _, slug := range p.projects.Slugs() {
		if known[lower(slug)] || len(p.team.members) == 0 {
			continue
		}
		if pr := p.projects.Get(slug); !p.projects.IsCopy(pr) && p.whyLeftOut(pr) == "" {
			found = append(found, pr)
		}
	}
	return found
}

// mayBroadcast reports whether draftBroadcasts has something to do, or an error to report.
func (p *poll) mayBroadcast() bool {
	state, err := p.broadcastStore().Load()
	return p.Settings.BroadcastNew && (err != nil || !safefile.Exists(p.broadcastStore().Path) || len(p.newProjects(state)) > 0)
}

// draftBroadcasts offers the owner a question to all teammates about each new project.
func (p *poll) draftBroadcasts(ctx context.Context) error {
	if !p.mayBroadcast() || !safefile.Exists(p.broadcastStore().Path) {
		return p.noteKnownProjects()
	}
	state, err := p.broadcastStore().Load()
	if err != nil {
		return err
	}
	fresh := p.newProjects(state)
	for _, pr := range fresh {
		state.Known = append(state.Known, pr.Slug)
	}
	if len(fresh) > maxNewProjects {
		p.warnOnce(fmt.Sprintf("⚠ %d projects appeared at once, so no question was drafted; `pulse-poll ask --all` asks about one.", len(fresh)))
		fresh = nil
	}
	for _, pr := range fresh {
		d := p.questionAbout(pr)
		if err := p.tell(ctx, d.key, outcome{kind: draftOffered, draft: d}); err != nil {
			return err
		}
		if p.DryRun {
			continue
		}
		if err := p.draftFile(d.key).Save(d); err != nil {
			return err
		}
	}
	if p.DryRun {
		return nil
	}
	return p.broadcastStore().Save(state)
}

func (p *Pulse) questionAbout(pr *project.Project) draft {
	key, question := keyOf("broadcast", lower(pr.Slug)), fmt.Sprintf("What do you know about %s?", text.Shorten(cmp.Or(pr.Name, pr.Slug), 200))
	return draft{ID: key[:keyPrefix], Slugs: []string{pr.Slug}, Text: question, Made: p.now().UTC(), key: key}
}

// approveQuestion asks every teammate about a new project.
func (p *poll) approveQuestion(shown draft, code string) error {
	pr := p.projects.Get(shown.Slugs[0])
	if pr == nil {
		return fmt.Errorf("nothing was sent, because there is no project %s any more", shown.Slugs[0])
	} else if why := p.whyLeftOut(pr); why != "" {
		return fmt.Errorf("nothing was sent, because %s", why)
	}
	current := p.questionAbout(pr)
	if err := p.requireShown(current, cmp.Or(code, shown.code())); err != nil {
		return err
	}
	if !p.DryRun {
		if err := errors.Join(p.queueForTeam(pr, current.Text), p.dropDraft(shown.key)); err != nil {
			return err
		}
	}
	p.outcomes = append(p.outcomes, outcome{kind: teamAsked, project: pr.Slug, question: current.Text})
	return nil
}

// queueForTeam is safe to repeat, on this machine or another: the id of a request follows from who asks whom about
// what, so a repeat is the same message.
func (p *poll) queueForTeam(pr *project.Project, question string) error {
	var unasked []teammate
	requestFor := func(mate teammate) message {
		who := match.Fold(mate.Handle)
		if len(p.team.withHandle(mate.Handle)) > 1 {
			who = match.Fold(mate.DisplayName)
		}
		return p.newRequest(uuid.NewSHA1(uuid.NameSpaceOID, []byte(keyOf(p.handle, p.state.Name, who, lower(pr.Slug)))), question, pr.Slug)
	}
	var handles []string
	for _, mate := range p.team.members {
		if !p.isHandled(requestFor(mate)) {
			unasked = append(unasked, mate)
			handles = append(handles, mate.Handle)
		}
	}
	if pr.EditErr == nil { // the mark is a courtesy, and the answer will report a file that cannot be edited
		if err := p.markPending(pr, handles); err != nil {
			return err
		}
	}
	for _, mate := range unasked {
		request := requestFor(mate)
		content, err := request.encode()
		if err != nil {
			return err
		}
		if err := p.rememberQuestion(request, ""); err != nil {
			return err
		}
		queued := reply{To: mate.Handle, DisplayName: mate.DisplayName, Project: pr.Slug, Broadcast: true, ByOwner: true, FileName: request.fileName(p.now()), Content: string(content)}
		if err := p.outbox(request.key(), held).Save(queued); err != nil {
			return err
		}
	}
	return nil
}
