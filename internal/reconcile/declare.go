package reconcile

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Declaration is what the workspace wants its host to hold.
type Declaration struct {
	Config   *config.Config
	Jobs     []adapters.Job // normalised by the host
	Blockers []Blocker
	Advice   []string
	// Unsent is the part of the Advice that is about output with nowhere to go, until the owner has a channel.
	Unsent []string
	// About has the name of the job that a piece of Advice is about, if there is one.
	About map[string]string
	// Origin is the workspace that this one is a clone of, or "".
	Origin string

	Profile owner.Profile
	// ProfileErr is set if the profile is broken, lost, or another package's. Then the reminder stays as it is.
	ProfileErr error
	// Route is where the owner is reached, or nil.
	Route *state.Route
	// RemovesNothing is true while the profile is broken or lost, since any installed job may still be wanted.
	RemovesNothing bool
}

// Blocker is a declared job that cannot be installed, and why. Whatever the host holds under its key stays.
type Blocker struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

func (b Blocker) Error() string { return b.Key + " is blocked: " + b.Reason }

// JoinBlockers makes one error of them, or nil.
func JoinBlockers(blockers []Blocker) error {
	joined := make([]error, len(blockers))
	for i, blocker := range blockers {
		joined[i] = blocker
	}
	return errors.Join(joined...)
}

// declarer turns keeptime.yaml and the owner's profile into a host's jobs. It does not contact the host.
type declarer struct {
	Declaration
	r      *Reconciler
	target hosts.Target
	// routeErr says why it is not known where the owner is reached.
	routeErr error
	// programs has, by key, the path by which each installed job calls its program.
	programs map[string]string
}

// declarer starts a declaration. Unless lostBlocks is set, a lost profile only leaves the reminder out.
func (r *Reconciler) declarer(profile owner.Profile, profileErr error, lostBlocks bool) *declarer {
	if profile.Confirmed() && profile.Key != r.ReminderKey() {
		profileErr = fmt.Errorf("the profile's declaration_key is %q, but the reminder's key is %q; run `remind setup confirm`", profile.Key, r.ReminderKey())
	}
	d := &declarer{r: r, target: r.Target(), Declaration: Declaration{Config: r.Config, About: map[string]string{}, Profile: profile, ProfileErr: profileErr}}
	d.Route, d.routeErr = owner.RouteWith(r.Config.Dir, profile)
	d.RemovesNothing = d.profileIsBroken() || d.ProfileIsLost() && lostBlocks
	return d
}

// declare returns what the workspace wants on a host that holds these jobs.
func (r *Reconciler) declare(installed []adapters.Installed, scope Scope) Declaration {
	if retired := state.CheckActive(r.Config.Dir); scope.RemoveAll || retired != nil {
		empty := *r.Config
		empty.Jobs, empty.ListsJobs = nil, true
		return Declaration{Config: &empty, Advice: errs.Messages(retired)}
	}
	if origin := r.findOrigin(installed, scope); origin != nil {
		return r.declareAsClone(origin)
	}
	profile, profileErr := r.loadProfile(installed)
	// Trying a fresh clone on a scratch file, as CI does, puts no reminder at risk.
	isTrial := r.Place.ByFlag && !r.holdsReminder(installed) && state.LastRoute(r.Config.Dir) == nil
	d := r.declarer(profile, profileErr, !isTrial)
	if d.ProfileIsLost() && isTrial {
		d.Advice = append(d.Advice, "the reminder is left out, because "+profileErr.Error())
	}
	if !scope.TakeOver {
		d.spellAs(installed)
	}
	d.addAll(scope)
	return d.Declaration
}

// spellAs makes the jobs use the paths by which the host already knows the workspace and Keeptime's programs. Links
// give those several paths, and the one that a command happened to be called with must not count as drift.
func (d *declarer) spellAs(installed []adapters.Installed) {
	d.programs = map[string]string{}
	for i := range installed {
		if job := &installed[i]; len(job.Command) > 0 {
			d.programs[job.Key] = job.Command[0]
		}
	}
	dir := string(d.Config.Dir)
	i := slices.IndexFunc(installed, func(job adapters.Installed) bool {
		return filepath.IsAbs(job.Workspace) && safefile.Same(job.Workspace, dir)
	})
	if i < 0 || installed[i].Workspace == dir {
		return
	}
	// Every relative path in keeptime.yaml depends on the workspace's, so the file is read again.
	if alias, err := config.Load(workspace.Dir(installed[i].Workspace)); err == nil {
		d.Config = alias
	}
}

// addAll adds the jobs of keeptime.yaml, and those that Keeptime adds by itself.
func (d *declarer) addAll(scope Scope) {
	if d.routeErr != nil {
		d.block(d.Config.Prefix()+DeliverJobName, d.routeErr)
	}
	jobs := slices.Concat(d.Config.Jobs, d.reminderJob(), d.deliverJob())
	adoptions, _ := foreign.File(d.Config.Dir).Load() // an import reports the damage
	unfinished, clashes := adoptions.Unfinished(), d.Config.CaseClashes()
	d.Jobs = make([]adapters.Job, 0, len(jobs))
	followed := d.followed()
	for _, declared := range jobs {
		declared.Followed = followed[declared.Name()]
		job, err := d.forHost(declared)
		err = cmp.Or(err, d.checkPredecessors(declared))
		switch name := declared.Name(); {
		case unfinished[name] && !scope.Importing:
			d.block(job.Key, errors.New("its import was cut short, and the original may still be live; run `reconcile import --adopt` to finish it"))
		case clashes[name] != "":
			d.block(job.Key, fmt.Errorf("its name differs from %s only in letter case, which this file system ignores, "+
				"so they would share one history and lock; rename it", clashes[name]))
		case err != nil:
			d.block(job.Key, err)
		default:
			d.add(job)
		}
	}
}

func (d *declarer) block(key string, reason error) {
	d.Blockers = append(d.Blockers, Blocker{Key: key, Reason: strings.Join(errs.Messages(reason), "; ")})
}

func (d *declarer) add(job adapters.Job) {
	d.Jobs = append(d.Jobs, job)
	if job.Disabled {
		return
	}
	for _, name := range job.After {
		earlier, _ := d.Config.Job(job.Sibling(name))
		switch _, runsOnce := earlier.Schedule.Cron.Once(); {
		case earlier.Disabled:
			d.advise(job.Name(), "will not run by itself, because it follows "+name+", which is disabled; enable that, or disable both")
		case runsOnce && len(job.After) > 1:
			d.advise(job.Name(), "will run only once, because each of its runs needs a new success of "+name+", which has `at`")
		case earlier.NoAlert && !job.NoAlert:
			d.advise(job.Name(), "will stop with no alert if "+name+" fails, which has `alert: none`; turn alerts on for both, or for neither")
		}
	}
	for _, warning := range d.target.Advise(job, d.r.Clock.Now()) {
		d.advise(job.Name(), warning)
	}
}

// advise adds advice that completes a sentence that starts with a job's name, and returns the sentence.
func (d *declarer) advise(name, advice string) string {
	advice = name + " " + advice
	d.Advice, d.About[advice] = append(d.Advice, advice), name
	return advice
}

// HostForm returns a function that gives a declared job as the host will hold it, or why the host cannot. It reads the
// profile once, for all such jobs.
func (r *Reconciler) HostForm() func(config.Job) (adapters.Job, error) {
	profile, err := owner.LoadProfile(r.Config.Dir)
	return r.declarer(profile, err, false).forHost
}

func (d *declarer) forHost(declared config.Job) (adapters.Job, error) {
	if d.target.Scheduler != nil && !d.target.Info().CanMail {
		declared = declared.WithoutMail()
	}
	job, target := declared.Job, d.target
	if target.Scheduler == nil {
		return job, target.Err
	}
	if err := cmp.Or(target.ProgramErr, d.checkContainer(declared), checkTurns(declared)); err != nil {
		return job, err
	}
	// Only reconcile can let what a job starts live on, and another machine may not have it.
	if !declared.DeclaresBackground && target.Info().MayBeElsewhere {
		job.KeepBackground = false
	}
	job.Offset = drawOffset(job.Key, job.Jitter)
	job.Env = map[string]string{workspace.EnvWorkspace: job.Workspace, workspace.EnvJob: job.Key}
	if !job.Native.Inherit && !target.Kind.Containers {
		job.Env["PATH"] = strings.Join(d.Config.SearchPath(), string(os.PathListSeparator))
	}
	maps.Copy(job.Env, declared.Env)
	if declared.Run != "" {
		program, err := d.findProgram(declared)
		if err != nil {
			return job, err
		}
		job.Command = append([]string{program}, scheduledFlags[declared.Run]...)
	}
	deliveryErr := d.setDelivery(&job, declared)
	normal, err := target.Normalize(job)
	err = cmp.Or(err, deliveryErr)
	for _, to := range alert.Destinations(job.Supervision, false) {
		err = cmp.Or(err, d.requireChannel(to.Channel))
	}
	if err != nil {
		return job, err
	}
	return normal, nil
}

func (d *declarer) checkContainer(declared config.Job) error {
	kind := d.target.Kind
	if keys := config.KeysNeeding(config.Container, declared.Job); len(keys) > 0 && !kind.Containers {
		return fmt.Errorf("%s runs no containers, so it has no `%s`; remove that, or set `host: kubernetes`", kind.Name, strings.Join(keys, "`, `"))
	}
	if declared.EnvUsesHome && kind.Containers {
		return errors.New("its `env` has ~ or $HOME, and the home folder of its container is not known; write the path out")
	}
	return nil
}

// findProgram returns the name by which a job calls one of Keeptime's programs.
func (d *declarer) findProgram(job config.Job) (string, error) {
	if d.target.Kind.Containers {
		return string(job.Run), nil // the image's PATH has it
	}
	program, err := d.Config.Find(job.Run)
	// A link with another name, such as remind for keeptime-remind, may one day lead to another package's program.
	if installed := d.programs[job.Key]; filepath.Base(installed) == filepath.Base(program) {
		program = safefile.PreferLink(installed, program)
	}
	return program, err
}

// scheduledFlags are those that a runner gets when a host starts it.
var scheduledFlags = map[workspace.Program][]string{
	workspace.Obligations: {"--all-projects", "--announce"},
	workspace.Pulse:       {"--announce"},
	workspace.Reconcile:   {"deliver"},
}

// drawOffset picks a job's delay, from 0 to jitter. It is always the same for this job on this machine. Only a short
// jitter gives seconds, since a tick has to sleep through those.
func drawOffset(key string, jitter time.Duration) time.Duration {
	if jitter <= 0 {
		return 0
	}
	unit := time.Minute
	if jitter < 2*time.Minute {
		unit = time.Second
	}
	machine, _ := os.Hostname() // with no name, the jobs of this machine are still spread out
	sum := sha256.Sum256([]byte(machine + "\x00" + key))
	return time.Duration(binary.BigEndian.Uint32(sum[:])) % (jitter/unit + 1) * unit
}
