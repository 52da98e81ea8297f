package obligation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
)

// Cancel closes the obligation that target names, or with "all" every one that `list` shows.
func (w Watcher) Cancel(ctx context.Context, target string) (cli.Result, error) {
	var chosen []located
	if strings.EqualFold(strings.TrimSpace(target), "all") {
		ledgers, err := w.load()
		if err != nil {
			return cli.Result{}, err
		}
		chosen = openEntries(ledgers)
	} else {
		l, o, err := w.locate(target)
		if err != nil {
			return cli.Result{}, err
		}
		if o.status != active {
			return cli.Result{}, fmt.Errorf("%s is %s already", o.id, l.state(o))
		}
		chosen = []located{{l, o}}
	}
	ids, result, err := w.end(ctx, chosen, cancelled, w.verb("Cancelled", "Would cancel"))
	result.Data = struct {
		Cancelled []string `json:"cancelled"`
	}{ids}
	return result, err
}

// Done ends an obligation that the owner has dealt with, also one that has just been sent for the last time.
func (w Watcher) Done(ctx context.Context, target string) (cli.Result, error) {
	l, o, err := w.locate(target)
	if err != nil {
		return cli.Result{}, err
	}
	ids, result, err := w.end(ctx, []located{{l, o}}, resolved, w.verb("Finished", "Would finish"))
	result.Data = struct {
		Done []string `json:"done"`
	}{ids}
	return result, err
}

// end gives entries a closed status, with one write for each store.
func (w Watcher) end(ctx context.Context, chosen []located, to status, verb string) (ids []string, result cli.Result, err error) {
	var r report
	var lines []string
	waiting, _ := delivery.Waiting(w.Config.Dir) // `remind list` reports a damaged queue
	for len(chosen) > 0 && err == nil {
		first, names := chosen[0].ledger, map[[2]string]bool{}
		for ; len(chosen) > 0 && chosen[0].ledger == first; chosen = chosen[1:] {
			names[[2]string{chosen[0].entry.id, chosen[0].entry.name}] = true
		}
		var ended []*obligation
		hasActive := false
		err = first.edit(ctx, first.now, w.DryRun, func(l *ledger) error {
			ended = slices.DeleteFunc(slices.Clone(l.entries), func(o *obligation) bool { return !names[[2]string{o.id, o.name}] || !o.source.IsMapping() })
			for _, o := range ended {
				o.setStatus(to)
			}
			hasActive = len(l.open()) > 0
			return nil
		})
		if err != nil {
			break
		}
		w.track(ctx, first.Store, hasActive, &r)
		for _, o := range ended {
			ids = append(ids, o.id)
			lines = append(lines, text.Inert(fmt.Sprintf("%s obligation %s (%s).", verb, o.id, o.name)))
			lines = append(lines, stillWaiting(waiting, first.noticePrefix(o, ""))...)
		}
	}
	if len(lines) == 0 && err == nil {
		lines = []string{noneActive}
	}
	return cli.List(ids), cli.Result{Summary: strings.Join(lines, "\n"), Warnings: r.warnings}, err
}

// stillWaiting names the unsent messages of an obligation that was ended, so that the owner is not surprised by them.
func stillWaiting(waiting []delivery.Message, keyPrefix string) (lines []string) {
	for _, m := range waiting {
		if strings.HasPrefix(m.Key, keyPrefix) {
			lines = append(lines, fmt.Sprintf("A message from it is already waiting, and can still be sent; to drop it, run `remind discard %s`.", m.Name()))
		}
	}
	return lines
}
