// Package project reads the owner's project files, drafts text from them, and records teammates' answers in them.
// Nothing that it returns is sent until the owner has agreed to it.
package project

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
)

// teamMark starts a timeline entry that records a teammate's answer.
const teamMark = "[TEAM]"

// Covered names the fields that a Project holds, for an owner who is about to open one.
const Covered = "project, status, risk_level, last_verified, summary and involvement; each stakeholder's name, role and org; " +
	"each commitment's what, who, to, due and status; and each timeline entry's date and event"

// Project holds the parts of a project file that a draft may have. Notes, related_artifacts, team_context, [TEAM]
// entries and entries with a marker are never read into it.
type Project struct {
	Slug         string        `json:"slug"`
	Name         string        `json:"project"`
	Involvement  string        `json:"involvement,omitempty"`
	Status       string        `json:"status,omitempty"`
	Risk         string        `json:"risk_level,omitempty"`
	Summary      string        `json:"summary,omitempty"`
	LastVerified string        `json:"last_verified,omitempty"`
	Stakeholders []Stakeholder `json:"stakeholders,omitempty"`
	Commitments  []Commitment  `json:"commitments,omitempty"`
	Timeline     []Event       `json:"timeline,omitempty"`

	Path    string `json:"-"`
	Shape   Shape  `json:"-"`
	Err     error  `json:"-"` // it cannot be read, and only its slug is known
	EditErr error  `json:"-"` // it can be read, but not enriched

	root   yamlfile.Mapping
	topics []string // tags and watch queries
	marked []string // the main text of each entry that has a marker
}

// Stakeholder is one entry of `stakeholders`.
type Stakeholder struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty"`
	Org  string `json:"org,omitempty"`
}

// Commitment is one entry of `commitments`.
type Commitment struct {
	What   string `json:"what"`
	Who    string `json:"who,omitempty"`
	To     string `json:"to,omitempty"`
	Due    string `json:"due,omitempty"`
	Status string `json:"status,omitempty"`
	// DueInferred says that nobody stated the date.
	DueInferred bool `json:"due_inferred,omitempty"`
}

// Event is one entry of `timeline`.
type Event struct {
	Date  string `json:"date,omitempty"`
	Event string `json:"event"`
}

func parseFile(path string, data []byte) (*yamlfile.File, yamlfile.Mapping, error) {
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

// checkLists returns an error if team_context or timeline is not a list, so that an edit never overwrites data that
// it does not understand.
func checkLists(root yamlfile.Mapping) error {
	for _, key := range []string{"team_context", "timeline"} {
		if v := root.Get(key); !v.IsList() && (v.Len() > 0 || !v.IsMapping() && v.Text() != "") {
			v.Failf("must be a list")
		}
	}
	return root.Err()
}

func (p *Project) parse(data []byte) error {
	_, root, err := parseFile(p.Path, data)
	if err != nil {
		return err
	}
	p.root, p.Shape, p.EditErr = root, shapeOf(data, root), checkLists(root.Apart().Mapping())
	get := func(key string) string { return plainText(root.Get(key)) }
	p.Name = cmp.Or(get("project"), get("name"), get("title"))
	p.Involvement, p.Status, p.Risk, p.Summary, p.LastVerified = get("involvement"), get("status"), get("risk_level"), get("summary"), get("last_verified")
	for _, topic := range slices.Concat(root.Get("tags").List(), root.Get("watch_queries").List()) {
		p.topics = append(p.topics, plainText(topic))
	}
	for _, e := range p.entries(root.Get("stakeholders"), "name") {
		p.Stakeholders = append(p.Stakeholders, Stakeholder{e["name"], e["role"], e["org"]})
	}
	for _, e := range p.entries(root.Get("commitments"), "what") {
		c := Commitment{e["what"], e["who"], e["to"], e["due"], e["status"], e.says("inferred") || e.isTrue("due_inferred")}
		if e.isTrue("done") {
			c.Status = "done"
		}
		p.Commitments = append(p.Commitments, c)
	}
	for _, e := range p.entries(root.Get("timeline"), "event") {
		if !e.says(teamMark) {
			p.Timeline = append(p.Timeline, Event{e["date"], e["event"]})
		}
	}
	return root.Err()
}

// entry is one commitment, stakeholder or event: its values by key.
type entry map[string]string

// says reports whether any value has the word, in any letter case.
func (e entry) says(word string) bool {
	for _, value := range e {
		if strings.Contains(strings.ToLower(value), strings.ToLower(word)) {
			return true
		}
	}
	return false
}

func (e entry) isTrue(key string) bool {
	yes, _ := text.ParseBool(e[key])
	return yes
}

// entries reads the items of a list that have no marker. An item that is plain text is the value of mainKey. A marker
// that is an item of its own, as in "- share: false", could mean any of the others, so it counts for them all.
func (p *Project) entries(list yamlfile.Value, mainKey string) (all []entry) {
	for _, item := range list.List() {
		e := entry{mainKey: plainText(item)}
		if item.IsMapping() {
			for key, value := range item.Mapping().All {
				e[key] = plainText(value)
			}
		}
		switch isMarked := item.IsMapping() && isMarkedEntry(item.Mapping()); {
		case isMarked && e[mainKey] == "":
			return nil
		case isMarked:
			p.marked = append(p.marked, text.Shorten(e[mainKey], longestValue))
		case e[mainKey] != "":
			all = append(all, e)
		}
	}
	return all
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
func (c Commitment) isOpen() bool {
	words := match.Words(c.Status)
	return len(words) == 0 || !slices.Contains(closedWords, words[0])
}
