package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
)

// Workspaces share a store, so a workspace that moves takes along its entries, and never the file.

// movedKey marks an entry that an export has taken to another machine. No workspace here sends it.
const movedKey = "moved_away"

// movedAway names that export's archive, and has the digest that the entry had then.
type movedAway struct{ archive, digest string }

func (o *Obligation) hasMoved() bool { return o.moved.archive != "" }

// digest covers what an entry says, apart from its id and its marks. Layout and comments do not count.
func (o *Obligation) digest() string {
	var data func(v yamlfile.Value) any
	data = func(v yamlfile.Value) any {
		parts := map[string]any{}
		switch {
		case v.IsMapping():
			for key, value := range v.Mapping().All {
				parts[key] = data(value)
			}
		case v.IsList():
			for i, item := range v.List() {
				parts[strconv.Itoa(i)] = data(item)
			}
		default:
			return v.Text()
		}
		return parts
	}
	content := map[string]any{}
	for key, value := range o.source.All {
		if key != "id" && key != "workspace" && key != movedKey {
			content[key] = data(value.Apart())
		}
	}
	encoded, _ := json.Marshal(content) // it holds only maps and texts
	return fmt.Sprintf("%x", sha256.Sum256(encoded))[:12]
}

// movable returns the view's entries, without any stray lines of text.
func (f *File) movable() []*Obligation {
	return slices.DeleteFunc(slices.Clone(f.Entries), func(o *Obligation) bool { return !o.CanBeSet() })
}

// MarkMoved notes in each of the view's entries that it has left in an archive.
func (f *File) MarkMoved(archive string) {
	for _, o := range f.movable() {
		o.source.Set(movedKey, yamlfile.Flow(yamlfile.Object(given("archive", archive), given("digest", o.digest()))))
	}
}

// UnmarkMoved takes MarkMoved back.
func (f *File) UnmarkMoved() {
	for _, o := range f.movable() {
		o.unmarkMoved()
	}
}

func (o *Obligation) unmarkMoved() {
	if o.hasMoved() {
		o.source.Patch(yamlfile.Object(given(movedKey, o.moved.archive)), yamlfile.Object())
	}
}

// copyWith returns the entry as it is written, with its comments and unknown keys, but with this id and workspace.
func (o *Obligation) copyWith(id string, owner Workspace) yamlfile.Node {
	node := o.source.CopyEntry()
	fields := slices.Collect(slices.Chunk(node.Content, 2))
	node.Content = nil
	for _, field := range fields {
		if key := field[0].Value; key == "id" && id != o.ID {
			node.Content = append(node.Content, field[0], yamlfile.String(id))
		} else if key != "workspace" && key != movedKey {
			node.Content = append(node.Content, field...)
		}
	}
	node.Content = append(node.Content, yamlfile.Object(yamlfile.Key("workspace", owner.node())).Content...)
	return node
}

// Parcel is one workspace's part of a store: the content of the store's two Files, if they held nothing else.
type Parcel struct{ Entries, Notes []byte }

// Pack returns the view's entries. If there are none, it returns the zero Parcel.
func (f *File) Pack() (Parcel, error) {
	var items []yamlfile.Node
	saved := state{Notes: map[string]Notes{}}
	for _, o := range f.movable() {
		items = append(items, o.copyWith(o.ID, Workspace{}))
		if o.Notes != (Notes{}) {
			saved.Notes[o.ID] = o.Notes
		}
	}
	if len(items) == 0 {
		return Parcel{}, nil
	}
	entries, err := yamlfile.Marshal(yamlfile.Items(items...))
	notes, notesErr := json.Marshal(saved)
	return Parcel{[]byte(entries), notes}, cmp.Or(err, notesErr)
}

// Unpack returns the entries of a parcel for this store, after adapt has edited each.
func (s Store) Unpack(p Parcel, view View, adapt func(o *Obligation, entry yamlfile.Mapping)) ([]*Obligation, error) {
	if p.Entries == nil {
		return nil, nil
	}
	var saved state
	if err := safefile.DecodeJSON(p.Notes, &saved); err != nil {
		return nil, err
	}
	before, err := s.parse(p.Entries, saved, view)
	if err != nil {
		return nil, err
	}
	// An entry may still name a workspace, through a YAML merge. All in a parcel are taken, whatever they name.
	all := func(f *File) []*Obligation { return slices.Concat(f.movable(), f.Others) }
	for _, o := range all(before) {
		adapt(o, o.source)
	}
	adapted, err := before.yaml.Bytes()
	if err != nil {
		return nil, err
	}
	after, err := s.parse(adapted, saved, view)
	if err != nil {
		return nil, err
	}
	for id, o := range after.byID {
		if old := before.byID[id]; old != nil && old.AwaitsApproval() { // the owner is not asked again because a folder has moved
			o.Notes.Pending = o.Proposal()
		}
	}
	return all(after), nil
}

// Effect is what a merge does about one entry.
type Effect string

// The effects. An entry is replaced or removed only if it left in one of the view's Moves, and is still as it was then.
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
func (f *File) Merge(arriving []*Obligation) (merged []Merged) {
	here := slices.DeleteFunc(slices.Concat(f.Entries, f.Others), func(o *Obligation) bool { return !o.CanBeSet() || o.hasMoved() && !f.sees(o) })
	isOutdated := func(o *Obligation) bool { return o.hasMoved() && o.moved.digest == o.digest() }
	var added []*Obligation
	for _, o := range arriving {
		i := slices.IndexFunc(here, func(old *Obligation) bool { return f.isCopyOf(old, o) })
		if i < 0 {
			added = append(added, o)
			continue
		}
		old, effect := here[i], Differs
		here = slices.Delete(here, i, i+1)
		switch isEqual := old.digest() == o.digest(); {
		case !f.sees(old):
		case isEqual && !old.hasMoved() && old.Workspace == f.Workspace:
			effect = Unchanged
		case isEqual, isOutdated(old):
			effect, old.Notes = Replaced, o.Notes
			old.source.Patch(old.source.Copy(), o.copyWith(old.ID, f.Workspace))
		default:
			f.keep(old)
		}
		merged = append(merged, Merged{Effect: effect, ID: o.ID, Name: o.Label()})
	}

	// What left this machine and has not come back has ended on the other.
	taken := map[string]bool{}
	for _, o := range slices.Concat(f.Entries, f.Others) {
		taken[strings.ToLower(o.ID)] = true
	}
	var ended []yamlfile.Value
	for _, old := range here {
		if isOutdated(old) {
			ended, old.Notes = append(ended, old.source.Value), Notes{}
			merged = append(merged, Merged{Effect: Removed, ID: old.ID, Name: old.Label()})
		} else if old.hasMoved() {
			f.keep(old)
			merged = append(merged, Merged{Effect: Differs, ID: old.ID, Name: old.Label()})
		}
	}
	if len(ended) > 0 {
		f.list().Remove(ended...)
	}

	var items []yamlfile.Node
	for _, o := range added {
		one, id := Merged{Effect: Added, ID: o.ID, Name: o.Label()}, o.ID
		for n := 2; id != "" && taken[strings.ToLower(id)]; n++ {
			id = o.ID + "-" + strconv.Itoa(n)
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

// keep makes an entry that was edited after it had moved away the workspace's again.
func (f *File) keep(o *Obligation) {
	if o.hasMoved() {
		o.unmarkMoved()
		o.source.Set("workspace", f.Workspace.node())
	}
}

// isCopyOf reports whether an entry here and one that arrives are one obligation. Each machine gives out ids by itself,
// so the id alone does not tell.
func (f *File) isCopyOf(here, arriving *Obligation) bool {
	if here.ID != arriving.ID {
		isRenumbered := strings.HasPrefix(here.ID, arriving.ID+"-")
		return isRenumbered && f.sees(here) && here.digest() == arriving.digest()
	}
	if here.ID == "" {
		return here.Name == arriving.Name && f.sees(here)
	}
	madeTogether := here.source.Get("created").Apart().Text() == arriving.source.Get("created").Apart().Text()
	return madeTogether && (f.sees(here) || here.Name == arriving.Name) || here.hasMoved() && here.Name == arriving.Name
}
