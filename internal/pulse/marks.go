package pulse

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// Each handled message leaves a mark: a file in done/, named by its key. When there are more than twice marksKept,
// the oldest are folded: their keys go into one list in folded/, and their files are removed. A key is never
// forgotten, so however late a copy of a message comes, it gets no second reply.

const (
	marksKept = 1000
	keyLength = 24
)

// keyOf hashes texts into a name that is safe for a file.
func keyOf(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))[:keyLength]
}

// isHandled reports whether a message has been answered or ingested, even if the reply has not gone out yet.
// loadFolded must have run.
func (p *Pulse) isHandled(m message) bool {
	return p.hasMark(m.key()) || p.hasMark(m.ownersKey()) || p.hasMark(m.idKey()) && p.markFits(m)
}

func (p *Pulse) markPaths(key string) []string {
	return []string{p.private("done", key), p.outbox(key, held).Path, p.outbox(key, staged).Path}
}

func (p *Pulse) hasMark(key string) bool {
	return p.folded[key] || slices.ContainsFunc(p.markPaths(key), safefile.Exists)
}

// markFits judges a mark that is named by idKey, as those from before approvals are. It is this message's unless it
// records another question or answer.
func (p *Pulse) markFits(m message) bool {
	for _, path := range p.markPaths(m.idKey()) {
		if r, _ := (safefile.Store[reply]{Path: path}).Load(); r.Question != "" {
			return r.Question == text.Shorten(m.Task, longestQuestion)
		}
	}
	digest, _ := safefile.Read(p.private("done", m.idKey()), 100)
	return m.Type != typeResponse || len(digest) == 0 || bytes.Equal(digest, m.digest())
}

func (p *Pulse) markDone(name string, content []byte) error {
	return safefile.Write(p.private("done", name), content)
}

// loadFolded reads the folded keys. A list is named by the hash of its content, which shows if it is half-synced.
func (p *Pulse) loadFolded() error {
	entries, err := listFolder(p.private("folded"))
	if err != nil {
		return err
	}
	p.folded = map[string]bool{}
	for _, entry := range entries {
		if len(entry.Name()) != keyLength || strings.Contains(entry.Name(), ".") {
			continue
		}
		path := p.private("folded", entry.Name())
		data, err := safefile.Read(path, safefile.StoreLimit)
		if err != nil {
			return err
		}
		if keyOf(string(data)) != entry.Name() {
			return fmt.Errorf("%s is damaged or still syncing, so a message could be answered twice; restore it or move it aside", path)
		}
		for key := range strings.FieldsSeq(string(data)) {
			p.folded[key] = true
		}
	}
	return nil
}

// trimMarks folds the oldest marks, and forgets the wording of the oldest questions that the owner asked.
func (p *Pulse) trimMarks() error {
	marks, err := surplus(p.private("done"))
	if err != nil {
		return err
	}
	var keys strings.Builder
	for _, path := range marks {
		if name := filepath.Base(path); !strings.Contains(name, announcedSuffix) {
			keys.WriteString(name[:keyLength] + "\n")
		}
	}
	if keys.Len() > 0 {
		if err := safefile.Write(p.private("folded", keyOf(keys.String())), []byte(keys.String())); err != nil {
			return err
		}
	}
	questions, err := surplus(p.private("asked"))
	for _, path := range slices.Concat(marks, questions) {
		if removeErr := os.Remove(path); !errors.Is(removeErr, fs.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

// surplus returns all but the newest marksKept files of a folder, once it holds twice that many.
func surplus(folder string) (paths []string, err error) {
	entries, err := listFolder(folder)
	if err != nil || len(entries) <= 2*marksKept {
		return nil, err
	}
	modified := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && len(entry.Name()) >= keyLength && entry.Name()[0] != '.' {
			path := filepath.Join(folder, entry.Name())
			paths = append(paths, path)
			modified[path] = info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return modified[a].Compare(modified[b]) })
	return paths[:max(0, len(paths)-marksKept)], nil
}
