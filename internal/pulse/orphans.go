package pulse

import (
	"context"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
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
func (folder *projectFolder) fingerprint() string {
	var slugs []string
	for _, pr := range folder.projects {
		slugs = append(slugs, pr.Slug)
	}
	return keyOf(slugs...)
}

// mayAdopt reports whether the projects have changed since the orphans were last read.
func (p *poll) mayAdopt() bool {
	if !isFolder(p.orphans()) {
		return false
	}
	folder, err := p.listProjects()
	return err != nil || folder.fingerprint() != p.state.OrphansCheckedFor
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
		if err != nil || m.Type != typeResponse || m.ProjectID == "" || p.projects.byID(m.ProjectID) == nil {
			continue
		}
		s, err := p.prepareIngest(inboxMessage{m, path, dateOf(m.CreatedAt)})
		if err != nil {
			finished = false
			p.warnOnce("⚠ An answer stays in .broadcast-orphans: " + safeLine(err.Error(), 300))
			continue
		}
		s.adopted = true
		batch = append(batch, s)
	}
	slices.SortStableFunc(batch, func(a, b step) int { return dateOf(a.message.CreatedAt).Compare(dateOf(b.message.CreatedAt)) })
	if err := p.commit(ctx, batch); err != nil || !finished || p.DryRun {
		return err
	}
	p.state.OrphansCheckedFor = p.projects.fingerprint()
	return p.store().Save(p.state)
}
