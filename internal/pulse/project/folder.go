package project

import (
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/pulse/match"
)

// Folder lists the project files. It reads each one when it is first needed, and only once.
type Folder struct {
	files      []*Project
	isRead     map[*Project]bool
	bySlug     map[string]*Project
	namedAfter map[*Project][]*Project // the files whose names extend a project's, which may be copies of it
}

// NewFolder takes the paths of the files, in order.
func NewFolder(paths []string) *Folder {
	f := &Folder{isRead: map[*Project]bool{}, bySlug: map[string]*Project{}, namedAfter: map[*Project][]*Project{}}
	for _, path := range paths {
		p := &Project{Slug: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Path: path}
		f.files = append(f.files, p)
		if f.bySlug[p.Slug] == nil { // acme.yaml comes before acme.yml
			f.bySlug[p.Slug] = p
		}
	}
	for _, p := range f.files {
		for _, original := range f.possibleOriginals(p) {
			f.namedAfter[original] = append(f.namedAfter[original], p)
		}
	}
	return f
}

// Slugs returns the slug of every file, without reading any.
func (f *Folder) Slugs() []string {
	slugs := make([]string, len(f.files))
	for i, p := range f.files {
		slugs[i] = p.Slug
	}
	return slugs
}

// All returns every project, without the conflict copies.
func (f *Folder) All() (projects []*Project) {
	for _, p := range f.files {
		if !f.IsCopy(p) {
			projects = append(projects, f.read(p))
		}
	}
	return projects
}

// Get returns the file with exactly this slug, or nil.
func (f *Folder) Get(slug string) *Project {
	if p := f.bySlug[slug]; p != nil {
		return f.read(p)
	}
	return nil
}

// ByID is Get for a slug as someone typed it. It may come from a teammate, so it is never used in a path.
func (f *Folder) ByID(id string) *Project {
	id = strings.TrimSpace(id)
	if i := slices.IndexFunc(f.files, func(p *Project) bool { return match.Equal(p.Slug, id) }); i >= 0 && f.bySlug[id] == nil {
		return f.read(f.files[i])
	}
	return f.Get(id)
}

func (f *Folder) read(p *Project) *Project {
	if !f.isRead[p] {
		var data []byte
		data, p.Err = safefile.Read(p.Path, safefile.StoreLimit)
		if p.Err == nil {
			p.Err = p.parse(data)
		}
		f.isRead[p] = true
	}
	return p
}

// Marker says which file keeps a project private, and with what, or is "". A marker in a conflict copy counts, because
// either file may be the newer one.
func (f *Folder) Marker(p *Project) string {
	original := f.originalOf(p)
	for _, file := range append(f.Copies(original), f.read(original)) {
		if file.Err != nil {
			continue
		}
		if marker := markerOf(file.root); marker != "" {
			return filepath.Base(file.Path) + " says `" + marker + "`"
		}
	}
	return ""
}
