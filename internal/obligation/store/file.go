package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const (
	archiveAfter = 7 * text.Day
	// mostBroken is the number of invalid entries past which a file is no store. Each takes some 2 KB of memory.
	mostBroken = 50_000
)

// File is a store as read at one moment, with the edits made to it since.
type File struct {
	Store
	View
	Entries  []*Obligation // of the view's workspace
	Others   []*Obligation // of other workspaces, which are never changed
	Archived []Archived

	yaml       *yamlfile.File
	root       yamlfile.Value
	saved      state                  // as it was read
	byID       map[string]*Obligation // the first entry with each id, which has that id's notes
	lastNumber int                    // of the last id that newID gave out
}

// Archived is all that is left of an old entry.
type Archived struct{ ID, Name string }

func (s Store) parse(data []byte, saved state, view View) (*File, error) {
	parsed, err := yamlfile.Parse(s.Path, data, addListKey)
	if err != nil {
		return nil, err
	}
	f := &File{Store: s, View: view, yaml: parsed, root: parsed.Root(), saved: saved, byID: map[string]*Obligation{}}
	items := f.root
	if f.root.IsMapping() {
		top := f.root.Mapping()
		items = top.Get("obligations")
		if !top.Has("obligations") && !top.Has("archive") && f.root.Len() > 0 {
			f.root.Failf("must be a list of obligations, or have the key `obligations`")
		}
		for _, item := range requireList(top.Get("archive")) {
			entry := item.Apart().Mapping()
			f.Archived = append(f.Archived, Archived{entry.Get("id").Text(), entry.Get("name").Text()})
		}
	}
	broken := 0
	for _, item := range slices.DeleteFunc(requireList(items), yamlfile.Value.Missing) {
		o := reader{now: view.Now, zone: view.Zone}.read(item)
		f.include(o)
		if o.Err != nil && o.Status == Active {
			broken++
		}
		if broken > mostBroken {
			return nil, fmt.Errorf("%s: it holds more than the limit of %d entries that are not obligations", s.Path, mostBroken)
		}
	}
	f.estimateCreation()
	f.linkSuperseded()
	return f, f.root.Err()
}

// include sorts an entry by its workspace, and gives it its notes.
func (f *File) include(o *Obligation) {
	isFirst := o.ID != "" && f.byID[o.ID] == nil
	if isFirst {
		f.byID[o.ID], o.Notes = o, f.saved.Notes[o.ID]
	} else if o.ID != "" && o.Status == Active {
		o.source.Get("id").Failf("an earlier entry has this id; give this one another")
		o.Err = o.source.Err()
	}
	if !f.sees(o) {
		f.Others = append(f.Others, o)
		return
	}
	o.recoverFire(f.Now.Location())
	f.Entries = append(f.Entries, o)
}

// estimateCreation replaces each creation time that lies in the future. Entries are added at the end, so one was made
// no later than the next in the file, and no later than now.
func (f *File) estimateCreation() {
	latest := f.Now
	for _, o := range slices.Backward(f.Entries) {
		if clock.InFuture(o.Created, f.Now) {
			o.Created, o.createdAhead = latest, true
		} else if !o.Created.IsZero() {
			latest = o.Created
		}
	}
}

// linkSuperseded sets each entry's Newer. Of two with one dedup_key that were created together, the later in the file wins.
func (f *File) linkSuperseded() {
	newest := map[string]*Obligation{}
	for _, o := range f.Entries {
		if other := newest[o.DedupKey]; o.DedupKey != "" && (other == nil || !o.Created.Before(other.Created)) {
			newest[o.DedupKey] = o
		}
	}
	for _, o := range f.Entries {
		if o.Newer = newest[o.DedupKey]; o.Newer == o {
			o.Newer = nil
		}
	}
}

func requireList(v yamlfile.Value) []yamlfile.Value {
	if !v.IsList() && !v.Missing() {
		v.Failf("must be a list, each item of which starts with `- `")
		return nil
	}
	return slices.Clone(v.List())
}

var firstContent = text.Pattern(`(?m)^(?: *-\s|\[\]|\w)`)

// addListKey puts the key `obligations:` before a bare list that is followed by `archive:`. Hand-written files have
// that layout, and it is not valid YAML.
func addListKey(source string) string {
	first := firstContent().FindStringIndex(source)
	if first == nil || !strings.ContainsAny(source[first[0]:first[1]], "-[") || !strings.Contains(source, "\narchive:") {
		return source
	}
	if source[first[0]] == '[' {
		return source[:first[0]] + "obligations: " + source[first[0]:]
	}
	return source[:first[0]] + "obligations:\n" + source[first[0]:]
}

// list is the sequence of entries, ready to be edited.
func (f *File) list() yamlfile.Value {
	f.root = f.yaml.Own(yamlfile.Items())
	if f.root.IsMapping() {
		return f.root.Mapping().Own("obligations", yamlfile.Items())
	}
	return f.root
}

// state returns what the state file should hold, and whether that differs from what it held.
func (f *File) state() (current state, changed bool) {
	current = state{f.saved.LastID, map[string]Notes{}}
	if f.lastNumber > 0 {
		current.LastID = idOf(f.Now, f.lastNumber)
	}
	maps.Copy(current.Notes, f.saved.Notes)
	for id, o := range f.byID {
		if current.Notes[id] = o.Notes; o.Notes == (Notes{}) {
			delete(current.Notes, id)
		}
	}
	return current, current.LastID != f.saved.LastID || !maps.Equal(current.Notes, f.saved.Notes)
}

// Changed reports whether an edit would have anything to save.
func (f *File) Changed() bool {
	_, changed := f.state()
	return changed || f.yaml.Edited()
}

// Update is Store.Edit with the view that f was read with. change gets a new reading, and f stays as it is.
func (f *File) Update(ctx context.Context, change func(*File) error) error {
	return f.Edit(ctx, f.View, change)
}

// Find returns the entry with an id, or nil.
func (f *File) Find(id string) *Obligation {
	if i := slices.IndexFunc(f.Entries, func(o *Obligation) bool { return strings.EqualFold(o.ID, id) }); i >= 0 {
		return f.Entries[i]
	}
	return nil
}

// Has reports whether an entry or the archive has this id.
func (f *File) Has(id string) bool {
	return f.Find(id) != nil || slices.ContainsFunc(f.Archived, func(a Archived) bool { return a.ID == id })
}

// Active returns the active entries.
func (f *File) Active() []*Obligation {
	return slices.DeleteFunc(slices.Clone(f.Entries), func(o *Obligation) bool { return o.Status != Active })
}

// Archive moves the closed entries that are over a week old to the archive, and returns how many. An entry that one of
// them superseded is expired, because the archive keeps no dedup_key and it would start to fire again.
func (f *File) Archive() int {
	isOld := func(o *Obligation) bool {
		isOwed := o.Notes.Running != 0 // the owner has yet to hear how its action ended
		return o.Status != Active && !o.Created.IsZero() && f.Now.Sub(o.Created) > archiveAfter && !o.JustFired(f.Now) && !isOwed
	}
	var old []yamlfile.Value
	var stubs []yamlfile.Node
	var kept []*Obligation
	for _, o := range f.Entries {
		if isOld(o) {
			old = append(old, o.source.Value)
			stubs = append(stubs, yamlfile.Object(yamlfile.Key("id", yamlfile.String(o.ID)), yamlfile.Key("name", yamlfile.String(o.Name))))
			f.Archived, o.Notes = append(f.Archived, Archived{o.ID, o.Name}), Notes{}
			continue
		}
		kept = append(kept, o)
		if o.Status == Active && o.Newer != nil && isOld(o.Newer) {
			o.SetStatus(Expired)
		}
	}
	if len(old) == 0 {
		return 0
	}
	f.Entries = kept
	f.list().Remove(old...)
	if f.root.IsList() {
		f.root = f.yaml.Nest("obligations")
	}
	f.root.Mapping().Own("archive", yamlfile.Items()).Append(stubs...)
	return len(old)
}
