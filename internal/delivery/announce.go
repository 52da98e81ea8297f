package delivery

import (
	"context"
	"errors"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Announcer is how a scheduled runner speaks to the owner. The runner first stores what the owner should read, then
// commits its own state, and at the end prints whatever may go out now. So a crash can repeat a notice but not lose
// one, checks go on at night, and the owner sleeps.
type Announcer struct {
	Dir    workspace.Dir
	Source workspace.Program
	Clock  clock.Clock
	// Active is false by hand and under --dry-run, where nothing is stored.
	Active bool
}

// Tell stores notices, of which it needs the ID and the Text.
func (a Announcer) Tell(ctx context.Context, notices ...Notice) error {
	if !a.Active || len(notices) == 0 {
		return nil
	}
	for i := range notices {
		notices[i].Source = string(a.Source)
	}
	return Notices(a.Dir).Update(ctx, func(b *NoticeBoard) error {
		b.post(notices, a.Clock.Now())
		return nil
	})
}

// Warn stores warnings, each at most once a day. So one that is also in the run's result is not told again by Finish.
func (a Announcer) Warn(ctx context.Context, warnings ...string) error {
	if !a.Active || len(warnings) == 0 {
		return nil
	}
	return Notices(a.Dir).Update(ctx, func(b *NoticeBoard) error {
		for _, warning := range warnings {
			b.warn(string(a.Source), text.Inert(warning), a.Clock.Now())
		}
		return nil
	})
}

// Finish stores the warnings and errors of a run, and replaces its report with the waiting notices or NO_REPLY.
// With peek, the notices go on waiting.
func (a Announcer) Finish(ctx context.Context, result cli.Result, err error, peek bool) (cli.Result, error) {
	now, warnings := a.Clock.Now(), result.Warnings
	for _, message := range errs.Messages(err) {
		warnings = append(warnings, string(a.Source)+" failed: "+message)
	}
	err = errors.Join(err, a.Warn(ctx, warnings...))
	result.Text, result.ForOwner = NoReply, true
	route, profileErr := owner.CurrentRoute(a.Dir)
	if profileErr != nil || route == nil || route.IsQuiet(now) || !Reaches(*route) || peek || !a.Active {
		return result, errors.Join(err, profileErr)
	}
	batch, handed, takeErr := Take(ctx, a.Dir, now)
	if len(batch) > 0 {
		result.Text, result.Printed = Render(batch), handed
	}
	return result, errors.Join(err, takeErr)
}
