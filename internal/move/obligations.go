package move

import (
	"context"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/reconcile"
)

// In an archive, a project's store holds only the entries that the workspace sends. A restore merges them into this
// machine's store.

// editOwn calls change for each project's store in which the workspace has entries.
func editOwn(ctx context.Context, r *reconcile.Reconciler, dryRun bool, change func(*store.File) error) error {
	stores, err := store.Projects()
	if err != nil {
		return err
	}
	checker := obligation.Checker{Config: r.Config, Clock: r.Clock, DryRun: dryRun}
	for _, s := range stores {
		f, err := s.Read(checker.ScheduledView(s))
		if err == nil && len(f.Entries)+len(f.RestoredElsewhere()) > 0 {
			err = f.Update(ctx, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addObligations adds the workspace's entries. With an archive's ID it marks them as gone from this machine.
func (e *Exported) addObligations(ctx context.Context, r *reconcile.Reconciler, movedIn string) error {
	for _, path := range obligation.StoresInUse(r.Config.Dir) {
		if !store.At(path).IsProjects() && safefile.Exists(path) {
			e.Warnings = append(e.Warnings, "the obligations in "+path+" belong to no project, and stay behind; copy that file yourself")
		}
	}
	return editOwn(ctx, r, movedIn == "", func(f *store.File) error {
		if slices.ContainsFunc(f.Entries, func(o *store.Obligation) bool { return !o.CanBeSet() }) {
			e.Warnings = append(e.Warnings, f.Path+" has text that is no obligation, which stays behind; see `obligations-check list --all-projects`")
		}
		parcel, err := f.Pack()
		if err != nil || parcel.Entries == nil {
			return err
		}
		if movedIn != "" {
			f.MarkMoved(movedIn)
		}
		entries, notes := e.From.namesOf(f.Store)
		e.add(entries, parcel.Entries)
		e.add(notes, parcel.Notes)
		e.Projects = slices.Compact(append(e.Projects, f.Project))
		return nil
	})
}

// takeBackObligations refuses while another workspace on this machine has them, since that one may be sending them.
func takeBackObligations(ctx context.Context, r *reconcile.Reconciler) error {
	refuse := func(f *store.File) error {
		for _, o := range f.RestoredElsewhere() {
			if !o.Workspace.IsGone() {
				return fmt.Errorf("nothing was undone: the export has been restored into %s, which has its obligations now; "+
					"to go on here, run `reconcile remove` there, move that folder aside, and try again", o.Workspace.Dir())
			}
		}
		return nil
	}
	if err := editOwn(ctx, r, true, refuse); err != nil {
		return err
	}
	return editOwn(ctx, r, false, func(f *store.File) error {
		f.UnmarkMoved()
		return nil
	})
}

// namesOf returns the names that a store's two files have in an archive.
func (f Folders) namesOf(s store.Store) (entries, notes string) {
	home, files := Folders{Home: f.Home}, s.Files()
	return home.nameOf(files[0]), home.nameOf(files[1])
}

// merge is the part of a restore that concerns one store.
type merge struct {
	store.Store
	view     store.View
	from     store.Source
	arriving []*store.Obligation
	planned  []store.Merged
}

// planMerges adds a step for each entry that arrives, and for each that left this machine and has ended since.
func (r *Restore) planMerges(a *Archive, paths pathMap) error {
	stores, err := store.Projects()
	if err != nil {
		return err
	}
	for _, name := range a.names() {
		if s, isStore := r.To.storeOf(name); isStore && !slices.Contains(stores, s) {
			stores = append(stores, s)
		}
	}
	dir := r.To.Workspace
	view := store.View{Now: a.Created, Zone: time.UTC, Workspace: store.NewWorkspace(dir, a.Prefix), LeavesUnmarked: !dir.IsMain(), Moves: a.Moves}
	from := store.Source{Archive: a.id(), Workspace: string(a.From.Workspace), Packed: a.Created}
	for _, s := range stores {
		entries, notes := r.To.namesOf(s)
		m, mapped := merge{Store: s, view: view, from: from}, map[string][]Mapped{}
		m.arriving, err = s.Unpack(store.Parcel{Entries: a.files[entries], Notes: a.files[notes]}, view, func(o *store.Obligation, entry yamlfile.Mapping) {
			mapped[entryName(entries, o.ID, o.Label())], _ = paths.inSettings(entry, "condition", "action")
		})
		if err != nil {
			return fmt.Errorf("the archive's obligations cannot be read: %w", err)
		}
		if safefile.Exists(s.Path) {
			m.arriving = slices.DeleteFunc(m.arriving, func(o *store.Obligation) bool { return !r.isOwed(entryName(entries, o.ID, o.Label())) })
		}
		f, err := s.Read(view)
		if err != nil && len(m.arriving) > 0 {
			return err
		} else if err != nil { // it is none of this workspace's business
			continue
		}
		m.planned = f.Merge(m.arriving, from)
		for _, one := range m.planned {
			name := entryName(entries, one.ID, one.Name)
			r.Steps = append(r.Steps, Step{
				Action: Action(one.Effect), Path: s.Path, Obligation: one.Name, ID: one.ID, NewID: one.NewID, Mapped: mapped[name], name: name,
			})
		}
		if len(m.planned) > 0 {
			r.merges = append(r.merges, m)
		}
	}
	return nil
}

// entryName names an obligation in an archive.
func entryName(file, id, label string) string { return fmt.Sprintf("%s, under %s %q", file, id, label) }

// perform fails if the merge would no longer be as planned.
func (m merge) perform(ctx context.Context) error {
	return m.Edit(ctx, m.view, func(f *store.File) error {
		if !slices.Equal(f.Merge(m.arriving, m.from), m.planned) {
			return errChanged(m.Path)
		}
		return nil
	})
}
