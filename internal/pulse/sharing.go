package pulse

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// What the owner has agreed to is kept in the workspace. Pulse's home would not do: it is synced, and agents write there.

// sharing is the owner's projects, together with what they have agreed to share of them.
type sharing struct {
	*Pulse
	projects *project.Folder
	record
	loaded []byte // the record as it was read
}

// record is the shared text, and what Pulse has to know about the files behind it.
type record struct {
	shared.Store
	Sources map[string]source `json:"sources,omitempty"` // by slug
	// The rest is for a home from before approvals. LeftOut has the slugs of the projects that were private in it.
	LeftOut       []string `json:"left_out,omitempty"`
	IsUpgraded    bool     `json:"upgraded,omitempty"`
	ToldOfUpgrade bool     `json:"told_of_upgrade,omitempty"`
}

// source is a project's file as it was when its text was approved or, for an open project, when it was last whole.
type source struct {
	Digest       string        `json:"digest,omitempty"`
	ToldOfChange bool          `json:"told_of_change,omitempty"`
	Shape        project.Shape `json:"shape,omitzero"`
}

// local is a path among this person's files in the workspace. It is "" if there is no workspace and no home folder.
func (p *Pulse) local(parts ...string) string {
	if p.Config.Dir == "" {
		return ""
	}
	return p.Config.Dir.State(slices.Concat([]string{"pulse", p.handle}, parts)...)
}

func (p *Pulse) recordFile() safefile.Store[record] {
	return safefile.Store[record]{Path: p.local("shared.json")}
}

func (p *Pulse) listProjects() (*project.Folder, error) {
	entries, err := listFolder(p.path("projects"))
	var paths []string
	for _, entry := range entries {
		if isYAML(entry.Name()) && !entry.IsDir() {
			paths = append(paths, p.path("projects", entry.Name()))
		}
	}
	return project.NewFolder(paths), err
}

// loadSharing reads the project files only as they are needed.
func (p *Pulse) loadSharing() (*sharing, error) {
	s := &sharing{Pulse: p}
	var listErr, recordErr error
	s.projects, listErr = p.listProjects()
	s.record, recordErr = p.recordFile().Load()
	if err := errors.Join(listErr, recordErr); err != nil {
		return nil, err
	}
	s.loaded = s.encode()
	if s.Grants == nil {
		s.Grants = map[string]shared.Grant{}
	}
	if s.Sources == nil {
		s.Sources = map[string]source{}
	}
	if !p.state.NeedsApproval && !s.IsUpgraded && p.Config.Dir != "" {
		s.IsUpgraded = true
		wasOptIn := safefile.Exists(p.private("strict", "share-opt-in"))
		for _, pr := range s.projects.All() {
			if s.projects.Marker(pr) == "" && (pr.MayHaveEarlierMarker() || wasOptIn && !pr.OptsIn()) {
				s.LeftOut = append(s.LeftOut, pr.Slug)
			}
		}
	}
	return s, nil
}

func (s *sharing) encode() []byte {
	encoded, _ := json.Marshal(s.record) // it holds only text
	return encoded
}

func (s *sharing) isChanged() bool { return !bytes.Equal(s.loaded, s.encode()) }

// save writes what has changed. The caller holds the lock.
func (s *sharing) save() error {
	switch {
	case s.DryRun || !s.isChanged():
		return nil
	case s.Config.Dir == "":
		return errors.New("there is no home folder in which to keep what you share; set HOME, or give --workspace")
	}
	s.loaded = s.encode()
	return s.recordFile().Save(s.record)
}

// whyLeftOut says why nothing is drafted from a project unless the owner names it, or is "".
func (s *sharing) whyLeftOut(pr *project.Project) string {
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

func (s *sharing) withdraw(slug string) {
	delete(s.Grants, slug)
	delete(s.Sources, slug)
}

// refresh brings the shared text in line with the files, in memory. Text enters here only for an open project. It
// returns what the owner should be told once, and the warnings that hold until a file is mended.
func (s *sharing) refresh() (news []outcome, warnings []string) {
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
			news = append(news, outcome{kind: shareEnded, project: slug, reason: ended})
			continue
		}
		grant.IsUnreadable, grant.Lines = pr.Err != nil && grant.IsOpen, slices.DeleteFunc(grant.Lines, pr.Marks)
		switch {
		case pr.Err != nil:
			warnings = append(warnings, fmt.Sprintf("⚠ %s is shared, and no change to it counts while its file cannot be read: %s", safeLine(slug, 100), safeLine(pr.Err.Error(), 300)))
		case grant.IsOpen:
			if doubt := s.follow(pr, &grant, &known); doubt != "" {
				warnings = append(warnings, fmt.Sprintf("⚠ The open project %s answers with nothing new, because %s.", safeLine(slug, 100), doubt))
			}
		case !known.ToldOfChange && known.Digest != shared.Digest(pr.Text()):
			known.ToldOfChange = true
			news = append(news, outcome{kind: textOutdated, project: slug, offer: s.projects.Text(pr).Brief()})
		}
		s.Grants[slug], s.Sources[slug] = grant, known
	}
	return news, warnings
}

// follow gives an open project the text of its file. If the file is in doubt, it only takes away, and says why.
func (s *sharing) follow(pr *project.Project, grant *shared.Grant, known *source) (doubt string) {
	if copies := s.projects.Copies(pr); len(copies) > 0 {
		doubt = "it has the conflict copy " + safeLine(copies[0].Slug, 100) + "; keep one of the two files"
	} else if pr.Shape.LooksCut(known.Shape) {
		doubt = "its file looks cut short; if it is whole, run `" + s.command("share", pr.Slug, "--always") + "` again"
	}
	if doubt != "" {
		grant.Text, grant.Fields = grant.Within(s.projects.Text(pr)), nil
		return doubt
	}
	grant.Text, known.Shape = pr.Text(), pr.Shape
	grant.Fields, _ = json.Marshal(pr) // it holds only text
	return ""
}

// responder answers from the shared text as it is now.
func (s *sharing) responder() shared.Responder {
	var command *shared.Command
	if s.Settings.Answers == AnswerCommand {
		command = &shared.Command{Argv: s.Settings.AnswerCommand, Dir: string(s.Config.Dir), DryRun: s.DryRun}
	}
	return shared.NewResponder(s.Store, s.today(), command)
}
