package pulse

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/privacy"
)

const teamMark = "[TEAM]"

// project holds only the parts of a project file that may be sent to teammates. Notes, related_artifacts,
// team_context and [TEAM] entries are never read into it, so they cannot leak.
type project struct {
	Slug         string          `json:"slug"`
	Name         string          `json:"project"`
	Involvement  string          `json:"involvement,omitempty"`
	Status       string          `json:"status,omitempty"`
	Risk         string          `json:"risk_level,omitempty"`
	Summary      string          `json:"summary,omitempty"`
	LastVerified string          `json:"last_verified,omitempty"`
	Stakeholders []stakeholder   `json:"stakeholders,omitempty"`
	Commitments  []commitment    `json:"commitments,omitempty"`
	Timeline     []timelineEntry `json:"timeline,omitempty"`

	path    string
	mark    privacy.Mark // of this file alone; projectFolder.isPrivate has the last word
	err     error        // it cannot be read, and only its slug is known
	editErr error        // it can be read, but not enriched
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

type timelineEntry struct {
	Date  string `json:"date,omitempty"`
	Event string `json:"event"`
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
	pr.mark = privacy.ReadMark(root)
	get := func(key string) string { return plainText(root.Get(key)) }
	pr.Name = get("project")
	pr.Involvement = get("involvement")
	pr.Status = get("status")
	pr.Risk = get("risk_level")
	pr.Summary = get("summary")
	pr.LastVerified = get("last_verified")
	for _, f := range records(root.Get("stakeholders"), "name", "role", "org") {
		pr.Stakeholders = append(pr.Stakeholders, stakeholder{f[0], f[1], f[2]})
	}
	for _, f := range records(root.Get("commitments"), "what", "who", "to", "due", "status") {
		pr.Commitments = append(pr.Commitments, commitment{f[0], f[1], f[2], f[3], f[4]})
	}
	for _, f := range records(root.Get("timeline"), "event", "date", "source") {
		if !strings.Contains(strings.ToUpper(f[0]+f[2]), teamMark) {
			pr.Timeline = append(pr.Timeline, timelineEntry{Event: f[0], Date: f[1]})
		}
	}
	return root.Err()
}

// plainText returns a text, or a list of texts joined by commas, and ignores anything else. YAML reads an unquoted [TEAM]
// as a list, so that is turned back into text.
func plainText(v yamlfile.Value) string {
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
		fields[0] = plainText(item)
		if item.IsMapping() {
			m := item.Mapping()
			for i, key := range keys {
				fields[i] = plainText(m.Get(key))
			}
		}
		if fields[0] != "" {
			all = append(all, fields)
		}
	}
	return all
}

func (c commitment) isOpen() bool {
	return !slices.Contains([]string{"done", "complete", "completed", "closed", "cancelled", "canceled", "delivered", "dropped"}, match.Fold(c.Status))
}
