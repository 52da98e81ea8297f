package project

import (
	"slices"
	"strings"

	"keeptime/internal/pulse/shared"
)

// A conflict copy is a second file that sync leaves beside the first, such as acme-LAPTOP.yaml beside acme.yaml. It is
// no project of its own.

// Copies returns the conflict copies of a project.
func (f *Folder) Copies(p *Project) (copies []*Project) {
	for _, other := range f.namedAfter[p] {
		if f.isCopyOf(other, p) {
			copies = append(copies, f.read(other))
		}
	}
	return copies
}

// IsCopy reports whether a file is a conflict copy.
func (f *Folder) IsCopy(p *Project) bool { return f.originalOf(p) != p }

// Text returns the lines that a project and all its conflict copies have. So an entry that is marked private in any
// of the files is left out.
func (f *Folder) Text(p *Project) shared.Text {
	t := p.Text()
	for _, other := range f.Copies(p) {
		version := *other
		version.Slug = p.Slug // the status line has that, if there is no name
		t = t.Within(version.Text())
	}
	return t
}

// originalOf returns the project that a file is a copy of, or else the file itself.
func (f *Folder) originalOf(p *Project) *Project {
	for _, original := range f.possibleOriginals(p) {
		if f.isCopyOf(p, original) {
			return original
		}
	}
	return p
}

// isCopyOf judges a file whose name extends the original's. It is a copy if both give one project name, or if it
// mostly repeats the original. If what was added looks like a machine's name and not like more of a slug, it is a copy
// unless it is plainly another project, as acme-EU.yaml may be.
func (f *Folder) isCopyOf(p, original *Project) bool {
	added := strings.TrimPrefix(p.Slug, original.Slug)
	if added == "" || strings.Contains(strings.ToLower(added), "conflict") {
		return true
	}
	texts, originals := f.read(p).ownWords(), f.read(original).ownWords()
	repeated := 0
	for _, s := range texts {
		if slices.Contains(originals, s) {
			repeated++
		}
	}
	if p.Name != "" && p.Name == original.Name || 2*repeated > len(texts) {
		return true
	}
	isSlug := func(s string) bool { return s == strings.ToLower(s) && !strings.Contains(s, " ") }
	isAnother := p.Name != "" && original.Name != "" && repeated == 0 && markerOf(p.root) == ""
	return isSlug(original.Slug) && !isSlug(added) && !isAnother
}

// ownWords are the summary, commitments and events, by which a copy is known.
func (p *Project) ownWords() (texts []string) {
	if p.Summary != "" {
		texts = append(texts, p.Summary)
	}
	for _, c := range p.Commitments {
		texts = append(texts, c.What)
	}
	for _, e := range p.Timeline {
		texts = append(texts, e.Event)
	}
	return texts
}

// possibleOriginals returns the other files whose slug starts this one's, shortest first.
func (f *Folder) possibleOriginals(p *Project) (found []*Project) {
	for i, r := range p.Slug + " " {
		if !strings.ContainsRune("- ._(", r) {
			continue
		}
		if other := f.bySlug[p.Slug[:i]]; other != nil && other != p {
			found = append(found, other)
		}
	}
	return found
}
