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
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Action is what a restore does about one file.
type Action string

// The actions. A file is replaced or removed only when a workspace returns to the machine that it left, and only if that
// file is still as it was exported from there.
const (
	Create   Action = "create"
	Replace  Action = "replace"
	Remove   Action = "remove"
	Same     Action = "same"
	Conflict Action = "conflict" // the file here differs, and stays
)

// Step is one file of a restore.
type Step struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// Mapped counts the old machine's paths in it that become this one's.
	Mapped int `json:"paths_mapped,omitempty"`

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
	// InUse is true if the archive has been restored and applied before. Its files are then out of date.
	InUse bool

	options    RestoreOptions
	retirement state.Retirement
}

// PlanRestore compares an archive with this machine. It writes nothing.
func PlanRestore(a *Archive, dir workspace.Dir, options RestoreOptions) (*Restore, error) {
	to, homeErr := foldersOf(dir)
	retirement, err := state.RetirementFile(dir).Load()
	if err := cmp.Or(homeErr, err); err != nil {
		return nil, err
	}
	r := &Restore{Manifest: a.Manifest, To: to, options: options, retirement: retirement}
	for _, name := range a.names() {
		if to.pathOf(name) == "" || !to.isRoutine(name) && !slices.Contains(a.Secrets, name) {
			return nil, fmt.Errorf("the archive is refused: %q leads outside the files that Keeptime keeps", name)
		}
	}
	record := state.LastApply(dir)
	r.InUse = len(record.Places) > 0 && slices.Contains(record.Moves, a.Moves[len(a.Moves)-1]) && !state.IsRetired(dir)
	for _, name := range a.Secrets {
		if path := cmp.Or(to.pathOf(name), name); a.Digests[name] == "" && !safefile.Exists(path) {
			r.Supply = append(r.Supply, path)
		}
	}
	if r.InUse {
		return r, nil
	}
	return r, r.planSteps(a)
}

func (r *Restore) planSteps(a *Archive) error {
	// superseded are this machine's files of which the archive has the later state.
	var superseded map[string]string
	if slices.Contains(a.Moves, r.retirement.ID) {
		superseded = r.retirement.Exported
	}
	names := slices.AppendSeq(a.names(), maps.Keys(superseded))
	slices.Sort(names)
	paths := newPathMap(a.From, r.To)
	for _, name := range slices.Compact(names) {
		data, isWanted := a.files[name]
		step := Step{Path: r.To.pathOf(name), name: name, data: data}
		var err error
		if step.old, err = safefile.ReadOptional(step.Path, sizeLimit); err != nil {
			return err
		}
		if !isQuotation(name) {
			step.data, step.Mapped = paths.apply(data)
		}
		if name == configName {
			if step.data, err = config.Edited(r.To.Workspace, step.data, r.adaptConfig); err != nil {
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

// adaptConfig makes the changes to keeptime.yaml that depend on what its keys mean.
func (r *Restore) adaptConfig(root yamlfile.Mapping) error {
	if r.From != r.To {
		quoteInCommands(root, string(r.To.Workspace), r.To.Home)
	}
	if r.options.Host != "" {
		root.Set("host", yamlfile.Word(r.options.Host))
	}
	return nil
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
	if n := r.Count(Conflict); n > 0 && !r.options.Keep {
		return fmt.Errorf("nothing was restored, because it would overwrite %s; move each aside, or give --keep to leave them and restore the rest", text.Count(n, "file"))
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
	marker := state.RetirementFile(dir)
	r.retirement.Restoring = true
	if err := marker.Save(r.retirement); err != nil {
		return err
	}
	for _, step := range r.Steps {
		if err := cmp.Or(ctx.Err(), step.perform()); err != nil {
			return errors.Join(err, state.CheckActive(dir))
		}
	}
	return safefile.Remove(marker.Path)
}

// perform fails if the file has changed since the plan was made.
func (s Step) perform() error {
	switch s.Action {
	case Same, Conflict:
		return nil
	case Create:
		if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
			return err
		}
		return safefile.Create(s.Path, s.data)
	}
	if current, err := safefile.Read(s.Path, sizeLimit); err != nil || !bytes.Equal(current, s.old) {
		return cmp.Or(err, fmt.Errorf("%s has changed since the plan was made", s.Path))
	}
	if s.Action == Remove {
		return safefile.Remove(s.Path)
	}
	return safefile.Write(s.Path, s.data)
}
