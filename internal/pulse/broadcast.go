package pulse

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/google/uuid"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/pulse/match"
)

// maxNewProjects is how many projects can be new at once. More are an import or a restore, and nobody is asked.
const maxNewProjects = 10

// broadcastState is the memory of pulse.broadcast_new. It exists only while that is on.
type broadcastState struct {
	// Owner stands for the machine and workspace that switched it on. Only they can switch it off, so that a poll
	// from elsewhere does not.
	Owner string `json:"owner"`
	// Known are the slugs of the projects that were there at the start, or have been asked about.
	Known []string `json:"known"`
}

func (p *Pulse) broadcastStore() safefile.Store[broadcastState] {
	return safefile.Store[broadcastState]{Path: p.private("broadcast.json")}
}

func (p *Pulse) broadcastOwner() string {
	host, _ := os.Hostname()
	return keyOf(host, string(p.Config.Dir))
}

// mayBroadcast reports whether broadcastNew has something to do, or an error to report.
func (p *poll) mayBroadcast() bool {
	state, err := p.broadcastStore().Load()
	if !p.Settings.BroadcastNew {
		return err == nil && state.Owner == p.broadcastOwner()
	}
	folder, listErr := p.listProjects()
	return err != nil || listErr != nil || state.Owner == "" || len(p.team.members) > 0 && len(state.newIn(folder)) > 0
}

// newIn returns the new projects that may be named. A private one stays new, in case it is shared later.
func (s broadcastState) newIn(folder *projectFolder) (found []*project) {
	known := map[string]bool{}
	for _, slug := range s.Known {
		known[lower(slug)] = true
	}
	for _, pr := range folder.projects {
		if !known[lower(pr.Slug)] && !folder.isConflictCopy(pr) && !folder.isPrivate(pr) {
			found = append(found, folder.open(pr))
		}
	}
	return found
}

// broadcastNew puts a question about each new project in the outbox, for every teammate.
func (p *poll) broadcastNew(ctx context.Context) error {
	if !p.mayBroadcast() {
		return nil
	}
	store := p.broadcastStore()
	state, err := store.Load()
	if err != nil || p.DryRun && !p.Settings.BroadcastNew {
		return err
	}
	if !p.Settings.BroadcastNew {
		return os.Remove(store.Path)
	}
	if !isFolder(p.path("projects")) {
		p.warnIfNoProjects()
		return nil
	}
	fresh := state.newIn(p.projects)
	switch {
	case state.Owner == "":
		state.Owner = p.broadcastOwner()
		fresh = p.projects.projects
	case len(fresh) > maxNewProjects:
		p.warnOnce(fmt.Sprintf("⚠ %d projects appeared at once, so nobody was asked about them; `pulse-poll ask --all` does that.", len(fresh)))
	default:
		for _, pr := range fresh {
			if err := p.broadcast(ctx, pr); err != nil {
				return err
			}
		}
	}
	if p.DryRun {
		return nil
	}
	for _, pr := range fresh {
		state.Known = append(state.Known, pr.Slug)
	}
	return store.Save(state)
}

// broadcast asks every teammate about a project. It is safe to repeat, on this machine or another: the id of a request
// follows from who asks whom about what, so a repeat is the same message.
func (p *poll) broadcast(ctx context.Context, pr *project) error {
	question := fmt.Sprintf("What do you know about %s?", text.Shorten(cmp.Or(pr.Name, pr.Slug), 200))
	o := outcome{kind: teamAsked, project: pr.Slug, question: question}
	if err := p.Announcer.Tell(ctx, delivery.Notice{ID: "pulse/broadcast/" + keyOf(pr.Slug), Text: p.describe(o)}); err != nil {
		return err
	}
	if !p.DryRun {
		if err := p.queueForTeam(pr, question); err != nil {
			return err
		}
	}
	p.outcomes = append(p.outcomes, o)
	return nil
}

func (p *poll) queueForTeam(pr *project, question string) error {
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
		if !p.isHandled(requestFor(mate).key()) {
			unasked = append(unasked, mate)
			handles = append(handles, mate.Handle)
		}
	}
	if pr.editErr == nil { // the mark is a courtesy, and the answer will report a file that cannot be edited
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
		if err := p.rememberQuestion(request); err != nil {
			return err
		}
		queued := reply{To: mate.Handle, DisplayName: mate.DisplayName, Project: pr.Slug, Broadcast: true, FileName: request.fileName(p.now()), Content: string(content)}
		if err := p.outbox(request.key(), held).Save(queued); err != nil {
			return err
		}
	}
	return nil
}
