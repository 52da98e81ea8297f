package pulse

import (
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/pulse/match"
)

// projectFolder lists the project files. It reads each one when it is first needed, and only once.
type projectFolder struct {
	projects   []*project
	read       map[*project]bool
	owner      string // the handle
	optIn      bool
	bySlug     map[string]*project
	namedAfter map[*project][]*project // the files whose names extend a project's, which may be copies of it
	matcher    *match.Matcher          // nil until a question names no project
	matchable  []*project              // the projects in the matcher, in its order
}

func (p *Pulse) listProjects() (*projectFolder, error) {
	entries, err := listFolder(p.path("projects"))
	folder := &projectFolder{read: map[*project]bool{}, optIn: p.Settings.OptIn, owner: p.handle}
	for _, entry := range entries {
		if name := entry.Name(); isYAML(name) && !entry.IsDir() {
			folder.projects = append(folder.projects, &project{Slug: strings.TrimSuffix(name, filepath.Ext(name)), path: p.path("projects", name)})
		}
	}
	return folder, err
}

// byID returns the project with this slug, or nil. The id comes from a teammate, so it is compared with the listed
// files and never used in a path.
func (folder *projectFolder) byID(id string) *project {
	for _, spelling := range []func(string) string{strings.TrimSpace, lower} {
		wanted := spelling(id)
		if i := slices.IndexFunc(folder.projects, func(pr *project) bool { return spelling(pr.Slug) == wanted }); i >= 0 {
			return folder.open(folder.projects[i])
		}
	}
	return nil
}

// found is a project that a request is about.
type found struct {
	project *project
	match   match.Match
}

// search returns the projects that a request is about, and the shared ones that come closest.
func (folder *projectFolder) search(m message) (about []found, candidates []*project) {
	if pr := folder.byID(m.ProjectID); pr != nil {
		pr = folder.originalOf(pr)
		return []found{{pr, match.About(folder.searchable(pr), m.Task)}}, nil
	}
	if folder.matcher == nil {
		folder.buildMatcher()
	}
	result := folder.matcher.Find(m.ProjectID, m.Task)
	for _, one := range result.Matches {
		about = append(about, found{folder.matchable[one.Index], one})
	}
	for _, i := range result.Candidates {
		candidates = append(candidates, folder.matchable[i])
	}
	return about, candidates
}

// buildMatcher reads every project file, and gives all but the conflict copies to the matcher.
func (folder *projectFolder) buildMatcher() {
	folder.matchable = slices.DeleteFunc(slices.Clone(folder.projects), folder.isConflictCopy)
	inputs := make([]match.Project, len(folder.matchable))
	for i, pr := range folder.matchable {
		inputs[i] = folder.searchable(pr)
	}
	folder.matcher = match.New(inputs)
}

// searchable returns what a question may find a project by. Every answer passes through here first, so this is where
// the markers of its conflict copies take effect.
func (folder *projectFolder) searchable(pr *project) match.Project {
	if folder.isPrivate(pr) {
		return match.Project{Slug: pr.Slug, Name: pr.Name, Private: true}
	}
	for _, other := range folder.versions(pr)[1:] {
		pr.holdMarkedIn(other)
	}
	input := match.Project{Slug: pr.Slug, Name: pr.Name, Topics: pr.topics, Summary: pr.Summary}
	for _, s := range pr.Stakeholders {
		input.People = append(input.People, s.Name)
		input.Orgs = append(input.Orgs, s.Org)
		input.Lines = append(input.Lines, s.Role)
	}
	for _, c := range pr.Commitments {
		input.People = append(input.People, c.Who, c.To)
		input.Lines = append(input.Lines, c.What)
	}
	for _, entry := range pr.Timeline {
		input.Lines = append(input.Lines, entry.Event)
	}
	input.Orgs = slices.Compact(slices.Sorted(slices.Values(input.Orgs)))
	input.People = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(input.People))), func(name string) bool {
		return isSelf(name) || match.Fold(name) == match.Fold(folder.owner)
	})
	return input
}

// unreadable warns of the project files that this poll wanted and could not read.
func (folder *projectFolder) unreadable() (warnings []string) {
	for _, pr := range folder.projects {
		if pr.err != nil && folder.matcher != nil {
			warnings = append(warnings, "⚠ A project is known only by its file's name: "+safeLine(pr.err.Error(), 300))
		}
	}
	return warnings
}

func (folder *projectFolder) open(pr *project) *project {
	if !folder.read[pr] {
		var data []byte
		data, pr.err = safefile.Read(pr.path, safefile.StoreLimit)
		if pr.err == nil {
			pr.err = pr.parse(data)
		}
		folder.read[pr] = true
	}
	return pr
}
