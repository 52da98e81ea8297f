package pulse

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// session is what one command has read: the owner's projects, and what they have agreed to share of them.
type session struct {
	*Pulse
	projects *project.Folder
	approvals
	saved  []byte          // the approvals as their file has them
	folded map[string]bool // see marks.go
	// draftFinder is nil until a draft is needed, because it reads every project file.
	draftFinder *shared.Finder
}

// approvals is the shared text, and what Pulse has to know about the files behind it. It is kept in the workspace.
// Pulse's home would not do, since that is synced and agents write there.
type approvals struct {
	shared.Store
	Sources map[string]source `json:"sources,omitempty"` // by slug
	// See upgrade.go for the rest. LeftOut has the slugs of the projects that may have been private.
	LeftOut       []string `json:"left_out,omitempty"`
	IsUpgraded    bool     `json:"upgraded,omitempty"`
	ToldOfUpgrade bool     `json:"told_of_upgrade,omitempty"`
}

// source is a project's file as it was when its text was approved or, for an open project, when it was last whole.
type source struct {
	Digest       string        `json:"digest,omitempty"`
	ToldOfChange bool          `json:"told_of_change,omitempty"`
	Shape        project.Shape `json:"shape,omitzero"`
}

// update calls work under the lock.
func (p *Pulse) update(ctx context.Context, work func(*session) error) error {
	if err := p.requireSetup(); err != nil {
		return err
	}
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := p.load()
	if err == nil {
		err = s.upgrade()
	}
	if err != nil {
		return err
	}
	return work(s)
}

// read returns a session for a command that only looks. It takes the lock only if an upgrade is due.
func (p *Pulse) read(ctx context.Context) (*session, error) {
	if err := p.requireSetup(); err != nil {
		return nil, err
	}
	s, err := p.load()
	if err == nil && (s.homeNeedsUpgrade() || s.recordNeedsUpgrade()) {
		err = p.update(ctx, func(upgraded *session) error { s = upgraded; return nil })
	}
	return s, err
}

func (p *Pulse) load() (*session, error) {
	s := &session{Pulse: p, folded: map[string]bool{}}
	var stateErr, listErr, approvalsErr error
	p.state, stateErr = p.stateFile().Load()
	s.projects, listErr = p.listProjects()
	s.approvals, approvalsErr = p.approvalsFile().Load()
	s.saved, _ = json.Marshal(s.approvals) // it holds only text
	if s.Grants == nil {
		s.Grants = map[string]shared.Grant{}
	}
	if s.Sources == nil {
		s.Sources = map[string]source{}
	}
	return s, errors.Join(stateErr, listErr, approvalsErr)
}

// save writes the approvals if they have changed. The caller holds the lock.
func (s *session) save() error {
	current, _ := json.Marshal(s.approvals)
	switch {
	case bytes.Equal(current, s.saved):
		return nil
	case s.Config.Dir == "":
		return errors.New("there is no home folder in which to keep what you share; set HOME, or give --workspace")
	}
	s.saved = current
	return s.approvalsFile().Save(s.approvals)
}

// local is a path among this person's files in the workspace. It is "" if there is no workspace and no home folder.
func (p *Pulse) local(parts ...string) string {
	if p.Config.Dir == "" {
		return ""
	}
	return p.Config.Dir.State(slices.Concat([]string{"pulse", p.handle}, parts)...)
}

func (p *Pulse) approvalsFile() jsonFile[approvals] {
	return fileAt[approvals](p, p.local("shared.json"))
}

func (p *Pulse) listProjects() (*project.Folder, error) {
	entries, err := listFolder(p.path("projects"))
	var paths []string
	for _, entry := range entries {
		if isYAML(entry.Name()) && !entry.IsDir() {
			paths = append(paths, p.path("projects", entry.Name()))
		}
	}
	return project.NewFolder(paths), err
}
