package move

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/obligation/store"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Action is what a restore does about one file or obligation.
type Action string

// The actions. A file is replaced or removed only when a workspace returns to the machine that it left, and only if it
// is still as it was exported from there. For an obligation, see store.Effect.
const (
	Create   = Action(store.Added)
	Replace  = Action(store.Replaced)
	Remove   = Action(store.Removed)
	Same     = Action(store.Unchanged)
	Conflict = Action(store.Differs) // the one here stays
)

// Step is one file of a restore, or one obligation in a file.
type Step struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// Obligation is the name of one, or "" for a file. It gets a NewID if another here has its ID.
	Obligation string   `json:"obligation,omitempty"`
	ID         string   `json:"id,omitempty"`
	NewID      string   `json:"new_id,omitempty"`
	Mapped     []Mapped `json:"mapped,omitempty"`

	name      string
	old, data []byte
}

// RestoreOptions are the flags of `reconcile restore`.
type RestoreOptions struct {
	Host string // replaces `host:`, unless it is ""
	Keep bool   // go on although files differ
}

// Restore is what it takes to unpack an archive on this machine.
type Restore struct {
	Manifest
	To    Folders
	Steps []Step
	// Supply are the paths of the secrets that are neither in the archive nor here.
	Supply []string
	// Unmapped are the settings and the secret files that mention an old path, and stay as they are.
	Unmapped []string
	// InUse is true if the archive has been restored and applied before. It is then out of date, and the Steps have only
	// what Keep left out, and the secrets and the stores that are missing.
	InUse bool

	options    RestoreOptions
	retirement state.Retirement
	leftOut    notRestored // by the last restore
	merges     []merge
}

// notRestored has the names in an archive of what Keep has left out.
type notRestored struct {
	Names []string `json:"names,omitempty"`
}

func notRestoredFile(dir workspace.Dir) safefile.Store[notRestored] {
	return safefile.Store[notRestored]{Path: dir.State("not-restored.json")}
}

// isOwed reports whether a part of the archive has yet to be restored.
func (r *Restore) isOwed(name string) bool { return !r.InUse || slices.Contains(r.leftOut.Names, name) }

// PlanRestore compares an archive with this machine. It writes nothing.
func PlanRestore(a *Archive, dir workspace.Dir, options RestoreOptions) (*Restore, error) {
	to, homeErr := foldersOf(dir)
	retirement, err := state.RetirementFile(dir).Load()
	leftOut, leftOutErr := notRestoredFile(dir).Load()
	if err := cmp.Or(homeErr, err, leftOutErr); err != nil {
		return nil, err
	}
	r := &Restore{Manifest: a.Manifest, To: to, options: options, retirement: retirement, leftOut: leftOut}
	for _, name := range a.names() {
		if to.pathOf(name) == "" || !to.isRoutine(name) && !slices.Contains(a.Secrets, name) {
			return nil, fmt.Errorf("the archive is refused: %q leads outside the files that Keeptime keeps", name)
		}
	}
	record := state.LastApply(dir)
	r.InUse = len(record.Places) > 0 && slices.Contains(record.Moves, a.id()) && !state.IsRetired(dir)
	for _, name := range a.Secrets {
		if path := cmp.Or(to.pathOf(name), name); a.Digests[name] == "" && !safefile.Exists(path) {
			r.Supply = append(r.Supply, path)
		}
	}
	paths := newPathMap(a.From, to)
	if err := r.planFiles(a, paths); err != nil {
		return nil, err
	}
	return r, r.planMerges(a, paths)
}

func (r *Restore) planFiles(a *Archive, paths pathMap) error {
	// superseded are this machine's files of which the archive has the later state.
	var superseded map[string]string
	if slices.Contains(a.Moves, r.retirement.ID) {
		superseded = r.retirement.Exported
	}
	names := slices.AppendSeq(a.names(), maps.Keys(superseded))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		isMissingSecret := slices.Contains(a.Secrets, name) && !safefile.Exists(r.To.pathOf(name))
		if _, isStore := r.To.storeOf(name); isStore || !r.isOwed(name) && !isMissingSecret {
			continue
		}
		data, isWanted := a.files[name]
		step := Step{Path: r.To.pathOf(name), name: name, data: data}
		var err error
		if step.old, err = safefile.ReadOptional(step.Path, sizeLimit); err != nil {
			return err
		}
		if isWanted {
			if step.data, err = r.adapt(&step, paths); err != nil {
				return err
			}
		}
		isHere := safefile.Exists(step.Path)
		switch isSuperseded := superseded[name] == digest(step.old); {
		case !isWanted && isHere && isSuperseded:
			step.Action = Remove
		case !isWanted:
			continue
		case !isHere:
			step.Action = Create
		case bytes.Equal(step.old, step.data):
			step.Action = Same
		case isSuperseded:
			step.Action = Replace
		default:
			step.Action = Conflict
		}
		r.Steps = append(r.Steps, step)
	}
	return nil
}

// adapt returns a file's content as this machine needs it.
func (r *Restore) adapt(step *Step, paths pathMap) ([]byte, error) {
	switch {
	case step.name == configName:
		return config.Edited(r.To.Workspace, step.data, func(root yamlfile.Mapping) error {
			var left []string
			step.Mapped, left = paths.inSettings(root)
			for _, setting := range left {
				r.Unmapped = append(r.Unmapped, setting+" in keeptime.yaml")
			}
			if r.options.Host != "" {
				root.Set("host", yamlfile.Word(r.options.Host))
			}
			return nil
		})
	case slices.Contains(recordsWithPaths, step.name):
		if record, err := yamlfile.ParseJSON(step.name, step.data); err == nil { // whatever reads a damaged one reports it
			paths.inSettings(record.Root().Mapping())
			return record.Bytes()
		}
	case slices.Contains(r.Secrets, step.name) && paths.mentions(string(step.data)) > 0:
		r.Unmapped = append(r.Unmapped, "the secret file "+step.Path)
	}
	return step.data, nil
}

// Count is the number of steps with any of the actions.
func (r *Restore) Count(actions ...Action) (n int) {
	for _, step := range r.Steps {
		if slices.Contains(actions, step.Action) {
			n++
		}
	}
	return n
}

// IsDone reports whether nothing is left to write.
func (r *Restore) IsDone() bool {
	return r.Count(Create, Replace, Remove) == 0 && !state.IsRetired(r.To.Workspace)
}

// Err says why the restore cannot be performed.
func (r *Restore) Err() error {
	// The records only make sense together. A mix of two workspaces' would repeat messages, or lose slots or the owner.
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Action == Conflict && strings.HasPrefix(s.name, inState) }) {
		return fmt.Errorf("nothing was restored, because %s has records of its own, which --keep cannot mix with the archive's; "+
			"move those aside, or restore into another --workspace", r.To.Workspace.State())
	}
	if r.Count(Conflict) > 0 && !r.options.Keep {
		return errors.New("nothing was restored, because it would overwrite what is marked with !; " +
			"move each such file or obligation aside, or give --keep to leave them and restore the rest")
	}
	return nil
}

// Perform writes the files. The workspace counts as retired until the last is written, so that half a routine never runs.
func (r *Restore) Perform(ctx context.Context) error {
	if err := r.Err(); err != nil || r.IsDone() {
		return err
	}
	dir := r.To.Workspace
	unlock, err := safefile.Lock(ctx, state.ApplyLock(dir), safefile.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if r.InUse { // its jobs go on
		return r.write(ctx)
	}
	marker := state.RetirementFile(dir)
	r.retirement.Restoring = true
	if err := marker.Save(r.retirement); err != nil {
		return err
	}
	if err := r.write(ctx); err != nil {
		return errors.Join(err, state.CheckActive(dir))
	}
	return safefile.Remove(marker.Path)
}

// write merges the obligations after the files, so that the workspace which they name exists.
func (r *Restore) write(ctx context.Context) error {
	var leftOut []string
	for _, step := range r.Steps {
		if step.Action == Conflict {
			leftOut = append(leftOut, step.name)
		}
		if err := cmp.Or(ctx.Err(), step.perform()); err != nil {
			return err
		}
	}
	for _, m := range r.merges {
		if err := cmp.Or(ctx.Err(), m.perform(ctx)); err != nil {
			return err
		}
	}
	if slices.Equal(leftOut, r.leftOut.Names) {
		return nil
	}
	return notRestoredFile(r.To.Workspace).Save(notRestored{leftOut})
}

func errChanged(path string) error { return fmt.Errorf("%s has changed since the plan was made", path) }

// perform fails if the file has changed since the plan was made.
func (s Step) perform() error {
	switch {
	case s.Action == Same, s.Action == Conflict, s.Obligation != "":
		return nil
	case s.Action == Create:
		if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
			return err
		}
		return safefile.Create(s.Path, s.data)
	}
	if current, err := safefile.Read(s.Path, sizeLimit); err != nil || !bytes.Equal(current, s.old) {
		return cmp.Or(err, errChanged(s.Path))
	}
	if s.Action == Remove {
		return safefile.Remove(s.Path)
	}
	return safefile.Write(s.Path, s.data)
}
