package pulse

import (
	"context"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/pulse/project"
)

// An orphan is an answer about a project that the owner does not have. It is adopted when the project appears.

func (p *Pulse) orphans() string { return p.path(".broadcast-orphans") }

func (p *poll) keepOrphan(m inboxMessage) error {
	original, err := safefile.Read(m.path, messageLimit)
	if err != nil {
		return err
	}
	return keepCopy(p.orphans(), unreserved(fileSafe(m.RequestID, 100))+".yaml", original)
}

// fingerprint changes whenever a project appears or goes.
func (p *poll) fingerprint() string { return keyOf(p.projects.Slugs()...) }

// mayAdopt reports whether the projects have changed since the orphans were last read.
func (p *poll) mayAdopt() bool {
	return isFolder(p.orphans()) && p.fingerprint() != p.state.OrphansCheckedFor
}

// adoptOrphans ingests each orphan whose project now exists, and moves it to completed/.
func (p *poll) adoptOrphans(ctx context.Context) error {
	if !p.mayAdopt() {
		return nil
	}
	entries, err := listFolder(p.orphans())
	if err != nil {
		return err
	}
	var batch []step
	finished := true
	for _, entry := range entries {
		if !isYAML(entry.Name()) || !entry.Type().IsRegular() {
			continue
		}
		path := filepath.Join(p.orphans(), entry.Name())
		data, err := safefile.Read(path, messageLimit)
		finished = finished && err == nil && len(data) > 0 // or it may still be syncing
		m, err := parseMessage(entry.Name(), data)
		if err != nil || m.Type != typeResponse || m.ProjectID == "" || p.projects.ByID(m.ProjectID) == nil {
			continue
		}
		s, err := p.prepareIngest(inboxMessage{m, path, project.DateOf(m.CreatedAt)})
		if err != nil {
			finished = false
			p.warnOnce("⚠ An answer stays in .broadcast-orphans: " + safeLine(err.Error(), 300))
			continue
		}
		s.adopted = true
		batch = append(batch, s)
	}
	slices.SortStableFunc(batch, func(a, b step) int {
		return project.DateOf(a.message.CreatedAt).Compare(project.DateOf(b.message.CreatedAt))
	})
	if err := p.commit(ctx, batch); err != nil || !finished || p.DryRun {
		return err
	}
	p.state.OrphansCheckedFor = p.fingerprint()
	return p.store().Save(p.state)
}
