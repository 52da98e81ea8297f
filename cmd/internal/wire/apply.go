package wire

import (
	"context"
	"errors"

	"keeptime/internal/base/errs"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/state"
)

// ApplyAndDeliver applies, and then sends the messages that the changes would leave waiting.
func (w Workspace) ApplyAndDeliver(ctx context.Context, scope reconcile.Scope) (cli.Result, error) {
	before := state.LastApply(w.Config.Dir)
	done, err := w.Apply(ctx, scope)
	if done == nil {
		return cli.Result{}, err
	}
	result := report.Applied(done, scope, err != nil)
	if len(before.Moves) > 0 && len(before.Places) == 0 { // the first apply after a restore
		result.Warnings = append(result.Warnings, w.Lacks(done.Desired)...)
	}
	// After a change of host, no job may be due to send the waiting messages for a while.
	if done.OtherWorkspace == "" && (len(done.OldHosts) > 0 || w.StrandsMessages(scope)) {
		result.Warnings = append(result.Warnings, w.DeliverAfter(ctx)...)
	}
	return result, err
}

// DeliverAfter sends what a command by hand has left waiting. Its problems are warnings, since that command has done
// its own work.
func (w Workspace) DeliverAfter(ctx context.Context) (warnings []string) {
	collectErr := w.Records().CollectIfAny(ctx)
	w.Queue.Impatient = true
	flushed, err := w.Queue.Flush(ctx)
	return append(report.Delivered(flushed).Warnings, errs.Messages(errors.Join(collectErr, err))...)
}
