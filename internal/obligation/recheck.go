package obligation

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// recheckTimeout bounds how long the morning's messages wait for GitHub or Jira.
const recheckTimeout = 20 * time.Second

// isNudge reports whether a fire asks the owner to deal with something that may go away. The other fires are plain
// reminders, or news, which stays true whatever happens next.
func isNudge(o *obligation, seen observation) bool {
	once := o.maxFires != nil && *o.maxFires == 1
	isNews := once || o.condition.looksForChanges() || seen.ended != "" || o.createdBy == "handoff"
	return o.condition.hasQuery() && !isNews
}

// noteCause says what the notice that was just told is about, if it is a nudge. The notice carries the whole
// condition and its wording, because by the morning its entry may have been closed and archived.
func (r *report) noteCause(o *obligation, seen observation, now time.Time) {
	if !isNudge(o, seen) {
		return
	}
	wording := event{ID: o.id, Message: o.wording() + o.timingNote(now)}.String()
	if written, err := yamlfile.Marshal(o.condition.node(gh.Checkout{})); err == nil { // with no cause, it is always sent
		r.notices[len(r.notices)-1].Cause = &delivery.Cause{Job: os.Getenv(workspace.EnvJob), Condition: written, Wording: wording}
	}
}

// Reword asks GitHub or Jira again about a nudge that has waited, and returns what it should say now. That is "" if
// its condition no longer holds, and the old text if a query fails. It changes nothing.
func (w Watcher) Reword(ctx context.Context, cause delivery.Cause, old string) string {
	file, err := yamlfile.Parse("a waiting nudge", []byte(cause.Condition))
	if err != nil {
		return old
	}
	written := file.Root()
	o := &obligation{condition: reader{now: w.now(), repeats: true}.condition(written, gh.Checkout{}), action: action{message: cause.Wording}}
	if written.Err() != nil {
		return old
	}
	ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
	defer cancel()
	observer := w.newObserver([]*obligation{o})
	observer.language = owner.Language(w.Config.Dir)
	seen := observer.observe(ctx, o.condition, w.now())
	switch {
	case seen.hasFailure():
		return old
	case !seen.holds:
		return ""
	}
	return cmp.Or(strings.TrimSpace(seen.fill(cause.Wording, o.condition, observer.language)), old)
}

// hasFailure reports whether any query failed, even one whose error another part's news hides.
func (seen observation) hasFailure() bool {
	return seen.err != nil || slices.ContainsFunc(seen.parts, observation.hasFailure)
}
