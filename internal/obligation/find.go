package obligation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
)

// highestPosition is the largest number that is never taken for a part of a text, even if the list is shorter.
const highestPosition = 99

// located is an entry and its store. The entry is nil if it has been archived.
type located struct {
	*ledger
	entry *obligation
}

// find returns the one entry that a target names: by its id, by its number in `list`, or by a part of its name or
// message. An id is looked for in every project, unless one was named. So is a text that the current project lacks.
func (w Watcher) find(target string) (*ledger, *obligation, error) {
	listed, loadErr := w.load()
	return w.findFrom(listed, loadErr, target)
}

// findFrom is find for a caller that has the result of load already.
func (w Watcher) findFrom(listed []*ledger, loadErr error, target string) (*ledger, *obligation, error) {
	target = strings.TrimSpace(target)
	all := listed
	if w.IsGuessed {
		everywhere := w
		everywhere.Stores, _ = Selection{All: true}.Stores() // with no such folder there are none
		all, _ = everywhere.load()                           // another project's damage is left to its own commands
	}
	found := withID(all, target)
	if len(found) == 0 && loadErr != nil { // a number or a text could mean an entry that cannot be read
		return nil, nil, loadErr
	}
	position, _ := strconv.Atoi(target)
	if open := openEntries(listed); len(found) == 0 && position > 0 && position <= len(open) {
		found = open[position-1 : position]
	}
	for _, ledgers := range [][]*ledger{listed, all} {
		if len(found) == 0 && (position == 0 || position > highestPosition) {
			found = withText(ledgers, target)
		}
	}
	switch len(found) {
	case 0:
		return nil, nil, fmt.Errorf("no obligation matches %q; see `obligations-check list --all-projects`", target)
	case 1:
		return found[0].ledger, found[0].entry, nil
	}
	lines := []string{fmt.Sprintf("%q matches %d obligations, so nothing was changed; name one of them:", target, len(found))}
	for _, f := range found {
		name := "archived"
		if f.entry != nil {
			target, name = f.entry.id, f.inFull(f.entry).ownWords()
		}
		lines = append(lines, fmt.Sprintf("  %s %s  (%s)", target, f.flag(), name))
	}
	return nil, nil, errors.New(text.Inert(strings.Join(lines, "\n")))
}

// locate is find for a command that needs more of an entry than its name.
func (w Watcher) locate(target string) (*ledger, *obligation, error) {
	l, o, err := w.find(target)
	if err == nil && o == nil {
		err = fmt.Errorf("%s is archived, and only its name is left", target)
	}
	return l, o, err
}

// withID leaves out the archives, unless only they have the id.
func withID(ledgers []*ledger, id string) (found []located) {
	var archived []located
	for _, l := range ledgers {
		if o := l.find(id); o != nil && id != "" {
			found = append(found, located{l, o})
		} else if l.has(id) && id != "" {
			archived = append(archived, located{l, nil})
		}
	}
	if len(found) == 0 {
		return archived
	}
	return found
}

// openEntries is in the order of `list`.
func openEntries(ledgers []*ledger) (found []located) {
	for _, l := range ledgers {
		for _, o := range slices.DeleteFunc(l.open(), l.isSent) {
			found = append(found, located{l, o})
		}
	}
	return found
}

// withText looks among the active entries, and those that have just been sent. The fragment has to start a word.
func withText(ledgers []*ledger, fragment string) (found []located) {
	for _, l := range ledgers {
		for _, o := range l.entries {
			if slug(fragment) == "" || o.status != active && !o.justFired(l.now) {
				continue
			}
			has := func(s string) bool { return strings.Contains("-"+slug(s), "-"+slug(fragment)) }
			if has(o.name) || has(l.inFull(o).action.message) {
				found = append(found, located{l, o})
			}
		}
	}
	return found
}

// again finds an entry in a later reading of its store, or returns nil. The name counts, as it may have no id yet.
func (l *ledger) again(before *obligation) *obligation {
	if i := slices.IndexFunc(l.entries, func(o *obligation) bool { return o.id == before.id && o.name == before.name }); i >= 0 {
		return l.entries[i]
	}
	return nil
}

// ownWords is the message on one line, or else the name.
func (o *obligation) ownWords() string {
	if words := text.OneLine(o.preview()); words != "" {
		return text.Shorten(words, 200)
	}
	return o.label()
}
