package obligation

import (
	"bytes"
	"context"
	"time"
)

// A pass that runs many skills records each fire before its skill starts. To rewrite the whole store for each would
// take time in the square of their number. So a fire is recorded in the store's memory, and the store itself is
// rewritten once for a batch of them. Whoever reads the store in between adds those fires to it.

// mostRewrites sets the size of a batch: a store's entries divided by this. A small store is rewritten at every fire.
const mostRewrites = 20

// fire is a count and a time for an entry's fired_count and last_fired.
type fire struct {
	Count int       `json:"count"`
	At    time.Time `json:"at"`
}

// series is a run of edits to one store. It parses the file again only when that has changed.
type series struct {
	Store
	now    time.Time
	source []byte  // the file from which kept was parsed
	kept   *ledger // nil unless the last edit left the file as it was
	// postponed is true once a fire has been recorded in the memory alone.
	postponed bool
}

// open returns the ledger for the file's present content.
func (s *series) open(data []byte, remembered memory) (*ledger, error) {
	l := s.kept
	s.kept = nil
	if l != nil && bytes.Equal(data, s.source) {
		l.memory, l.memoryChanged = remembered, false
		return l, nil
	}
	l, err := s.parse(data, s.now)
	if err != nil {
		return nil, err
	}
	l.recall(remembered)
	return l, nil
}

// render returns what the file should hold after an edit. That is the old content, if only postponed fires are missing
// from it.
func (s *series) render(l *ledger, old []byte) ([]byte, error) {
	if l.file.Edits() > l.postponedEdits {
		return l.file.Bytes()
	}
	s.kept, s.source = l, old
	s.postponed = s.postponed || l.postponedFires > 0
	return old, nil
}

// finish writes the postponed fires into the store. The memory can forget them only after that, in a second edit.
func (s *series) finish(ctx context.Context) error {
	if !s.postponed {
		return nil
	}
	for range 2 {
		if err := s.edit(ctx, s.now, false, func(*ledger) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// startFire counts a fire whose skill is about to start. Until the batch is full, only the memory has to be written.
func (l *ledger) startFire(o *obligation) {
	// recall tells by last_fired whether a fire has been written, so that has to change.
	postpone := l.postponedFires+1 < len(l.entries)/mostRewrites && !o.lastFired.Equal(l.now)
	editsBefore := l.file.Edits()
	o.setFired(o.firedCount+1, l.now)
	l.note(o.id, func(n *notes) { n.Running = o.firedCount })
	if postpone {
		l.note(o.id, func(n *notes) { n.Unwritten = fire{o.firedCount, l.now} })
		l.postponedFires++
		l.postponedEdits += l.file.Edits() - editsBefore
	}
}

// recall gives a newly parsed ledger its memory, and the fires that are recorded only there.
func (l *ledger) recall(remembered memory) {
	l.memory = remembered
	for id, n := range remembered.Notes {
		if n.Unwritten.Count == 0 {
			continue
		}
		if o := l.find(id); o != nil && o.firedCount == n.Unwritten.Count-1 && !o.lastFired.Equal(n.Unwritten.At) {
			o.setFired(n.Unwritten.Count, n.Unwritten.At.In(l.now.Location()))
		} else {
			l.note(id, func(n *notes) { n.Unwritten = fire{} })
		}
	}
}
