package obligation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
)

// Cancel closes the obligations that target names: by their number in the list, id or part of the name, or "all".
func (w Watcher) Cancel(ctx context.Context, target string) (cli.Result, error) {
	ledgers, err := w.load()
	if err != nil { // the numbers would not be those of a whole list
		return cli.Result{}, err
	}
	chosen, err := choose(ledgers, strings.TrimSpace(target))
	if err != nil {
		return cli.Result{}, err
	}
	verb := "Cancelled"
	if w.DryRun {
		verb = "Would cancel"
	}
	var r report
	var lines []string
	ids := []string{}
	waiting, _ := delivery.Waiting(w.Config.Dir) // `remind list` reports a damaged queue
	for _, first := range ledgers {
		var done []*obligation
		if len(chosen[first]) == 0 {
			continue
		}
		err = first.edit(ctx, first.now, w.DryRun, func(l *ledger) error {
			done = slices.DeleteFunc(l.open(), func(o *obligation) bool { return !chosen[first][o.cancelKey()] || !o.source.IsMapping() })
			for _, o := range done {
				o.setStatus(cancelled)
			}
			return nil
		})
		if err != nil {
			break
		}
		w.track(ctx, first.Store, len(first.open()) > len(done), &r)
		for _, o := range done {
			ids = append(ids, o.id)
			lines = append(lines, text.Inert(fmt.Sprintf("%s obligation %s (%s).", verb, o.id, o.name)))
			lines = append(lines, stillWaiting(waiting, first.noticePrefix(o, ""))...)
		}
	}
	if len(lines) == 0 && err == nil {
		lines = []string{noneActive}
	}
	return cli.Result{Summary: strings.Join(lines, "\n"), Warnings: r.warnings, Data: struct {
		Cancelled []string `json:"cancelled"`
	}{ids}}, err
}

// stillWaiting names the unsent messages of a cancelled obligation, so that the owner is not surprised by them.
func stillWaiting(waiting []delivery.Message, keyPrefix string) (lines []string) {
	for _, m := range waiting {
		if strings.HasPrefix(m.Key, keyPrefix) {
			lines = append(lines, fmt.Sprintf("A message from it is already waiting, and can still be sent; to drop it, run `remind discard %s`.", m.Name()))
		}
	}
	return lines
}

// choose finds the obligations that target names, trying it as an id, then a number in the list, then part of a name.
// For each store it returns a set of their cancelKeys.
func choose(ledgers []*ledger, target string) (map[*ledger]map[string]bool, error) {
	index, _ := strconv.Atoi(target)
	byID := func(o *obligation, _ int) bool { return strings.EqualFold(o.id, target) }
	byIndex := func(_ *obligation, position int) bool { return position == index }
	// A number under 100 is a position in the list. It is never taken for part of a name, even if the list is shorter.
	byName := func(o *obligation, _ int) bool {
		return slug(target) != "" && (index == 0 || index > 99) && strings.Contains(slug(o.name), slug(target))
	}
	everything := strings.EqualFold(target, "all")
	for _, matches := range []func(*obligation, int) bool{byID, byIndex, byName} {
		chosen := map[*ledger]map[string]bool{}
		position := 0
		var names []string
		for _, l := range ledgers {
			chosen[l] = map[string]bool{}
			for _, o := range l.open() {
				position++
				if everything || matches(o, position) {
					chosen[l][o.cancelKey()] = true
					names = append(names, fmt.Sprintf("  %d. [%s] %s", position, o.id, o.name))
				}
			}
		}
		if everything || len(names) == 1 {
			return chosen, nil
		}
		if len(names) > 1 {
			return nil, errors.New(text.Inert(fmt.Sprintf("%q matches %d obligations, so nothing was cancelled:\n%s", target, len(names), strings.Join(names, "\n"))))
		}
	}
	return nil, fmt.Errorf("no active obligation matches %q; see `obligations-check list`", target)
}

// cancelKey finds an entry again after the store is read anew. It includes the name, as an entry may have no id yet.
func (o *obligation) cancelKey() string { return o.id + " " + o.name }
