package obligation

import (
	"context"
	"os"
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation/gh"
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
// condition, because by the morning its entry may have been closed and archived.
func (r *report) noteCause(o *obligation, seen observation) {
	if !isNudge(o, seen) {
		return
	}
	if written, err := yamlfile.Marshal(o.condition.node(gh.Checkout{})); err == nil { // with no cause, it is always sent
		r.notices[len(r.notices)-1].Cause = &delivery.Cause{Job: os.Getenv(workspace.EnvJob), Condition: written}
	}
}

// CauseIsGone asks GitHub or Jira again about a nudge that has waited. It is true only if they answer, and the
// condition that fired no longer holds. It changes nothing.
func (w Watcher) CauseIsGone(ctx context.Context, cause delivery.Cause) bool {
	file, err := yamlfile.Parse("a waiting nudge", []byte(cause.Condition))
	if err != nil {
		return false
	}
	written := file.Root()
	o := &obligation{condition: reader{now: w.now(), repeats: true}.condition(written, gh.Checkout{})}
	if written.Err() != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
	defer cancel()
	seen := w.newObserver([]*obligation{o}).observe(ctx, o.condition, w.now())
	return seen.err == nil && !seen.holds
}
