package pulse

import (
	"path/filepath"
	"slices"
	"strings"
)

// isPrivate reports whether nothing of a project may be sent, not even its name. It is false for nil.
func (folder *projectFolder) isPrivate(pr *project) bool {
	return pr != nil && folder.whyPrivate(pr) != ""
}

// anyPrivate reports whether any project of an answer is private. It takes what draft.slugs returned.
func (folder *projectFolder) anyPrivate(slugs string) bool {
	return slices.ContainsFunc(strings.Split(slugs, slugSeparator), func(slug string) bool { return folder.isPrivate(folder.byID(slug)) })
}

// whyPrivate tells the owner why a project is private, or returns "". A marker in a conflict copy counts, because
// either file may be the newer one. So does a file that cannot be read, because it may hold a marker.
func (folder *projectFolder) whyPrivate(pr *project) string {
	original := folder.originalOf(pr)
	for _, file := range folder.versions(original) {
		switch name := filepath.Base(file.path); {
		case file.mark.Private != "":
			return name + " says `" + file.mark.Private + "`"
		case file.err != nil:
			return name + " cannot be read"
		}
	}
	if folder.optIn && !original.mark.Shared {
		return "pulse.share is opt-in, and " + filepath.Base(original.path) + " does not say `share: true`"
	}
	return ""
}

// versions returns a project and then its conflict copies, all read.
func (folder *projectFolder) versions(pr *project) []*project {
	folder.indexNames()
	all := []*project{folder.open(pr)}
	for _, other := range folder.namedAfter[pr] {
		if folder.isCopyOf(other, pr) {
			all = append(all, folder.open(other))
		}
	}
	return all
}

// isConflictCopy reports whether a file is a copy that sync made of another, such as acme-LAPTOP.yaml beside
// acme.yaml. A copy is no project of its own.
func (folder *projectFolder) isConflictCopy(pr *project) bool { return folder.originalOf(pr) != pr }

// originalOf returns the project that a file is a copy of, or else the file itself.
func (folder *projectFolder) originalOf(pr *project) *project {
	folder.indexNames()
	for _, original := range folder.namesakes(pr) {
		if folder.isCopyOf(pr, original) {
			return original
		}
	}
	return pr
}

// isCopyOf judges a file whose name extends the original's. It is a copy if both give one project name, or if it
// mostly repeats the original. If what was added looks like a machine's name and not like more of a slug, it is a copy
// unless it is plainly another project, as acme-EU.yaml may be.
func (folder *projectFolder) isCopyOf(pr, original *project) bool {
	added := strings.TrimPrefix(pr.Slug, original.Slug)
	if added == "" || strings.Contains(strings.ToLower(added), "conflict") {
		return true
	}
	folder.open(pr)
	folder.open(original)
	repeated := 0
	for _, s := range pr.texts {
		if slices.Contains(original.texts, s) {
			repeated++
		}
	}
	if pr.Name != "" && pr.Name == original.Name || 2*repeated > len(pr.texts) {
		return true
	}
	isSlug := func(s string) bool { return s == strings.ToLower(s) && !strings.Contains(s, " ") }
	isAnother := pr.Name != "" && original.Name != "" && repeated == 0 && pr.mark.Private == ""
	return isSlug(original.Slug) && !isSlug(added) && !isAnother
}

// namesakes returns the other files whose slug starts this one's, shortest first.
func (folder *projectFolder) namesakes(pr *project) (found []*project) {
	for i, r := range pr.Slug + " " {
		if !strings.ContainsRune("- ._(", r) {
			continue
		}
		if other := folder.bySlug[pr.Slug[:i]]; other != nil && other != pr {
			found = append(found, other)
		}
	}
	return found
}

// indexNames relates the files by their names, once, so that no question compares every file with every other.
func (folder *projectFolder) indexNames() {
	if folder.bySlug != nil {
		return
	}
	folder.bySlug = map[string]*project{}
	folder.namedAfter = map[*project][]*project{}
	for _, pr := range folder.projects {
		if folder.bySlug[pr.Slug] == nil { // acme.yaml comes before acme.yml
			folder.bySlug[pr.Slug] = pr
		}
	}
	for _, pr := range folder.projects {
		for _, original := range folder.namesakes(pr) {
			folder.namedAfter[original] = append(folder.namedAfter[original], pr)
		}
	}
}
