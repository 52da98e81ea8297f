// Package ontology takes over the owner's rhythm from business-ontology, an agent package that keeps the same kind of
// profile, runs a reminder of its own, and has its open requests in SQLite.
package ontology

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Name is that package's, as its profile and its reminder's key give it.
const Name = "business-ontology"

const backupName = "managed-scheduling." + Name + ".json"

// Workspace is one whose profile that package manages.
type Workspace struct {
	*owner.ForeignProfile
	config *config.Config
}

// Find returns nil for any other workspace.
func Find(cfg *config.Config) *Workspace {
	profile := owner.LoadForeign(cfg.Dir)
	if profile == nil || !strings.EqualFold(profile.Manager, Name) {
		return nil
	}
	return &Workspace{profile, cfg}
}

// IsReminder reports whether a job is this workspace's reminder, and not that of another agent on the same host.
func (w *Workspace) IsReminder(job adapters.Foreign) bool {
	if job.Key != "" {
		return strings.HasPrefix(job.Key, Name+":") && (job.Key == w.Key || job.Key == Name+":"+w.Agent+":"+config.ReminderName)
	}
	// A job with no key is known by its name, or by the script that it runs and the workspace that it gives it.
	words := strings.FieldsFunc(strings.Join(job.Job.Command, " "), func(r rune) bool { return strings.ContainsRune(` '"=;`, r) })
	runsScript := slices.ContainsFunc(words, func(word string) bool { return filepath.Base(word) == "owner_reminder.py" })
	isHere := slices.ContainsFunc(words, func(word string) bool {
		for _, home := range []string{"$HOME", "${HOME}"} {
			word = strings.Replace(word, home, "~", 1)
		}
		path, _ := workspace.Resolve(job.Job.Dir, word)
		return safefile.Same(path, string(w.config.Dir))
	})
	return w.Key != "" && job.Name == w.Key || runsScript && isHere
}

// Takeover has been checked, and can be performed.
type Takeover struct {
	Profile owner.Profile // as it will be
	// Notes say what it changes.
	Notes []string

	from  *Workspace
	query []string // for requests.command; nil if keeptime.yaml has one
}

// Prepare checks that the rhythm is confirmed, and that the open requests can be read. It changes nothing.
func (w *Workspace) Prepare(ctx context.Context) (*Takeover, error) {
	profile, err := w.AsOurs(w.config)
	if err != nil {
		return nil, err
	}
	t := &Takeover{Profile: profile, from: w}
	t.notef("its rhythm (`%s`, %s) becomes Keeptime's profile; the original is kept as agent-state/%s", profile.Cron, profile.Zone, backupName)
	if w.config.Requests.IsZero() {
		t.query, err = findQuery(ctx, w.config)
		t.notef("requests.command is set to a read-only query of its store")
	} else {
		_, err = owner.FindSource(w.config.Dir, w.config).Read(ctx)
		t.notef("requests.command stays as it is in keeptime.yaml, and has to print that package's open requests")
	}
	if err != nil {
		return nil, err
	}
	if w.Agent != "" && !strings.EqualFold(w.Agent, w.config.Agent) {
		t.notef("it is for the agent %s, but keeptime.yaml says `agent: %s`, and that one gets the reminder job", w.Agent, w.config.Agent)
	}
	return t, nil
}

func (t *Takeover) notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Perform sets requests.command, and then makes the profile ours. It does not touch the host.
func (t *Takeover) Perform(ctx context.Context) error {
	cfg := t.from.config
	if t.query != nil {
		if err := config.SetRequestCommand(cfg.Dir, t.query); err != nil {
			return err
		}
	}
	return t.from.TakeOver(ctx, cfg, cfg.Dir.State(backupName))
}
