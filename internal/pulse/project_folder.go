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
	optIn      bool
	bySlug     map[string]*project
	namedAfter map[*project][]*project // the files whose names extend a project's, which may be copies of it
	matcher    *match.Matcher          // nil until a question names no project
	matchable  []*project              // the projects in the matcher, in its order
}

func (p *Pulse) listProjects() (*projectFolder, error) {
	entries, err := listFolder(p.path("projects"))
	folder := &projectFolder{read: map[*project]bool{}, optIn: p.Settings.OptIn}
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

// forRequest returns the project that a request is about, or nil.
func (folder *projectFolder) forRequest(m message) *project {
	if m.ProjectID != "" {
		return folder.byID(m.ProjectID)
	}
	if folder.matcher == nil {
		folder.buildMatcher()
	}
	if i, found := folder.matcher.Find(m.Task); found {
		return folder.matchable[i]
	}
	return nil
}

// buildMatcher reads every project file, and gives all but the conflict copies to the matcher.
func (folder *projectFolder) buildMatcher() {
	for _, pr := range folder.projects {
		folder.open(pr)
	}
	folder.matchable = slices.DeleteFunc(slices.Clone(folder.projects), folder.isConflictCopy)
	inputs := make([]match.Project, len(folder.matchable))
	for i, pr := range folder.matchable {
		inputs[i] = match.Project{Slug: pr.Slug, Name: pr.Name}
		for _, f := range pr.facts() {
			inputs[i].Facts = append(inputs[i].Facts, f.text)
		}
	}
	folder.matcher = match.New(inputs)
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
