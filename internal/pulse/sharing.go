package pulse

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// whyLeftOut says why nothing is drafted from a project unless the owner names it, or is "".
func (s *session) whyLeftOut(pr *project.Project) string {
	switch marker := s.projects.Marker(pr); {
	case marker != "":
		return marker
	case pr.Err != nil:
		return "its file cannot be read: " + pr.Err.Error()
	case slices.Contains(s.LeftOut, pr.Slug):
		return "it may have been marked private before approvals began; name it to share it"
	case s.Settings.OptIn && !pr.OptsIn():
		return "pulse.share is opt-in, and it does not say `share: true`"
	}
	return ""
}

func (s *session) withdraw(slug string) {
	delete(s.Grants, slug)
	delete(s.Sources, slug)
}

// refresh brings the shared text in line with the files, in memory. Text enters here only for an open project. It
// returns what the owner should be told once, and the warnings that hold until a file is fixed.
func (s *session) refresh() (news []Event, warnings []string) {
	if !isFolder(s.path("projects")) { // that is warned of, and says nothing about any one project
		return nil, nil
	}
	for _, slug := range slices.Sorted(maps.Keys(s.Grants)) {
		grant, known, pr := s.Grants[slug], s.Sources[slug], s.projects.Get(slug)
		ended := "its file is gone"
		if pr != nil {
			ended = s.projects.Marker(pr)
		}
		if ended != "" {
			s.withdraw(slug)
			news = append(news, Event{Kind: ShareEnded, Project: slug, Reason: ended})
			continue
		}
		grant.IsUnreadable, grant.Lines = pr.Err != nil && grant.IsOpen, slices.DeleteFunc(grant.Lines, pr.Marks)
		switch {
		case pr.Err != nil:
			warnings = append(warnings, fmt.Sprintf("⚠ %s is shared, and no change to it counts while its file cannot be read: %s", safeLine(slug, 100), safeLine(pr.Err.Error(), 300)))
		case grant.IsOpen:
			if problem := s.follow(pr, &grant, &known); problem != "" {
				warnings = append(warnings, fmt.Sprintf("⚠ The open project %s answers with nothing new, because %s.", safeLine(slug, 100), problem))
			}
		case !known.ToldOfChange && known.Digest != shared.Digest(pr.Text()):
			known.ToldOfChange = true
			news = append(news, Event{Kind: TextOutdated, Project: slug, Offer: s.projects.Text(pr).Brief()})
		}
		s.Grants[slug], s.Sources[slug] = grant, known
	}
	return news, warnings
}

// follow gives an open project the text of its file. If the file cannot be trusted, follow only removes lines, and
// returns the reason.
func (s *session) follow(pr *project.Project, grant *shared.Grant, known *source) (problem string) {
	if copies := s.projects.Copies(pr); len(copies) > 0 {
		problem = "it has the conflict copy " + safeLine(copies[0].Slug, 100) + "; keep one of the two files"
	} else if pr.Shape.LooksCut(known.Shape) {
		problem = "its file looks cut short; if it is whole, run `" + s.Renderer().command("share", pr.Slug, "--always") + "` again"
	}
	if problem != "" {
		grant.Text, grant.Fields = grant.Within(s.projects.Text(pr)), nil
		return problem
	}
	grant.Text, known.Shape = pr.Text(), pr.Shape
	grant.Fields, _ = json.Marshal(pr) // it holds only text
	return ""
}

// responder answers from the shared text as it is now.
func (s *session) responder() shared.Responder {
	var command *shared.Command
	if s.Settings.Answers == AnswerCommand {
		command = &shared.Command{Argv: s.Settings.AnswerCommand, Dir: string(s.Config.Dir), DryRun: s.DryRun}
	}
	return shared.NewResponder(s.Store, s.today(), command)
}

func (s *session) noProjectsWarning() []string {
	if isFolder(s.path("projects")) {
		return nil
	}
	return []string{fmt.Sprintf("⚠ %s is missing, so no message finds its project; restore it, or run `pulse-poll setup`.", s.path("projects"))}
}
