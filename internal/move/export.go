package move

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// ExportOptions are the flags of `reconcile export`.
type ExportOptions struct {
	File                    string // absolute
	Secrets, Retire, DryRun bool
}

// Exported says what went into an archive, and what did not.
type Exported struct {
	*Archive
	// Projects are those whose obligations it holds.
	Projects []string
	// LeftOut are the paths of the secrets that it does not hold.
	LeftOut  []string
	Warnings []string
}

// Export writes an archive to a file that does not exist yet. With Retire, the workspace stops before it is read.
func Export(ctx context.Context, r *reconcile.Reconciler, options ExportOptions) (*Exported, error) {
	dir := r.Config.Dir
	if safefile.Exists(options.File) {
		return nil, fmt.Errorf("%s exists; name another file, or delete it", options.File)
	}
	if info, err := os.Stat(filepath.Dir(options.File)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the folder %s does not exist", filepath.Dir(options.File))
	}
	// A first reading finds what would keep the archive from being made, while the jobs still run.
	exported, _, err := gather(ctx, r, options, false)
	if err == nil && options.Retire && options.DryRun {
		err = r.CheckRetire(ctx)
	}
	if err != nil || options.DryRun {
		return exported, err
	}
	unlock, err := r.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	options.Retire = options.Retire || state.IsRetired(dir) // an earlier call may have been cut short
	exported, err = write(ctx, r, options)
	if err != nil && state.IsRetired(dir) {
		err = errors.Join(err, errors.New("no archive was written, and the workspace is retired; export again, or start its jobs with `reconcile export --undo`"))
	}
	return exported, err
}

func write(ctx context.Context, r *reconcile.Reconciler, options ExportOptions) (*Exported, error) {
	var unread error
	if !options.Retire {
		unread = r.Records().CollectIfAny(ctx) // a gateway's records may hold messages that have not arrived
	} else if err := r.Retire(ctx); err != nil {
		return nil, err
	}
	exported, retirement, err := gather(ctx, r, options, options.Retire)
	if err != nil {
		return nil, err
	}
	exported.Warnings = append(exported.Warnings, errs.Messages(unread)...)
	data, err := exported.encode()
	if err == nil && options.Retire {
		err = state.RetirementFile(r.Config.Dir).Save(retirement)
	}
	if err == nil {
		err = safefile.Create(options.File, data)
	}
	if err != nil {
		return nil, err
	}
	return exported, nil
}

// gather reads all that travels. It also returns what a retired workspace has to remember of that. With isLeaving,
// it marks the obligations that it has read as gone from this machine.
func gather(ctx context.Context, r *reconcile.Reconciler, options ExportOptions, isLeaving bool) (*Exported, state.Retirement, error) {
	dir := r.Config.Dir
	retirement, retirementErr := state.RetirementFile(dir).Load()
	if retirement.Restoring {
		return nil, retirement, state.CheckActive(dir)
	}
	from, homeErr := foldersOf(dir)
	if err := cmp.Or(retirementErr, homeErr); err != nil {
		return nil, retirement, err
	}
	e := &Exported{Archive: &Archive{files: map[string][]byte{}, Manifest: Manifest{
		Format: formatName, Version: safefile.Version, Created: r.Clock.Now().UTC().Truncate(time.Second), From: from,
		Retired: options.Retire || state.IsRetired(dir), Digests: map[string]string{},
		Prefix: r.Config.Prefix(), HadAgent: owner.HasAgent(dir) || r.Target().Gateway != nil,
	}}}
	retirement = state.Retirement{ID: cmp.Or(retirement.ID, rand.Text())}
	movedIn := ""
	if isLeaving {
		movedIn = retirement.ID
	}
	if err := e.addObligations(ctx, r, movedIn); err != nil {
		return nil, retirement, err
	}
	if err := e.addWorkspace(); err != nil {
		return nil, retirement, err
	}
	retirement.Exported = maps.Clone(e.Digests)
	// The record of the last apply travels without its places, which are this machine's.
	installed, err := state.InstalledFile(dir).Rewrite(func(record *state.Installed) {
		record.Places, record.Moves = nil, append(record.Moves, retirement.ID)
		e.Moves = record.Moves
	})
	if err != nil {
		return nil, retirement, err
	}
	e.add(installedName, installed)
	if err = e.addSecrets(options.Secrets); err == nil && e.size() > sizeLimit {
		err = fmt.Errorf("the files are larger than the limit of %s; move what is not Keeptime's out of agent-state", text.Size(sizeLimit))
	}
	return e, retirement, err
}

// addWorkspace adds every file of the workspace that travels, and is no secret.
func (e *Exported) addWorkspace() error {
	dir := e.From.Workspace
	secrets, err := secretsOf(dir)
	inStateFolder, stateErr := state.Files(dir)
	if err := cmp.Or(err, stateErr); err != nil {
		return err
	}
	paths, logs := map[string]string{}, map[string]string{}
	for _, name := range topFiles {
		paths[name] = e.From.pathOf(name)
	}
	for name, path := range inStateFolder {
		switch {
		case !travels(name), slices.Contains(secrets.Files, path):
		case state.IsInLog(name):
			logs[inState+name] = path
		default:
			paths[inState+name] = path
		}
	}
	for name, path := range paths {
		if _, err := e.addFile(name, path); err != nil {
			return err
		}
	}
	return e.addLogs(logs, sizeLimit*3/4-e.size()) // the rest is for secrets
}

// addLogs adds the weeks of the jobs' logs, given as paths by name, from the newest back until the room is used up.
// No job depends on its log, so logs never keep a routine from moving.
func (e *Exported) addLogs(paths map[string]string, room int) error {
	newestFirst := func(a, b string) int {
		return cmp.Or(cmp.Compare(filepath.Base(b), filepath.Base(a)), cmp.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(paths), newestFirst) {
		data, err := safefile.ReadOptional(paths[name], sizeLimit)
		if err != nil {
			return err
		}
		if room -= len(data) + entryOverhead; room < 0 {
			e.Warnings = append(e.Warnings, "the archive has no room for the times and results of all runs from the week of "+filepath.Base(name)+
				" and before, so the page and `logs --since` will reach less far back")
			break
		}
		e.add(name, data)
	}
	return nil
}

// addFile adds a file, if it exists.
func (e *Exported) addFile(name, path string) (found bool, err error) {
	data, err := safefile.Read(path, sizeLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		e.add(name, data)
	}
	return err == nil, err
}

// addSecrets lists the files that hold secrets, and adds them if they are wanted.
func (e *Exported) addSecrets(wanted bool) error {
	secrets, err := secretsOf(e.From.Workspace)
	if err != nil {
		return err
	}
	for _, path := range secrets.Files {
		name, found := e.From.nameOf(path), false
		e.Secrets = append(e.Secrets, cmp.Or(name, path))
		if wanted && name != "" {
			if found, err = e.addFile(name, path); err != nil {
				return err
			}
		}
		if !found {
			e.LeftOut = append(e.LeftOut, path)
		}
	}
	if len(secrets.Inline) > 0 && !wanted {
		return fmt.Errorf("nothing was exported, because keeptime.yaml itself seems to hold secrets, in %s; move each into a file such as an env_file, "+
			"or give --secrets to pack all secrets", strings.Join(secrets.Inline, ", "))
	}
	return nil
}

// secretsOf returns the secrets that keeptime.yaml names, and any other file in the workspace's folder for them.
func secretsOf(dir workspace.Dir) (config.Secrets, error) {
	file, err := config.Open(dir)
	if err != nil {
		return config.Secrets{}, err
	}
	secrets := file.Secrets()
	folder := filepath.Join(string(dir), "secrets")
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // there need be no such folder
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			secrets.Files = append(secrets.Files, filepath.Join(folder, filepath.FromSlash(name)))
		}
		return nil
	})
	slices.Sort(secrets.Files)
	secrets.Files = slices.Compact(secrets.Files)
	return secrets, nil
}

// Undo ends a retirement. The next apply then starts the jobs where they stopped.
func Undo(ctx context.Context, r *reconcile.Reconciler) error {
	unlock, err := r.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if state.IsRestoring(r.Config.Dir) {
		return state.CheckActive(r.Config.Dir)
	}
	if err := takeBackObligations(ctx, r); err != nil {
		return err
	}
	return safefile.Remove(state.RetirementFile(r.Config.Dir).Path)
}
