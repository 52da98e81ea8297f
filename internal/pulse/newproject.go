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

// seenProjects are those that were there at the start, or have had their draft.
type seenProjects struct {
	Slugs []string `json:"known"`
}

func (p *Pulse) seenFile() jsonFile[seenProjects] {
	return fileAt[seenProjects](p, p.private("broadcast.json"))
}

// noteFirstProjects records, once, the projects that are there and so are not new.
func (p *Pulse) noteFirstProjects() error {
	if safefile.Exists(p.seenFile().path) || !isFolder(p.path("projects")) {
		return nil
	}
	folder, err := p.listProjects()
	if err != nil {
		return err
	}
	return p.seenFile().Save(seenProjects{folder.Slugs()})
}

// draftTeamQuestions offers the owner a question to all teammates about each new project.
func (x *exchange) draftTeamQuestions(ctx context.Context) error {
	if !x.Settings.BroadcastNew {
		return nil
	}
	if !safefile.Exists(x.seenFile().path) {
		return x.noteFirstProjects()
	}
	seen, err := x.seenFile().Load()
	if err != nil || len(x.Team.Members) == 0 {
		return err
	}
	fresh := x.newProjects(seen)
	for _, pr := range fresh {
		seen.Slugs = append(seen.Slugs, pr.Slug)
		if len(fresh) > maxNewProjects {
			x.warn(fmt.Sprintf("⚠ %d projects appeared at once, so no question was drafted; `pulse-poll ask --all` asks about one.", len(fresh)))
			continue
		}
		d := x.teamQuestion(pr)
		if err := errors.Join(x.announce(ctx, d.key, Event{Kind: DraftOffered, Draft: d}), x.draftFile(d.key).Save(d)); err != nil {
			return err
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	return x.seenFile().Save(seen)
}

// newProjects leaves out a project that gets no drafts. It stays new, so it has its turn when its marker goes.
func (s *session) newProjects(seen seenProjects) (found []*project.Project) {
	known := map[string]bool{}
	for _, slug := range seen.Slugs {
		known[lower(slug)] = true
	}
	for _, slug := range s.projects.Slugs() {
		if known[lower(slug)] {
			continue
		}
		if pr := s.projects.Get(slug); !s.projects.IsCopy(pr) && s.whyLeftOut(pr) == "" {
			found = append(found, pr)
		}
	}
	return found
}

func (p *Pulse) teamQuestion(pr *project.Project) Draft {
	key, question := keyOf("broadcast", lower(pr.Slug)), fmt.Sprintf("What do you know about %s?", text.Shorten(cmp.Or(pr.Name, pr.Slug), 200))
	return Draft{ID: key[:keyPrefix], Slugs: []string{pr.Slug}, Text: question, Made: p.now().UTC(), key: key}
}

// approveTeamQuestion asks every teammate about a new project. The id of each request follows from who asks whom about
// what, so a repeat, after a crash or from another machine, is the same message.
func (x *exchange) approveTeamQuestion(shown Draft, code string) error {
	pr := x.projects.Get(shown.Slugs[0])
	if pr == nil {
		return fmt.Errorf("nothing was sent, because there is no project %s any more", shown.Slugs[0])
	}
	if why := x.whyLeftOut(pr); why != "" {
		return fmt.Errorf("nothing was sent, because %s", why)
	}
	d := x.teamQuestion(pr)
	if err := x.requireShown(d, cmp.Or(code, shown.Code())); err != nil {
		return err
	}
	asked, err := x.sendQuestion(x.Team.Members, Question{Text: d.Text, Project: pr.Slug}, func(mate Teammate) uuid.UUID {
		who := mate.Handle
		if len(x.Team.withHandle(mate.Handle)) > 1 {
			who = mate.DisplayName
		}
		return uuid.NewSHA1(uuid.NameSpaceOID, []byte(keyOf(x.handle, x.state.Name, match.Fold(who), lower(pr.Slug))))
	})
	x.Events = append(x.Events, Event{Kind: TeamAsked, Project: pr.Slug, Question: d.Text, Count: len(asked)})
	if err == nil && pr.EditErr == nil { // the first answer reports a file that cannot be edited
		err = x.editor().MarkPending(pr, handlesOf(asked))
	}
	if err != nil {
		return err
	}
	return x.draftFile(d.key).Remove()
}
