package pulse

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/privacy"
)

const teamMark = "[TEAM]"

// project holds only the parts of a project file that may be sent to teammates. Notes, related_artifacts,
// team_context and [TEAM] entries are never read into it, and private text goes to heldBack, so they cannot leak.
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

	// plainSummary and delicateSummary are the two parts of Summary: see privacy.Net.SplitDelicate.
	plainSummary, delicateSummary string

	hasPrivateName bool     // the name tells something private, as "secret-plan" does not, so no reply confirms it
	texts          []string // the summary, commitments and events, private or not, by which a conflict copy is known

	topics   []string // tags and watch queries, which help to find it and are never sent
	heldBack []heldText
	path     string
	mark     privacy.Mark // of this file alone; projectFolder.isPrivate has the last word
	err      error        // it cannot be read, and only its slug is known
	editErr  error        // it can be read, but not enriched
}

type stakeholder struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty"`
	Org  string `json:"org,omitempty"`

	isDelicate bool // see match.Line
}

type commitment struct {
	What   string `json:"what"`
	Who    string `json:"who,omitempty"`
	To     string `json:"to,omitempty"`
	Due    string `json:"due,omitempty"`
	Status string `json:"status,omitempty"`
	// DueInferred says that nobody stated the date.
	DueInferred bool `json:"due_inferred,omitempty"`

	isDelicate bool
}

type timelineEntry struct {
	Date  string `json:"date,omitempty"`
	Event string `json:"event"`

	isDelicate bool
}

// heldText is a part of a project that is not sent. Only the owner sees it.
type heldText struct {
	Project string `json:"project"`
	Text    string `json:"text"`
	Reason  string `json:"reason"`

	markedEntry string // the first field of an entry that has a marker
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
	pr.Name = cmp.Or(plainText(root.Get("project")), plainText(root.Get("name")), plainText(root.Get("title")))
	pr.readShareable(root)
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

var closedWords = []string{"done", "complete", "completed", "closed", "cancelled", "canceled", "delivered", "dropped", "finished", "resolved", "fulfilled", "erledigt"}

// isOpen goes by the first word of the status, so "Done." and "done (sent Monday)" are closed, and "not done" is open.
func (c commitment) isOpen() bool {
	words := match.Words(c.Status)
	return len(words) == 0 || !slices.Contains(closedWords, words[0])
}
