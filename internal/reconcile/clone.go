package reconcile

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A clone is a copy of a workspace that has never been applied, such as a checkout in CI. It can still be compared with
// a gateway on which the original has installed its jobs, if it is read as though it lay where the original does.

// origin is the workspace that a clone is a copy of, as far as the gateway's jobs tell.
type origin struct {
	dir, home string
	installed []adapters.Installed
}

// usualHome matches the home folder that a path starts with, on any system.
var usualHome = text.Pattern(`^(?:/home/[^/]+|/Users/[^/]+|/root\b|[A-Za-z]:\\Users\\[^\\]+)`)

// findOrigin returns nil unless this workspace is a clone, and may be compared as one.
func (r *Reconciler) findOrigin(installed []adapters.Installed, scope Scope) *origin {
	dir, target := r.Config.Dir, r.Target()
	if !scope.MayBeClone || target.Gateway == nil || len(state.LastApply(dir).Places) > 0 {
		return nil
	}
	o := &origin{dir: string(dir), installed: installed}
	if i := slices.IndexFunc(installed, func(job adapters.Installed) bool { return job.Workspace != "" }); i >= 0 {
		o.dir = installed[i].Workspace
	}
	// Jobs on this machine whose workspace is gone are broken: it has been moved here, and needs an apply.
	isReachable := target.Info().MayBeElsewhere || hosts.OtherWorkspace(dir, installed...) != ""
	if r.Hosts.Saved == nil && (!isReachable || safefile.Same(o.dir, string(dir))) {
		return nil
	}
	o.home = cmp.Or(scope.OriginHome, usualHome().FindString(o.dir))
	if parent, isDefault := strings.CutSuffix(o.dir, "/.keeptime"); isDefault && scope.OriginHome == "" {
		o.home = parent
	}
	return o
}

// declareAsClone declares the jobs of keeptime.yaml as the original would. What only the original's machine knows is
// taken from the installed jobs, and so is not compared: the owner's rhythm and address, and where Keeptime lies.
func (r *Reconciler) declareAsClone(o *origin) Declaration {
	d := r.declarer(owner.Profile{}, nil, false)
	d.Origin, d.Route, d.routeErr = o.dir, nil, nil
	for _, declared := range slices.Concat(r.Config.Jobs, r.Config.Elsewhere) {
		old, isInstalled := adapters.Find(o.installed, declared.Key)
		if len(declared.OnlyOn) > 0 && !isInstalled { // the name of the original's machine is not known
			continue
		}
		if isInstalled && !declared.DeclaresBackground { // its default depends on whether the gateway is on that machine
			declared.KeepBackground, declared.DeclaresBackground = declared.KeepBackground && old.KeepBackground, true
		}
		toOwner := declared.Delivery.Owner
		declared.Delivery.Owner = false
		job, err := d.forHost(declared)
		if err != nil {
			d.block(job.Key, err)
			continue
		}
		o.movePaths(&job, r.Config.Dir)
		if declared.Run != "" && len(old.Command) > 0 && path.Base(old.Command[0]) == string(declared.Run) {
			job.Command[0] = old.Command[0]
		}
		if toOwner {
			takeDestination(&job, old.Job)
		}
		d.add(job)
	}
	return d.Declaration
}

// movePaths puts the original's workspace and home folder in the place of this machine's.
func (o *origin) movePaths(job *adapters.Job, here workspace.Dir) {
	home, _ := os.UserHomeDir() // with none, keeptime.yaml has no path that starts there
	move := func(path string) string {
		for _, pair := range [][2]string{{string(here), o.dir}, {home, o.home}} {
			if rest, ok := strings.CutPrefix(path, pair[0]); ok && pair[0] != "" && pair[1] != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
				return pair[1] + rest
			}
		}
		return path
	}
	*job = config.MovePaths(*job, move)
	if len(job.Command) > 0 {
		job.Command = slices.Concat([]string{move(job.Command[0])}, job.Command[1:])
	}
	for name, value := range job.Env {
		parts := strings.Split(value, ":")
		for i := range parts {
			parts[i] = move(parts[i])
		}
		job.Env[name] = strings.Join(parts, ":")
	}
}

// takeDestination gives a job that delivers to the owner the destination that the installed one has.
func takeDestination(job *adapters.Job, old adapters.Job) {
	job.Delivery = old.Delivery
	for _, name := range []string{workspace.EnvRoute, workspace.EnvRelay, workspace.EnvDeliversTo} {
		delete(job.Env, name)
		if value, isSet := old.Env[name]; isSet && job.Env != nil {
			job.Env[name] = value
		}
	}
}

// withoutMachineDetails takes out of the installed jobs what a clone cannot compare.
func withoutMachineDetails(installed []adapters.Installed) []adapters.Installed {
	installed = slices.DeleteFunc(installed, func(job adapters.Installed) bool {
		return job.Name() == config.ReminderName || job.Name() == DeliverJobName
	})
	for i := range installed {
		installed[i].Deviations = slices.DeleteFunc(slices.Clone(installed[i].Deviations), func(d adapters.Difference) bool { return d.Field == adapters.LauncherField })
	}
	return installed
}
