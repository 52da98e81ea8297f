package obligation

import (
	"context"
	"fmt"

	"keeptime/internal/cli"
)

// inFull returns an entry with all its fields. A ledger does not read what a closed one watched.
func (l *ledger) inFull(o *obligation) *obligation {
	if o.status == active {
		return o
	}
	return reader{now: l.now, zone: l.zone, closedToo: true}.read(o.source.Value)
}

// change replaces an entry with the copy that edit returns, and shows the result. Only the values that differ are
// written, so comments and unknown keys stay.
func (w Watcher) change(ctx context.Context, id string, edit func(*ledger, *obligation) (*obligation, error)) (cli.Result, error) {
	first, found, err := w.locate(id)
	if err != nil {
		return cli.Result{}, err
	}
	var result cli.Result
	err = first.edit(ctx, first.now, w.DryRun, func(l *ledger) error {
		o := l.again(found)
		if o == nil {
			return fmt.Errorf("%s was removed meanwhile", id)
		}
		o = l.inFull(o)
		if o.err != nil {
			return o.err
		}
		changed, err := edit(l, o)
		if err != nil {
			return err
		}
		saveDerivedFields(l, o)
		o.source.Patch(o.node(), changed.node())
		result = w.detail(l, changed)
		return nil
	})
	if err != nil {
		return cli.Result{}, err
	}
	var r report
	w.track(ctx, first.Store, true, &r)
	result.Warnings = append(result.Warnings, r.warnings...)
	return result, nil
}

func (w Watcher) verb(done, dryRun string) string {
	if w.DryRun {
		return dryRun
	}
	return done
}
