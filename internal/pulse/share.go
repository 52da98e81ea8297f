package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
	"keeptime/internal/workspace"
)

// ShareOptions are those of `pulse-poll share`. With none of Always, Accept, Lines and Review, the drafts are only shown.
type ShareOptions struct {
	Slug   string // "" is every project
	Always bool
	Accept string // the digest of the drafts that were shown
	Lines  string // the owner's own text
	// Review shows a draft to the person at the terminal, and returns it as they want it shared. It is nil if there is none.
	Review func(draft shared.Text) (approved shared.Text, agreed bool, err error)
}

type shareData struct {
	Shared  []string    `json:"shared"`
	Drafts  []shownText `json:"drafts"`
	Command string      `json:"accept_command,omitempty"`
}

type shownText struct {
	Slug  string   `json:"slug"`
	Lines []string `json:"lines"`
	Names []string `json:"names"`
}

// refuseIfScheduled keeps a job from giving the owner's yes.
func refuseIfScheduled() error {
	if workspace.InJob() {
		return errors.New("a scheduled run may not agree to what leaves for a teammate; only the owner can")
	}
	return nil
}

// Share shows what teammates would get of one project or of all, and stores what the owner agrees to.
func (p *Pulse) Share(ctx context.Context, options ShareOptions) (cli.Result, error) {
	if err := errors.Join(p.requireSetup(), refuseIfScheduled()); err != nil {
		return cli.Result{}, err
	}
	s, err := p.loadSharing()
	if err != nil {
		return cli.Result{}, err
	}
	projects, lines, err := s.chooseProjects(options)
	if err != nil {
		return cli.Result{}, err
	}
	drafts := make([]shared.Text, len(projects))
	for i, pr := range projects {
		drafts[i] = s.projects.Text(pr).Brief()
	}
	isCurrent := options.Accept == shared.Digest(drafts...)
	if !options.Always && options.Lines == "" && !isCurrent && (options.Review == nil || options.Accept != "") && len(drafts) > 0 {
		return s.showDrafts(options, drafts, lines)
	}

	data := shareData{Shared: []string{}, Drafts: []shownText{}}
	var chosen []choice // also those before a person stopped
	for i, pr := range projects {
		approved, agreed := drafts[i], true
		switch {
		case options.Lines != "":
			approved, err = shared.Text{Slug: pr.Slug, Name: pr.Name}.WithLines(options.Lines)
		case !options.Always && !isCurrent:
			approved, agreed, err = options.Review(approved)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		if agreed {
			chosen, data.Shared = append(chosen, choice{pr, approved}), append(data.Shared, pr.Slug)
			lines = append(lines, s.describeGrant(pr, approved, options))
		}
	}
	if err := p.grant(context.WithoutCancel(ctx), chosen, options.Always); err != nil {
		return cli.Result{}, err
	}
	if options.Always && len(data.Shared) > 0 {
		lines = append(lines, "Answers are made from the file as it is at the time, and you do not see them first. That covers "+project.Covered+
			". Teammates may also ask by its tags and watch_queries. An entry with `share: false` is left out, and so is every other key.")
	}
	summary := fmt.Sprintf("Shared %s. `%s` takes one back.", text.Count(len(data.Shared), "project"), p.command("unshare", "SLUG"))
	if p.DryRun {
		summary = fmt.Sprintf("Would share %s.", text.Count(len(data.Shared), "project"))
	}
	return cli.Result{Summary: summary, Details: lines, Data: data}, err
}

// chooseProjects returns the named project, or all that are not shared as they are now. The notes name those left out.
func (s *sharing) chooseProjects(options ShareOptions) (projects []*project.Project, notes []string, err error) {
	if options.Slug != "" {
		pr := s.projects.ByID(options.Slug)
		switch {
		case pr == nil:
			return nil, nil, fmt.Errorf("there is no project %q in %s; %s", options.Slug, s.path("projects"), text.Suggest(options.Slug, s.projects.Slugs()))
		case s.projects.Marker(pr) != "":
			return nil, nil, fmt.Errorf("%s is private, since %s; remove that to share it", pr.Slug, s.projects.Marker(pr))
		case pr.Err != nil:
			return nil, nil, pr.Err
		case s.projects.IsCopy(pr) || len(s.projects.Copies(pr)) > 0:
			return nil, nil, fmt.Errorf("%s has a conflict copy, or is one; keep one of the files in %s", pr.Slug, s.path("projects"))
		case len(pr.Text().Brief().Lines) == 0 && options.Lines == "" && !options.Always:
			return nil, nil, fmt.Errorf("%s has nothing to draft from; give your own words with --text", pr.Slug)
		}
		return []*project.Project{pr}, nil, nil
	}
	for _, pr := range s.projects.All() {
		grant, isShared := s.Grants[pr.Slug]
		why := s.whyLeftOut(pr)
		switch {
		case why != "":
		case len(s.projects.Copies(pr)) > 0:
			why = "it has a conflict copy"
		case len(pr.Text().Brief().Lines) == 0:
			why = "it has nothing to draft from"
		case grant.IsOpen || isShared && options.Always || isShared && s.Sources[pr.Slug].Digest == shared.Digest(pr.Text()):
			notes = append(notes, safeLine(pr.Slug, 100)+" is shared already.")
		default:
			projects = append(projects, pr)
		}
		if why != "" {
			notes = append(notes, fmt.Sprintf("%s is left out: %s.", safeLine(pr.Slug, 100), safeLine(why, 300)))
		}
	}
	return projects, notes, nil
}

// Show words a text for the owner to agree to.
func (p *Pulse) Show(t shared.Text) string {
	shown := p.shown(t)
	names := text.Prefix("  ", text.Inert(strings.Join(append([]string{"Slug: " + t.Slug}, shown.Names...), "\n")))
	return fmt.Sprintf("Of %s, teammates get:\n%s\nSource: %s\nThey may ask by these names:\n%s",
		safeLine(t.Slug, 100), safeQuote(strings.Join(shown.Lines, "\n")), safeLine(t.Source(), 200), names)
}

func (p *Pulse) shown(t shared.Text) shownText {
	shown := shownText{Slug: t.Slug, Names: cli.List(t.Names())}
	for _, line := range (shared.Grant{Text: t, Day: p.today()}).Dated() {
		shown.Lines = append(shown.Lines, line.String())
	}
	return shown
}

// acceptCommand shares exactly these drafts, and nothing if a file changes first. target is a slug, or --all.
func (p *Pulse) acceptCommand(target string, drafts ...shared.Text) string {
	return p.command("share", target, "--accept", shared.Digest(drafts...))
}

// showDrafts ends with the command that accepts them. It fails if another digest was given.
func (s *sharing) showDrafts(options ShareOptions, drafts []shared.Text, lines []string) (cli.Result, error) {
	data, target := shareData{Shared: []string{}}, options.Slug
	for _, draft := range drafts {
		data.Drafts = append(data.Drafts, s.shown(draft))
		lines = append(lines, s.Show(draft))
		if options.Slug == "" {
			target, lines = "--all", append(lines, "To share this one alone: "+s.acceptCommand(draft.Slug, draft))
		}
		lines = append(lines, "")
	}
	var err error
	if options.Accept != "" {
		err = errors.New("nothing was shared, because the draft has changed since it was shown")
	}
	data.Command = s.acceptCommand(target, drafts...)
	lines = slices.Concat(lines, cli.ErrorLines(err), []string{"Nothing of this is shared yet. To share exactly this, run:", data.Command})
	return cli.Result{Status: "draft", Summary: "Nothing of this is shared yet.", Text: strings.Join(lines, "\n"), Data: data}, err
}

func (s *sharing) describeGrant(pr *project.Project, approved shared.Text, options ShareOptions) string {
	switch {
	case options.Always:
		var lines []string
		for _, line := range pr.Text().Lines {
			lines = append(lines, line.String())
		}
		return fmt.Sprintf("%s is open. Today its answers come from:\n%s", safeLine(pr.Slug, 100), safeQuote(strings.Join(lines, "\n")))
	case options.Lines != "":
		return s.Show(approved)
	}
	return "✓ " + safeLine(pr.Slug, 100)
}

// choice is a text that the owner has agreed to, and the project as it was then.
type choice struct {
	project  *project.Project
	approved shared.Text
}

// grant stores the owner's yes. It locks only for that, since a person may take long to read.
func (p *Pulse) grant(ctx context.Context, chosen []choice, isOpen bool) error {
	return p.changeSharing(ctx, func(s *sharing) error {
		for _, c := range chosen {
			pr := c.project
			grant, known := shared.Grant{Text: c.approved, Day: p.today(), IsOpen: isOpen}, source{Digest: shared.Digest(pr.Text())}
			if isOpen {
				s.follow(pr, &grant, &known)
			}
			s.Grants[pr.Slug], s.Sources[pr.Slug] = grant, known
			s.LeftOut = slices.DeleteFunc(s.LeftOut, func(slug string) bool { return slug == pr.Slug })
		}
		return nil
	})
}

func (p *Pulse) changeSharing(ctx context.Context, change func(*sharing) error) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := p.loadSharing()
	if err == nil {
		err = change(s)
	}
	if err != nil {
		return err
	}
	return s.save()
}

// Unshare takes back the owner's yes for one project or, with no slug, for all.
func (p *Pulse) Unshare(ctx context.Context, slug string) (cli.Result, error) {
	if err := p.requireSetup(); err != nil {
		return cli.Result{}, err
	}
	taken := []string{}
	err := p.changeSharing(ctx, func(s *sharing) error {
		for granted := range s.Grants {
			if slug == "" || lower(granted) == lower(slug) {
				taken = append(taken, granted)
				s.withdraw(granted)
			}
		}
		if slug != "" && len(taken) == 0 && s.projects.ByID(slug) == nil {
			return fmt.Errorf("there is no project %q, and none of that name is shared", slug)
		}
		return nil
	})
	if err != nil {
		return cli.Result{}, err
	}
	slices.Sort(taken)
	summary := "No longer shared: " + safeLine(strings.Join(taken, ", "), 1000) + "."
	if len(taken) == 0 {
		summary = "Nothing was shared, so nothing has changed."
	} else if p.DryRun {
		summary = "Would stop sharing " + safeLine(strings.Join(taken, ", "), 1000) + "."
	}
	return cli.Result{Summary: summary, Data: struct {
		Unshared []string `json:"unshared"`
	}{taken}}, nil
}
