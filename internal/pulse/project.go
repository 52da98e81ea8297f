package pulse

import (
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const teamMark = "[TEAM]"

// project holds what may leave the machine, and nothing else: notes, related_artifacts, team_context and [TEAM]
// entries are never read into it.
type project struct {
	Slug         string        `json:"slug"`
	Name         string        `json:"project"`
	Involvement  string        `json:"involvement,omitempty"`
	Status       string        `json:"status,omitempty"`
	Risk         string        `json:"risk_level,omitempty"`
	Summary      string        `json:"summary,omitempty"`
	LastVerified string        `json:"last_verified,omitempty"`
	Stakeholders []stakeholder `json:"stakeholders,omitempty"`
	Commitments  []commitment  `json:"commitments,omitempty"`
	Timeline     []happening   `json:"timeline,omitempty"`

	path     string
	withheld bool  // share: false
	err      error // it cannot be read, and only its slug is known
	editErr  error // it can be read, but not enriched
}

type stakeholder struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty"`
	Org  string `json:"org,omitempty"`
}

type commitment struct {
	What   string `json:"what"`
	Who    string `json:"who,omitempty"`
	To     string `json:"to,omitempty"`
	Due    string `json:"due,omitempty"`
	Status string `json:"status,omitempty"`
}

type happening struct {
	Date  string `json:"date,omitempty"`
	Event string `json:"event"`
}

// shelf is the projects folder, each file of which is read at most once.
type shelf struct {
	projects []*project
	read     map[*project]bool
	index    *matcher
}

func (p *Pulse) shelf() (*shelf, error) {
	entries, err := listFolder(p.path("projects"))
	s := &shelf{read: map[*project]bool{}}
	for _, entry := range entries {
		if name := entry.Name(); isYAML(name) && !entry.IsDir() {
			s.projects = append(s.projects, &project{Slug: strings.TrimSuffix(name, filepath.Ext(name)), path: p.path("projects", name)})
		}
	}
	return s, err
}

// byID looks the id up among the files that are there, so it never becomes part of a path.
func (s *shelf) byID(id string) *project {
	for _, spelling := range []func(string) string{strings.TrimSpace, lower} {
		wanted := spelling(id)
		if i := slices.IndexFunc(s.projects, func(pr *project) bool { return spelling(pr.Slug) == wanted }); i >= 0 {
			return s.open(s.projects[i])
		}
	}
	return nil
}

// about returns the project that a request is about, or nil.
func (s *shelf) about(m message) *project {
	if m.ProjectID != "" {
		return s.byID(m.ProjectID)
	}
	if s.index == nil {
		for _, pr := range s.projects {
			s.open(pr)
		}
		s.index = newMatcher(slices.DeleteFunc(slices.Clone(s.projects), s.isConflictCopy))
	}
	return s.index.match(m.Task)
}

// isConflictCopy knows acme-LAPTOP.yaml beside acme.yaml. It may be older than a `share: false`.
func (s *shelf) isConflictCopy(pr *project) bool {
	return slices.ContainsFunc(s.projects, func(original *project) bool {
		host, ok := strings.CutPrefix(pr.Slug, original.Slug+"-")
		return ok && (pr.Name != "" && pr.Name == original.Name || host != strings.ToLower(host) && original.Slug == strings.ToLower(original.Slug))
	})
}

// unreadable warns of the project files that this poll wanted and could not read.
func (s *shelf) unreadable() (warnings []string) {
	for _, pr := range s.projects {
		if pr.err != nil && s.index != nil {
			warnings = append(warnings, "⚠ A project is known only by its file's name: "+shown(pr.err.Error(), 300))
		}
	}
	return warnings
}

func (s *shelf) open(pr *project) *project {
	if !s.read[pr] {
		var data []byte
		if data, pr.err = safefile.Read(pr.path, safefile.StoreLimit); pr.err == nil {
			pr.err = pr.parse(data)
		}
		s.read[pr] = true
	}
	return pr
}

func parseProjectFile(path string, data []byte) (*yamlfile.File, yamlfile.Mapping, error) {
	file, err := yamlfile.Parse(path, data)
	if err != nil {
		return nil, yamlfile.Mapping{}, err
	}
	root := file.Root().Mapping()
	if file.Empty() {
		root.Failf("is empty; it may still be syncing")
	}
	return file, root, root.Err()
}

func (pr *project) parse(data []byte) error {
	_, root, err := parseProjectFile(pr.path, data)
	if err != nil {
		return err
	}
	pr.editErr = checkLists(root.Apart().Mapping())
	for key, value := range root.All { // a refusal to share counts however it is spelled
		if fold(key) == "share" && !value.Bool(true) {
			pr.withheld = true
		}
	}
	get := func(key string) string { return prose(root.Get(key)) }
	pr.Name, pr.Involvement, pr.Status, pr.Risk = get("project"), get("involvement"), get("status"), get("risk_level")
	pr.Summary, pr.LastVerified = get("summary"), get("last_verified")
	for _, f := range records(root.Get("stakeholders"), "name", "role", "org") {
		pr.Stakeholders = append(pr.Stakeholders, stakeholder{f[0], f[1], f[2]})
	}
	for _, f := range records(root.Get("commitments"), "what", "who", "to", "due", "status") {
		pr.Commitments = append(pr.Commitments, commitment{f[0], f[1], f[2], f[3], f[4]})
	}
	for _, f := range records(root.Get("timeline"), "event", "date", "source") {
		if !strings.Contains(strings.ToUpper(f[0]+f[2]), teamMark) {
			pr.Timeline = append(pr.Timeline, happening{f[1], f[0]})
		}
	}
	return root.Err()
}

// prose reads text, or a list of texts, and passes over anything else. An unquoted "[TEAM]" arrives as a list.
func prose(v yamlfile.Value) string {
	var parts []string
	for _, item := range v.List() {
		if !item.IsList() && !item.IsMapping() {
			parts = append(parts, text.OneLine(item.Text()))
		}
	}
	if v.IsList() && slices.Equal(parts, []string{"TEAM"}) {
		return teamMark
	}
	return strings.Join(parts, ", ")
}

// records reads the named fields of each item. An item that is plain text is its first field.
func records(list yamlfile.Value, keys ...string) (all [][]string) {
	for _, item := range list.List() {
		fields := make([]string, len(keys))
		if fields[0] = prose(item); item.IsMapping() {
			m := item.Mapping()
			for i, key := range keys {
				fields[i] = prose(m.Get(key))
			}
		}
		if fields[0] != "" {
			all = append(all, fields)
		}
	}
	return all
}

func (c commitment) isOpen() bool {
	return !slices.Contains([]string{"done", "complete", "completed", "closed", "cancelled", "canceled", "delivered", "dropped"}, fold(c.Status))
}
