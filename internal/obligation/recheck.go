package obligation

import (
	"cmp"
	"context"
	"os"
	"time"

	"keeptime/internal/delivery"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// recheckTimeout bounds how long the morning's messages wait for GitHub or Jira.
const recheckTimeout = 20 * time.Second

// nudgeCause says what a fire is about, if it is a nudge: one that asks the owner to deal with something that may go
// away. The other fires are plain reminders, or news, which stays true whatever happens next. The cause holds the whole
// condition and its wording, because by the morning the entry may have been closed and archived.
func (d *decision) nudgeCause(o *store.Obligation, seen condition.Observation) *delivery.Cause {
	once := o.MaxFires != nil && *o.MaxFires == 1
	if !o.Condition.HasQuery() || once || o.Condition.LooksForChanges() || seen.HasEnded() || o.CreatedBy == watch.HandoffCreator {
		return nil
	}
	written, err := store.MarshalCondition(o.Watch.Reword(o.Condition, d.language))
	if err != nil {
		return nil // with no cause, it is always sent
	}
	message, _ := wording(o, d.language)
	event := Event{ID: o.ID, Message: message + timingNote(o, d.file.Now, d.language)}
	return &delivery.Cause{Job: os.Getenv(workspace.EnvJob), Condition: written, Wording: event.String()}
}

// Reword asks GitHub or Jira again about a nudge that has waited, and returns what it should say now. That is "" if
// its condition no longer holds, and the old text if a query fails. It changes nothing.
func (c Checker) Reword(ctx context.Context, cause delivery.Cause, old string) string {
	asked, err := store.ParseCondition(cause.Condition, c.Now())
	if err != nil {
		return old
	}
	ctx, cancel := context.WithTimeout(ctx, recheckTimeout)
	defer cancel()
	nudge := &store.Obligation{Condition: asked, Action: store.Action{Message: cause.Wording}}
	switch seen := c.Observer(nudge).Observe(ctx, c.Now(), asked)[0]; {
	case seen.HasFailure():
		return old
	case seen.Holds:
		return cmp.Or(seen.Fill(cause.Wording, asked, owner.Language(c.Config.Dir)), old)
	}
	return ""
}
