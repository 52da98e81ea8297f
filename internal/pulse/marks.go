package pulse

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
)

// Each handled message leaves a mark: a file in done/, named by its key. When there are more than twice marksKept,
// the oldest are folded: their keys go into one list in folded/, and their files are removed. A key is never
// forgotten, so however late a copy of a message comes, it gets no second reply.

const (
	marksKept = 1000
	keyLength = 24
	// toldSuffix ends the name of the mark which says that the owner was told of a question that waits for them.
	toldSuffix = ".told"
)

// keyOf hashes texts into a name that is safe for a file.
func keyOf(parts ...string) string { return hash("%q", parts)[:keyLength] }

func hash(format string, values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, format, values...)))
}

// isHandled reports whether a message has been answered or ingested, even if the reply has not gone out yet.
func (s *session) isHandled(m Message) bool { return s.hasMark(m.key()) || s.hasMark(m.ownersKey()) }

// hasMark needs loadFolded to have run.
func (s *session) hasMark(key string) bool {
	return s.folded[key] || slices.ContainsFunc(s.markPaths(key), safefile.Exists)
}

func (p *Pulse) markPaths(key string) []string {
	return []string{p.private("done", key), p.outbox(key, held).path, p.outbox(key, staged).path}
}

func (p *Pulse) wasTold(key string) bool { return safefile.Exists(p.private("done", key+toldSuffix)) }

// loadFolded reads the folded keys. A list is named by the hash of its content, which shows if it is half-synced.
func (s *session) loadFolded() error {
	entries, err := listFolder(s.private("folded"))
	for _, entry := range entries {
		if len(entry.Name()) != keyLength || strings.Contains(entry.Name(), ".") {
			continue
		}
		path := s.private("folded", entry.Name())
		data, err := safefile.Read(path, safefile.StoreLimit)
		if err != nil {
			return err
		}
		if keyOf(string(data)) != entry.Name() {
			return fmt.Errorf("%s is damaged or still syncing, so a message could be answered twice; restore it or move it aside", path)
		}
		for key := range strings.FieldsSeq(string(data)) {
			s.folded[key] = true
		}
	}
	return err
}

// fold stores keys as one list.
func (p *Pulse) fold(keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	list := strings.Join(keys, "\n") + "\n"
	return p.remember("folded", keyOf(list), list)
}

// trimMarks folds the oldest marks, and forgets the wording of the oldest questions that the owner asked.
func (p *Pulse) trimMarks() error {
	marks := surplus(p.private("done"))
	var keys []string
	for _, path := range marks {
		if name := filepath.Base(path); !strings.Contains(name, toldSuffix) {
			keys = append(keys, name[:keyLength])
		}
	}
	if err := p.fold(keys); err != nil || p.DryRun {
		return err
	}
	var failures []error
	for _, path := range append(marks, surplus(p.private("asked"))...) {
		failures = append(failures, safefile.RemoveOptional(path))
	}
	return errors.Join(failures...)
}

// surplus returns all but the newest marksKept files of a folder, once it holds twice that many.
func surplus(folder string) (paths []string) {
	entries, _ := listFolder(folder) // the next poll tries again
	if len(entries) <= 2*marksKept {
		return nil
	}
	modified := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && len(entry.Name()) >= keyLength && entry.Name()[0] != '.' {
			path := filepath.Join(folder, entry.Name())
			paths, modified[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return modified[a].Compare(modified[b]) })
	return paths[:max(0, len(paths)-marksKept)]
}
