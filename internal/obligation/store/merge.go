package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/yamlfile"
)

// Source is the archive from which entries arrive.
type Source struct {
	Archive   string    `json:"archive"`   // its ID
	Workspace string    `json:"workspace"` // the folder that was exported
	Packed    time.Time `json:"packed"`
}

// supersedes reports whether this is a later archive of the same workspace, as a move is after a trial with a backup.
func (s Source) supersedes(earlier Source) bool {
	return s.Workspace == earlier.Workspace && s.Archive != earlier.Archive && s.Packed.After(earlier.Packed)
}

// Arrival is how an entry has come to this machine.
type Arrival struct {
	Source
	FirstID string `json:"first_id"` // its id where it was made, which stays however often it gets another
	Digest  string `json:"digest"`
}

func (o *Obligation) firstID() string { return cmp.Or(o.Notes.Arrived.FirstID, o.ID) }

// Effect is what a merge does about one entry.
type Effect string

// The effects. An entry is replaced or removed only if the archive has its later state, and it has not been changed here.
const (
	Added     Effect = "create"
	Replaced  Effect = "replace"
	Removed   Effect = "remove"
	Unchanged Effect = "same"
	Differs   Effect = "conflict" // the entry here stays
)

// Merged is one entry of a merge.
type Merged struct {
	Effect   Effect
	ID, Name string
	NewID    string // if another entry here has the ID
}

// Merge makes entries from another machine the view's workspace's. It finds them again if it is repeated.
func (f *File) Merge(arriving []*Obligation, from Source) (merged []Merged) {
	here := slices.DeleteFunc(slices.Concat(f.Entries, f.Others), func(o *Obligation) bool { return !o.CanBeSet() || o.hasMoved() && !f.sees(o) })
	var added []*Obligation
	for _, o := range arriving {
		o.Notes.Arrived = Arrival{from, o.firstID(), o.digest()}
		if i := slices.IndexFunc(here, func(old *Obligation) bool { return f.isCopyOf(old, o) }); i >= 0 {
			merged = append(merged, Merged{Effect: f.update(here[i], o, from), ID: o.ID, Name: o.Label()})
			here = slices.Delete(here, i, i+1)
		} else {
			added = append(added, o)
		}
	}
	return slices.Concat(merged, f.removeEnded(here, from), f.addArriving(added))
}

// isCopyOf reports whether an entry here and one that arrives are one obligation. Each machine gives out ids by itself,
// so the id alone does not tell.
func (f *File) isCopyOf(here, arriving *Obligation) bool {
	if here.firstID() != arriving.firstID() {
		return false
	}
	if here.ID == "" {
		return here.Name == arriving.Name && f.sees(here)
	}
	madeTogether := here.source.Get("created").Apart().Text() == arriving.source.Get("created").Apart().Text()
	return madeTogether && (f.sees(here) || here.Name == arriving.Name) || here.hasMoved() && here.Name == arriving.Name
}

// lastShared returns the digest that an entry had when it left this machine, or when it came in an earlier archive. It
// is "" if the archive's workspace is not known to have gone on from this entry.
func (f *File) lastShared(o *Obligation, from Source) string {
	switch {
	case o.hasMoved():
		return o.moved.digest
	case f.sees(o) && from.supersedes(o.Notes.Arrived.Source):
		return o.Notes.Arrived.Digest
	}
	return ""
}

// update puts an entry that arrives in the place of its copy here, if that loses nothing.
func (f *File) update(old, o *Obligation, from Source) Effect {
	shared, isEqual := f.lastShared(old, from), old.digest() == o.digest()
	switch {
	case !f.sees(old):
		return Differs
	case isEqual && shared == "" && old.Workspace == f.Workspace:
		return Unchanged
	case isEqual, old.digest() == shared:
		old.Notes = o.Notes
		old.source.Patch(old.source.Copy(), o.copyWith(old.ID, f.Workspace))
		return Replaced
	}
	f.keep(old)
	return Differs
}

// removeEnded is given the entries here of which no copy arrives. Those that the other machine had have ended there.
func (f *File) removeEnded(here []*Obligation, from Source) (merged []Merged) {
	var ended []yamlfile.Value
	for _, old := range here {
		switch f.lastShared(old, from) {
		case "":
		case old.digest():
			ended, old.Notes = append(ended, old.source.Value), Notes{}
			merged = append(merged, Merged{Effect: Removed, ID: old.ID, Name: old.Label()})
		default:
			f.keep(old)
			merged = append(merged, Merged{Effect: Differs, ID: old.ID, Name: old.Label()})
		}
	}
	if len(ended) > 0 {
		f.list().Remove(ended...)
	}
	return merged
}

// keep makes an entry that was edited after it had moved away the workspace's again.
func (f *File) keep(o *Obligation) {
	if o.hasMoved() {
		o.unmarkMoved()
		o.source.Set("workspace", f.Workspace.node())
	}
}

// addArriving adds entries that have no copy here. One whose id is taken gets another.
func (f *File) addArriving(added []*Obligation) (merged []Merged) {
	taken := map[string]bool{}
	for _, o := range slices.Concat(f.Entries, f.Others) {
		taken[strings.ToLower(o.ID)] = true
	}
	var items []yamlfile.Node
	for _, o := range added {
		one, id := Merged{Effect: Added, ID: o.ID, Name: o.Label()}, o.ID
		for n := 2; id != "" && taken[strings.ToLower(id)]; n++ {
			id = o.firstID() + "-" + strconv.Itoa(n)
			one.NewID = id
		}
		if slices.Contains(f.Archived, Archived{o.ID, o.Name}) { // it has ended here
			one = Merged{Effect: Differs, ID: o.ID, Name: o.Label()}
		} else if items = append(items, o.copyWith(id, f.Workspace)); id != "" {
			taken[strings.ToLower(id)], f.byID[id] = true, o
		}
		merged = append(merged, one)
	}
	if len(items) > 0 {
		f.list().Append(items...)
	}
	return merged
}
