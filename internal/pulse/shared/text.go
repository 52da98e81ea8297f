// Package shared keeps the text that the owner has agreed to share, and makes the answers to teammates out of it. It has
// no way to the project files, so an answer cannot hold anything else.
package shared

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

// MostLines is the length of a full answer.
const MostLines = 8

// Text is what a teammate can learn of one project: the lines that they get, and the names under which they may ask.
type Text struct {
	Slug   string   `json:"slug"`
	Name   string   `json:"name,omitempty"`
	Orgs   []string `json:"organisations,omitempty"`
	People []string `json:"people,omitempty"`
	Topics []string `json:"topics,omitempty"`
	Lines  []Line   `json:"lines,omitempty"`
}

// Line is one fact. It reads "Label: Text (Details)".
type Line struct {
	Kind    match.Kind `json:"kind"`
	Label   string     `json:"label,omitempty"`
	Text    string     `json:"text"`
	Details string     `json:"details,omitempty"`
	// Due is the day, as YYYY-MM-DD, for which an open commitment was promised. It is "" if nobody stated one.
	Due string `json:"due,omitempty"`
}

func (l Line) String() string {
	if l.Label == "" {
		return l.facts()
	}
	return l.Label + ": " + l.facts()
}

// facts is the line without its label.
func (l Line) facts() string {
	if l.Details == "" {
		return l.Text
	}
	return strings.TrimSpace(l.Text + " (" + l.Details + ")")
}

// Join writes lines one below the other.
func Join(lines []Line) string {
	sentences := make([]string, len(lines))
	for i, line := range lines {
		sentences[i] = line.String()
	}
	return strings.Join(sentences, "\n")
}

// Source is how an answer names the project.
func (t Text) Source() string { return "projects/" + t.Slug + ".yaml" }

// Digest changes whenever any of the texts does. Digests are stored, and they cover the names of the fields of Text
// and Line, so to rename one makes every approved text look outdated.
func Digest(texts ...Text) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", texts)))[:12]
}

// Brief returns the text with as many lines as one answer holds beside its date: the status and the summary, and then
// in turn the first commitments, events and people.
func (t Text) Brief() Text {
	byKind := map[match.Kind][]Line{}
	for _, line := range t.Lines {
		byKind[line.Kind] = append(byKind[line.Kind], line)
	}
	chosen := byKind[match.Overview]
	for round := range MostLines {
		for _, kind := range []match.Kind{match.Open, match.Event, match.Person} {
			if round < len(byKind[kind]) && len(chosen) < MostLines-1 {
				chosen = append(chosen, byKind[kind][round])
			}
		}
	}
	t.Lines = among(t.Lines, chosen)
	return t
}

// Within returns the part of the text that the other has too.
func (t Text) Within(other Text) Text {
	if t.Name != other.Name {
		t.Name = ""
	}
	t.Orgs, t.People, t.Topics = among(t.Orgs, other.Orgs), among(t.People, other.People), among(t.Topics, other.Topics)
	t.Lines = among(t.Lines, other.Lines)
	return t
}

func among[T comparable](items, allowed []T) (kept []T) {
	for _, item := range items {
		if slices.Contains(allowed, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// nameList is one heading of the form in which a text is shown and edited.
type nameList struct {
	heading string
	names   *[]string
}

func (t *Text) nameLists(name *[]string) []nameList {
	return []nameList{{"Name", name}, {"Organisations", &t.Orgs}, {"People", &t.People}, {"Topics", &t.Topics}}
}

// Names shows the names, beside the slug, under which a teammate may ask. It has one line for each sort that there is.
func (t Text) Names() (lines []string) {
	for _, list := range t.nameLists(&[]string{t.Name}) {
		if names := strings.Join(*list.names, "; "); names != "" {
			lines = append(lines, list.heading+": "+names)
		}
	}
	return lines
}

const namesHeading = "# They may ask by these names too, which are not sent."

// Form is the text as a person edits it.
func (t Text) Form() string {
	return "# Teammates get these lines, and the source " + t.Source() + ".\n" + Join(t.Lines) + "\n\n" + namesHeading + "\n" + strings.Join(t.Names(), "\n") + "\n"
}

// Edited reads an edited Form. Without the heading above the names, it would take them for lines to send.
func (t Text) Edited(form string) (Text, error) {
	_, form, _ = strings.Cut(form, "\n")
	lines, names, found := strings.Cut(form, namesHeading)
	if !found {
		return Text{}, errors.New("keep the two headings that start with #")
	}
	edited, err := t.withLines(lines)
	var name []string
	edited.Orgs, edited.People, edited.Topics = nil, nil, nil
	lists := edited.nameLists(&name)
	for line := range strings.Lines(names) {
		heading, values, _ := strings.Cut(strings.TrimSpace(line), ":")
		i := slices.IndexFunc(lists, func(list nameList) bool { return strings.EqualFold(list.heading, heading) })
		if i < 0 && heading != "" {
			return Text{}, fmt.Errorf("%q is none of Name, Organisations, People and Topics", heading)
		}
		for value := range strings.SplitSeq(values, ";") {
			if value = strings.TrimSpace(value); value != "" {
				*lists[i].names = append(*lists[i].names, value)
			}
		}
	}
	edited.Name = strings.Join(name, " / ")
	return edited, err
}

// Replaced returns a text of the owner's own lines, which is found only by the project's slug and name.
func (t Text) Replaced(lines string) (Text, error) {
	return Text{Slug: t.Slug, Name: t.Name}.withLines(lines)
}

// withLines returns the text with other lines. One that it has already keeps its kind.
func (t Text) withLines(written string) (Text, error) {
	var lines []Line
	for sentence := range strings.Lines(text.Printable(written)) {
		sentence = strings.TrimSpace(sentence)
		if i := slices.IndexFunc(t.Lines, func(line Line) bool { return line.String() == sentence }); i >= 0 {
			lines = append(lines, t.Lines[i])
		} else if sentence != "" {
			lines = append(lines, Line{Kind: match.Overview, Text: sentence})
		}
	}
	if len(lines) == 0 || len(lines) > MostLines {
		return Text{}, fmt.Errorf("the text has %s, and may have 1 to %d", text.Count(len(lines), "line"), MostLines)
	}
	t.Lines = lines
	return t, nil
}

// searchable is the text as the matcher takes it.
func (t Text) searchable() match.Project {
	found := match.Project{Slug: t.Slug, Name: cmp.Or(t.Name, t.Slug), Orgs: t.Orgs, People: t.People, Topics: t.Topics}
	for _, line := range t.Lines {
		switch line.Kind {
		case match.Overview:
			found.Summary += line.Text + "\n"
		case match.Person:
			found.Lines = append(found.Lines, line.Details)
		default:
			found.Lines = append(found.Lines, line.Text)
		}
	}
	return found
}
