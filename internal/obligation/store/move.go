package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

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

// RestoredElsewhere returns the entries that left in one of the view's Moves, and that a restore has given to another
// workspace on this machine.
func (f *File) RestoredElsewhere() []*Obligation {
	return slices.DeleteFunc(slices.Clone(f.Others), func(o *Obligation) bool {
		return o.hasMoved() || !slices.Contains(f.Moves, o.Notes.Arrived.Archive)
	})
}

// UnmarkMoved takes MarkMoved back, and takes back what was RestoredElsewhere.
func (f *File) UnmarkMoved() {
	for _, o := range f.movable() {
		o.unmarkMoved()
	}
	for _, o := range f.RestoredElsewhere() {
		o.source.Set("workspace", f.Workspace.node())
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
			value := yamlfile.String(id)
			value.LineComment = field[1].LineComment
			node.Content = append(node.Content, field[0], value)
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
