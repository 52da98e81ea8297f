package obligation

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"keeptime/internal/base/safefile"
)

// An id is ob-YYYYMMDD-NNN. No two entries in the projects' stores get the same one.

// lockIDs keeps two commands from giving out one id in different stores. It is taken before a store's own lock.
func (s Store) lockIDs(ctx context.Context, dryRun bool) (unlock func(), err error) {
	if dryRun || s.Project == "" {
		return func() {}, nil
	}
	return safefile.Lock(ctx, filepath.Join(s.Path, "..", "..", ".obligations.lock"), safefile.LockWait)
}

// highestNumber is that of a day's last id, even one whose entry has been deleted by hand. It searches the files as
// text, so that a store that cannot be read counts too.
func (l *ledger) highestNumber(day time.Time) (highest int) {
	stores := []Store{l.Store}
	if l.Project != "" {
		stores, _ = Selection{All: true}.Stores() // with no such folder there are none
	}
	var texts []string
	for _, store := range stores {
		for _, path := range []string{store.Path, store.memory().Path} {
			data, _ := safefile.ReadOptional(path, safefile.StoreLimit) // its own commands report it
			texts = append(texts, string(data))
		}
	}
	id := regexp.MustCompile(`id"?\s*:\s*["']?ob-` + day.Format("20060102") + `-(\d{1,9})\b`)
	for _, content := range texts {
		for _, match := range id.FindAllStringSubmatch(content, -1) {
			number, _ := strconv.Atoi(match[1])
			highest = max(highest, number)
		}
	}
	return highest
}

func idOf(day time.Time, number int) string {
	return fmt.Sprintf("ob-%s-%03d", day.Format("20060102"), number)
}

func (l *ledger) newID() string {
	if l.lastNumber == 0 {
		l.lastNumber = l.highestNumber(l.now)
	}
	l.lastNumber++
	l.memory.LastID, l.memoryChanged = idOf(l.now, l.lastNumber), true
	return l.memory.LastID
}

// isFreeID reports whether an id is well formed and has never been used.
func (l *ledger) isFreeID(id string) bool {
	day := dateOfID(id, time.UTC)
	return !day.IsZero() && id > idOf(day, l.highestNumber(day)) && !l.has(id)
}

// has reports whether an entry or the archive has this id.
func (l *ledger) has(id string) bool {
	return l.find(id) != nil || slices.ContainsFunc(l.archived, func(a archived) bool { return a.ID == id })
}
