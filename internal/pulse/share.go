package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
	"keeptime/internal/workspace"
)

// ShareOptions say what to share, and how the owner agrees. With none of Always, Accept, Lines and Review, the drafts
// are only returned.
type ShareOptions struct {
	Slug   string // "" is every project
	Always bool   // open the projects
	Accept string // the digest of the drafts that were shown
	Lines  string // the owner's own text
	// Review shows a draft to the person at the terminal, and returns it as they want it shared. It is nil if there is none.
	Review func(draft shared.Text) (approved shared.Text, agreed bool, err error)
}

// Shared is what Share has stored, or else the drafts that wait for the owner's yes.
type Shared struct {
	Options ShareOptions
	Texts   []shared.Text
	Drafts  []shared.Text
	Notes   []string // on the projects that were passed over
}

// refuseIfScheduled keeps a job from giving the owner's yes.
func refuseIfScheduled() error {
	if workspace.InJob() {
		return errors.New("a scheduled run may not agree to what leaves for a teammate; only the owner can")
	}
	return nil
}

// Share drafts what teammates would get of one project or of all, and stores what the owner agrees to. It takes the
// lock only to store, since a person may take long to read.
func (p *Pulse) Share(ctx context.Context, options ShareOptions) (Shared, error) {
	if err := refuseIfScheduled(); err != nil {
		return Shared{}, err
	}
	s, err := p.read(ctx)
	if err != nil {
		return Shared{}, err
	}
	result := Shared{Options: options}
	var drafts []shared.Text
	if options.Slug == "" {
		drafts, result.Notes = s.draftAll(options)
	} else if drafts, err = s.draftOne(options); err != nil {
		return Shared{}, err
	}
	switch {
	case options.Always, len(drafts) == 0, options.Accept == shared.Digest(drafts...):
		result.Texts = drafts
	case options.Lines != "":
		own, err := drafts[0].Replaced(options.Lines)
		if err != nil {
			return Shared{}, err
		}
		result.Texts = []shared.Text{own}
	case options.Accept != "":
		result.Drafts, err = drafts, errors.New("nothing was shared, because the draft has changed since it was shown")
	case options.Review == nil:
		result.Drafts = drafts
	default:
		result.Texts, err = reviewEach(ctx, drafts, options)
	}
	if len(result.Texts) == 0 {
		return result, err
	}
	if err := p.update(context.WithoutCancel(ctx), func(locked *session) error { return locked.grant(result.Texts, s.projects, options.Always) }); err != nil {
		return Shared{}, err
	}
	return result, err
}

// reviewEach returns the texts that the person has agreed to, also if they stop halfway.
func reviewEach(ctx context.Context, drafts []shared.Text, options ShareOptions) (texts []shared.Text, err error) {
	for _, draft := range drafts {
		approved, agreed, err := options.Review(draft)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return texts, err
		}
		if agreed {
			texts = append(texts, approved)
		}
	}
	return texts, nil
}

// draftOf is all the text of a project that is to be open, and otherwise what fits into one answer.
func (s *session) draftOf(pr *project.Project, options ShareOptions) shared.Text {
	if options.Always {
		return pr.Text()
	}
	return pr.Text().Brief()
}

// draftOne drafts the project that the owner has named, even if `share --all` would leave it out.
func (s *session) draftOne(options ShareOptions) ([]shared.Text, error) {
	switch pr := s.projects.ByID(options.Slug); {
	case pr == nil:
		return nil, fmt.Errorf("%w; %s", s.noSuchProject(options.Slug), text.Suggest(options.Slug, s.projects.Slugs()))
	case s.projects.Marker(pr) != "":
		return nil, fmt.Errorf("%s is private, since %s; remove that to share it", pr.Slug, s.projects.Marker(pr))
	case pr.Err != nil:
		return nil, pr.Err
	case s.projects.IsCopy(pr) || len(s.projects.Copies(pr)) > 0:
		return nil, fmt.Errorf("%s has a conflict copy, or is one; keep one of the files in %s", pr.Slug, s.path("projects"))
	case len(pr.Text().Brief().Lines) == 0 && options.Lines == "" && !options.Always:
		return nil, fmt.Errorf("%s has nothing to draft from; give your own words with --text", pr.Slug)
	default:
		return []shared.Text{s.draftOf(pr, options)}, nil
	}
}

// draftAll drafts every project that is not shared as it is now.
func (s *session) draftAll(options ShareOptions) (drafts []shared.Text, notes []string) {
	for _, pr := range s.projects.All() {
		grant, isShared := s.Grants[pr.Slug]
		slug := safeLine(pr.Slug, 100)
		switch why := s.whyLeftOut(pr); {
		case why != "":
			notes = append(notes, slug+" is left out: "+safeLine(why, 300)+".")
		case len(s.projects.Copies(pr)) > 0:
			notes = append(notes, slug+" is left out: it has a conflict copy.")
		case len(pr.Text().Brief().Lines) == 0:
			notes = append(notes, slug+" is left out: it has nothing to draft from.")
		case isShared && (grant.IsOpen || options.Always || s.Sources[pr.Slug].Digest == shared.Digest(pr.Text())):
			notes = append(notes, slug+" is shared already.")
		default:
			drafts = append(drafts, s.draftOf(pr, options))
		}
	}
	return drafts, notes
}

// grant stores the owner's yes to texts, together with what their files said when the texts were drafted.
func (s *session) grant(texts []shared.Text, drafted *project.Folder, isOpen bool) error {
	for _, t := range texts {
		pr := drafted.Get(t.Slug)
		grant, known := shared.Grant{Text: t, Day: s.today(), IsOpen: isOpen}, source{Digest: shared.Digest(pr.Text())}
		if isOpen {
			s.follow(pr, &grant, &known)
		}
		s.Grants[t.Slug], s.Sources[t.Slug] = grant, known
		s.LeftOut = slices.DeleteFunc(s.LeftOut, func(slug string) bool { return slug == t.Slug })
	}
	return s.save()
}

// Unshare takes back the owner's yes for one project or, with no slug, for all. It returns their slugs.
func (p *Pulse) Unshare(ctx context.Context, slug string) (taken []string, err error) {
	err = p.update(ctx, func(s *session) error {
		for _, granted := range slices.Sorted(maps.Keys(s.Grants)) {
			if slug == "" || lower(granted) == lower(slug) {
				taken = append(taken, granted)
				s.withdraw(granted)
			}
		}
		if slug != "" && len(taken) == 0 && s.projects.ByID(slug) == nil {
			return fmt.Errorf("there is no project %q, and none of that name is shared", slug)
		}
		return s.save()
	})
	return taken, err
}
