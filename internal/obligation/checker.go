// Package obligation checks standing reminders and watches, and fires those that are due. The packages beneath it are:
//
//	store      obligations.yaml, the type Obligation, and when one is due
//	condition  what an obligation waits for, and asking whether that has come
//	watch      targets and states, from which a condition and a message are rendered
//	command    add, edit, list, snooze and the rest, from a typed request to a typed result
//	output     those results as text
//	calendar   the reminders as an iCalendar file
//	predicate, gh, jq, jira
package obligation

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Checker works on a set of stores for one workspace.
type Checker struct {
	Stores []store.Store
	// AllProjects means that Stores are all the projects' stores that exist.
	AllProjects bool
	// IsGuessed means that no store was named, and Stores is that of the current folder.
	IsGuessed bool
	Config    *config.Config
	Settings  Settings
	Clock     clock.Clock
	// Zone is the one in which times are given and shown, usually OwnerZone. With nil, it is the workspace's.
	Zone      *time.Location
	DryRun    bool
	Announcer delivery.Announcer
	// Env is the environment for asking GitHub and Jira. With nil, it is that of this process.
	Env []string
	// JQ is jq.Apply. A program that only reads the stores, and asks GitHub nothing, leaves it nil.
	JQ gh.JQ
	// Permit may refuse to store a new or changed obligation. For a new one, before is nil. If Permit is nil, any is stored.
	Permit func(before, after *store.Obligation) error
	// Confirm asks the person at the terminal, and is nil if there is none.
	Confirm func(question string) (bool, error)
}

// OwnerZone returns the confirmed owner's zone, or else the workspace's.
func OwnerZone(cfg *config.Config) *time.Location {
	// A broken profile is reported by the health checks, and still gives the last known route.
	if route := owner.KnownRoute(cfg.Dir); route != nil {
		if zone, err := schedule.LoadZone(route.Zone); err == nil {
			return zone
		}
	}
	return cfg.Local()
}

// Now is the present time, to the second, as it is stored.
func (c Checker) Now() time.Time {
	return c.Clock.Now().In(cmp.Or(c.Zone, c.Config.Local())).Truncate(time.Second)
}

// HasWorkspace reports whether there is a keeptime.yaml.
func (c Checker) HasWorkspace() bool {
	return c.Config.Dir != "" && safefile.Exists(c.Config.Dir.ConfigFile())
}

// View is how this workspace sees a store. The entries that name no workspace go to the default workspace, to any
// command that names the file, and to any job that names the project.
func (c Checker) View(s store.Store) store.View {
	isNamed := s.Project == "" || workspace.InJob() && !c.AllProjects
	view := store.View{Now: c.Now(), Zone: c.Config.Local(), LeavesUnmarked: !c.Config.Dir.IsMain() && !isNamed, DryRun: c.DryRun}
	if c.HasWorkspace() {
		view.Workspace = store.NewWorkspace(c.Config.Dir, c.Config.Prefix())
		if retirement, _ := state.RetirementFile(c.Config.Dir).Load(); retirement.ID != "" { // an export reports damage
			view.Moves = []string{retirement.ID}
		}
	}
	return view
}

// ScheduledView is how the workspace's jobs see a project's store, and so has the entries that this workspace sends.
func (c Checker) ScheduledView(s store.Store) store.View {
	c.AllProjects = true
	view := c.View(s)
	for _, job := range c.Jobs(s) {
		words := strings.FieldsFunc(strings.Join(job.Command, " "), func(r rune) bool { return strings.ContainsRune(" \n=;'\"", r) })
		if job.Run == "" && !slices.Contains(words, "--all-projects") && (slices.Contains(words, s.Project) || s.IsFor(job.Dir)) {
			view.LeavesUnmarked = false
		}
	}
	return view
}

// Read returns the stores that can be read, and what is wrong with the others.
func (c Checker) Read(stores ...store.Store) (files []*store.File, err error) {
	for _, s := range stores {
		if f, readErr := s.Read(c.View(s)); readErr != nil {
			err = errors.Join(err, readErr)
		} else {
			files = append(files, f)
		}
	}
	return files, err
}

// Observer returns what asks GitHub and Jira about these obligations.
func (c Checker) Observer(watches ...*store.Obligation) *condition.Observer {
	env := c.Env
	if env == nil {
		env = os.Environ()
	}
	// Jira is asked for all that any watch looks at, so that watches with one query can share its answer.
	var fields []string
	for _, o := range watches {
		named := condition.MessageFields(o.Action.Message)
		if o.Expiry.Until != nil {
			named = append(named, o.Expiry.Until.Fields...)
		}
		fields = append(fields, o.Condition.JiraFields(named...)...)
	}
	return condition.NewObserver(env, c.JQ, c.Settings.Jira.site(c.Config.Dir, env), fields)
}
