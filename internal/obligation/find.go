package obligation

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
)

// highestPosition is the largest number that is never taken for a part of a text, even if the list is shorter.
const highestPosition = 99

// Found is an entry and its store. The Entry is nil if it has been archived.
type Found struct {
	File  *store.File
	Entry *store.Obligation
}

// Find returns the one entry that which names: by its id, by its number in the list, or by a part of its name or
// message. An id is looked for in every project, unless one was named. So is a text that the current project lacks.
func (c Checker) Find(which string) (Found, error) {
	which = strings.TrimSpace(which)
	selected, readErr := c.Read(c.Stores...)
	all := selected
	if c.IsGuessed {
		projects, _ := store.Projects() // with no such folder there are none
		all, _ = c.Read(projects...)    // another project's damage is left to its own commands
	}
	found := withID(all, which)
	if len(found) == 0 && readErr != nil { // a number or a text could mean an entry that cannot be read
		return Found{}, readErr
	}
	position, _ := strconv.Atoi(which)
	if listed := matching(selected, (*store.Obligation).IsListed); len(found) == 0 && position > 0 && position <= len(listed) {
		found = listed[position-1 : position]
	}
	for _, files := range [][]*store.File{selected, all} {
		if len(found) == 0 && (position == 0 || position > highestPosition) {
			found = withText(files, which, c.Now())
		}
	}
	switch len(found) {
	case 0:
		return Found{}, fmt.Errorf("no obligation matches %q; see `obligations-check list --all-projects`", which)
	case 1:
		return found[0], nil
	}
	lines := []string{fmt.Sprintf("%q matches %d obligations, so nothing was changed; name one of them:", which, len(found))}
	for _, f := range found {
		id, words := which, "archived"
		if f.Entry != nil {
			id, words = f.Entry.ID, f.Entry.OneLine()
		}
		lines = append(lines, fmt.Sprintf("  %s %s  (%s)", id, f.File.Flag(), words))
	}
	return Found{}, errors.New(text.Inert(strings.Join(lines, "\n")))
}

func matching(files []*store.File, matches func(*store.Obligation) bool) (found []Found) {
	for _, f := range files {
		for _, o := range f.Entries {
			if matches(o) {
				found = append(found, Found{f, o})
			}
		}
	}
	return found
}

// withID leaves out the archives, unless only they have the id.
func withID(files []*store.File, id string) (found []Found) {
	var archived []Found
	for _, f := range files {
		if o := f.Find(id); o != nil && id != "" {
			found = append(found, Found{f, o})
		} else if f.Has(id) && id != "" {
			archived = append(archived, Found{File: f})
		}
	}
	if len(found) == 0 {
		return archived
	}
	return found
}

// withText looks among the active entries, and those that have just been sent. The fragment has to start a word.
func withText(files []*store.File, fragment string, now time.Time) []Found {
	wanted := watch.Slug(fragment)
	has := func(s string) bool { return wanted != "" && strings.Contains("-"+watch.Slug(s), "-"+wanted) }
	return matching(files, func(o *store.Obligation) bool {
		return (o.Status == store.Active || o.JustFired(now)) && (has(o.Name) || has(o.Action.Message))
	})
}
