package store

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
)

// An id is ob-YYYYMMDD-NNN. No two entries in the projects' stores get the same one.

// Add appends a new obligation to the store. It gives it an id, unless it has one that has never been used.
func (s Store) Add(ctx context.Context, view View, o *Obligation) error {
	// This lock keeps two commands from giving out one id in different stores. It is taken before a store's own.
	if !view.DryRun && s.Project != "" {
		unlock, err := safefile.Lock(ctx, filepath.Join(s.Path, "..", "..", ".obligations.lock"), safefile.LockWait)
		if err != nil {
			return err
		}
		defer unlock()
	}
	wanted := o.ID
	o.Workspace = view.Workspace
	return s.Edit(ctx, view, func(f *File) error {
		o.ID = wanted
		if day := dateOfID(wanted, time.UTC); day.IsZero() || wanted <= idOf(day, s.highestNumber(day)) || f.Has(wanted) {
			o.ID = f.newID()
		}
		f.list().Append(o.node())
		return nil
	})
}

func (f *File) newID() string {
	if f.lastNumber == 0 {
		f.lastNumber = f.highestNumber(f.Now)
	}
	f.lastNumber++
	return idOf(f.Now, f.lastNumber)
}

// highestNumber is that of a day's last id, even one whose entry has been deleted by hand. It searches the files as
// text, so that a store that cannot be read counts too.
func (s Store) highestNumber(day time.Time) (highest int) {
	stores := []Store{s}
	if s.Project != "" {
		stores, _ = Projects() // with no such folder there are none
	}
	id := regexp.MustCompile(`id"?\s*:\s*["']?ob-` + day.Format("20060102") + `-(\d{1,9})\b`)
	for _, s := range stores {
		for _, path := range []string{s.Path, s.stateFile().Path} {
			data, _ := safefile.ReadOptional(path, safefile.StoreLimit) // its own commands report it
			for _, match := range id.FindAllSubmatch(data, -1) {
				number, _ := strconv.Atoi(string(match[1]))
				highest = max(highest, number)
			}
		}
	}
	return highest
}

func idOf(day time.Time, number int) string {
	return fmt.Sprintf("ob-%s-%03d", day.Format("20060102"), number)
}

// dateOfID returns the day in an id, or the zero time.
func dateOfID(id string, zone *time.Location) time.Time {
	date, _, _ := strings.Cut(strings.TrimPrefix(id, "ob-"), "-")
	day, _ := time.ParseInLocation("20060102", date, zone)
	return day
}
