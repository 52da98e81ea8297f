package obligation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const (
	archiveAfter = 7 * text.Day
	// mostBroken is the number of invalid entries past which a file is no store. Each takes some 2 KB of memory.
	mostBroken = 50_000
)

// ledger is a store as read at one moment, with the edits made to it since.
type ledger struct {
	Store
	now           time.Time
	file          *yamlfile.File
	root          yamlfile.Value
	entries       []*obligation // of this workspace
	others        []*obligation // of other workspaces, which are never changed
	lastNumber    int           // of the last id that newID gave out
	archived      []archived
	memory        memory
	memoryChanged bool
	written       int64 // the file's modification time, read by noticeID when first needed

	// postponedFires counts the fires that are recorded in the memory alone, and postponedEdits their edits to file.
	postponedFires, postponedEdits int
}

type archived struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (s Store) parse(data []byte, now time.Time) (*ledger, error) {
	file, err := yamlfile.Parse(s.Path, data, addListKey)
	if err != nil {
		return nil, err
	}
	l := &ledger{Store: s, now: now, file: file, root: file.Root()}
	items := l.root
	if l.root.IsMapping() {
		top := l.root.Mapping()
		items = top.Get("obligations")
		if !top.Has("obligations") && !top.Has("archive") && l.root.Len() > 0 {
			l.root.Failf("must be a list of obligations, or have the key `obligations`")
		}
		for _, item := range requireList(top.Get("archive")) {
			entry := item.Apart().Mapping()
			l.archived = append(l.archived, archived{entry.Get("id").Text(), entry.Get("name").Text()})
		}
	}
	seen, broken := map[string]bool{}, 0
	for _, item := range requireList(items) {
		if item.Missing() {
			continue
		}
		o := reader{now: now, zone: s.zone}.read(item)
		o.language = s.language
		if seen[o.id] && o.status == active {
			o.source.Get("id").Failf("an earlier entry has this id; give this one another")
			o.err = o.source.Err()
		}
		if o.err != nil {
			broken++
		}
		if broken > mostBroken {
			return nil, fmt.Errorf("%s: it holds more than the limit of %d entries that are not obligations", s.Path, mostBroken)
		}
		seen[o.id] = o.id != ""
		if s.claim.covers(o.belongs) {
			l.entries = append(l.entries, o)
		} else {
			l.others = append(l.others, o)
		}
	}
	l.estimateCreation()
	return l, l.root.Err()
}

// estimateCreation replaces each creation time that lies in the future. Entries are added at the end, so one was made
// no later than the next in the file, and no later than now.
func (l *ledger) estimateCreation() {
	latest := l.now
	for _, o := range slices.Backward(l.entries) {
		if clock.InFuture(o.created, l.now) {
			o.created = latest
			o.createdAhead = true
		} else if !o.created.IsZero() {
			latest = o.created
		}
	}
}

func requireList(v yamlfile.Value) []yamlfile.Value {
	if !v.IsList() && !v.Missing() {
		v.Failf("must be a list, each item of which starts with `- `")
		return nil
	}
	return v.List()
}

// addListKey puts the key `obligations:` before a bare list that is followed by `archive:`. Hand-written files have
// that layout, and it is not valid YAML.
func addListKey(source string) string {
	first := regexp.MustCompile(`(?m)^(?: *-\s|\[\]|\w)`).FindStringIndex(source)
	if first == nil || !strings.ContainsAny(source[first[0]:first[1]], "-[") || !strings.Contains(source, "\narchive:") {
		return source
	}
	if source[first[0]] == '[' {
		return source[:first[0]] + "obligations: " + source[first[0]:]
	}
	return source[:first[0]] + "obligations:\n" + source[first[0]:]
}

// list is the sequence of entries, ready to be edited.
func (l *ledger) list() yamlfile.Value {
	l.root = l.file.Own(yamlfile.Items())
	if l.root.IsMapping() {
		return l.root.Mapping().Own("obligations", yamlfile.Items())
	}
	return l.root
}

func (l *ledger) find(id string) *obligation {
	if i := slices.IndexFunc(l.entries, func(o *obligation) bool { return strings.EqualFold(o.id, id) }); i >= 0 {
		return l.entries[i]
	}
	return nil
}

// changed reports whether there is anything to write.
func (l *ledger) changed() bool { return l.file.Edited() || l.memoryChanged }

// open returns the active entries.
func (l *ledger) open() []*obligation {
	return slices.DeleteFunc(slices.Clone(l.entries), func(o *obligation) bool { return o.status != active })
}

// note changes what is remembered about one obligation. Empty notes are dropped.
func (l *ledger) note(id string, change func(*notes)) {
	n := l.memory.Notes[id]
	change(&n)
	if n == l.memory.Notes[id] {
		return
	}
	l.memoryChanged = true
	if l.memory.Notes == nil {
		l.memory.Notes = map[string]notes{}
	}
	l.memory.Notes[id] = n
	if n == (notes{}) {
		delete(l.memory.Notes, id)
	}
}

// newest maps each dedup_key to the one entry that may fire. Of two created together, it is the later in the file.
func (l *ledger) newest() map[string]*obligation {
	newest := map[string]*obligation{}
	for _, o := range l.entries {
		if other := newest[o.dedupKey]; o.dedupKey != "" && (other == nil || !o.created.Before(other.created)) {
			newest[o.dedupKey] = o
		}
	}
	return newest
}

// archiveOld archives closed entries that are over a week old, and returns how many. An entry that one of them
// superseded is expired, because the archive keeps no dedup_key and it would start to fire again.
func (l *ledger) archiveOld() int {
	var old []yamlfile.Value
	var stubs []yamlfile.Node
	newest := l.newest()
	gone := map[*obligation]bool{}
	for _, o := range l.entries {
		if l.memory.Notes[o.id].Running != 0 { // the owner has yet to hear how its action ended
			continue
		}
		if o.status != active && !o.created.IsZero() && l.now.Sub(o.created) > archiveAfter && !o.justFired(l.now) {
			gone[o] = true
			old = append(old, o.source.Value)
			l.archived = append(l.archived, archived{o.id, o.name})
			stubs = append(stubs, yamlfile.Object(yamlfile.Key("id", yamlfile.String(o.id)), yamlfile.Key("name", yamlfile.String(o.name))))
			l.note(o.id, func(n *notes) { *n = notes{} })
		}
	}
	if len(old) == 0 {
		return 0
	}
	l.entries = slices.DeleteFunc(l.entries, func(o *obligation) bool { return gone[o] })
	for _, o := range l.open() {
		if gone[newest[o.dedupKey]] {
			o.setStatus(expired)
		}
	}
	l.list().Remove(old...)
	if l.root.IsList() {
		l.root = l.file.Nest("obligations")
	}
	l.root.Mapping().Own("archive", yamlfile.Items()).Append(stubs...)
	return len(old)
}
