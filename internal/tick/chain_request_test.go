//go:build unix

package tick

import (
	"testing"

	"keeptime/internal/state"
)

func TestARequestServesOneRunAndLapses(t *testing.T) {
	f := newFixture(t, "")
	next := f.follower("")
	withdraw, err := at(0).Request(t.Context(), next.job, Request{})
	f.must(err)
	for range 2 {
		_, _ = at(0).Exec(t.Context(), next.job)
	}
	withdraw()
	f.must(state.Record[Request]{File: state.FilesOf(f.dir, next.job.Key).Request()}.SaveInWorkspace(Request{})) // its maker was killed
	_, _ = at(0).Exec(t.Context(), next.job)
	next.expect(1, "ok")
}

func TestARequestThatCannotBeSavedIsAnError(t *testing.T) {
	f := newFixture(t, "")
	files := state.FilesOf(f.dir, f.job.Key)
	f.block(files.Request().Path())
	if _, err := at(0).Request(t.Context(), f.job, Request{Alone: true}); err == nil || files.RequestLock().IsLocked() {
		t.Errorf("got %v, or its lock is still held", err)
	}
}
