package obligation

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const archiveAfter = 7 * text.Day

// ledger is a store as read at one moment, with the edits made to it since.
type ledger struct {
	Store
	now      time.Time
	file     *yamlfile.File
	root     yamlfile.Value
	entries  []*obligation
	archived []archived
	memory   memory
	noted    bool  // memory has changed
	written  int64 // see noticeID
}

type archived struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (s Store) parse(data []byte, now time.Time) (*ledger, error) {
	file, err := yamlfile.Parse(s.Path, data, nameTheList)
	if err != nil {
		return nil, err
	}
	l := &ledger{Store: s, now: now, file: file, root: file.Root()}
	items := l.root
	if l.root.IsMapping() {
		top := l.root.Mapping()
		if items = top.Get("obligations"); !top.Has("obligations") && !top.Has("archive") && l.root.Len() > 0 {
			l.root.Failf("must be a list of obligations, or have the key `obligations`")
		}
		for _, item := range requireList(top.Get("archive")) {
			entry := item.Apart().Mapping()
			l.archived = append(l.archived, archived{entry.Get("id").Text(), entry.Get("name").Text()})
		}
	}
	seen := map[string]bool{}
	for _, item := range requireList(items) {
		if item.Missing() {
			continue
		}
		o := reader{now: now}.read(item)
		if seen[o.id] && o.status == active {
			o.source.Get("id").Failf("an earlier entry has this id; give this one another")
			o.err = o.source.Err()
		}
		seen[o.id] = o.id != ""
		l.entries = append(l.entries, o)
	}
	return l, l.root.Err()
}

func requireList(v yamlfile.Value) []yamlfile.Value {
	if !v.IsList() && !v.Missing() {
		v.Failf("must be a list, each item of which starts with `- `")
		return nil
	}
	return v.List()
}

// nameTheList mends a list that is followed by `archive:`, which is not YAML, by giving the list a key too.
func nameTheList(source string) string {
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
	if l.root = l.file.Own(yamlfile.Items()); l.root.IsMapping() {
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

func (l *ledger) open() []*obligation {
	return slices.DeleteFunc(slices.Clone(l.entries), func(o *obligation) bool { return o.status != active })
}

func (l *ledger) note(id string, change func(*notes)) {
	n := l.memory.Notes[id]
	if change(&n); n == l.memory.Notes[id] {
		return
	}
	if l.noted = true; l.memory.Notes == nil {
		l.memory.Notes = map[string]notes{}
	}
	if l.memory.Notes[id] = n; n == (notes{}) {
		delete(l.memory.Notes, id)
	}
}

// newID counts on from every id of today that is known, even one whose entry has been deleted by hand.
func (l *ledger) newID() string {
	prefix, highest := "ob-"+l.now.Format("20060102")+"-", 0
	consider := func(id string) {
		if number, ok := strings.CutPrefix(id, prefix); ok {
			n, _ := strconv.Atoi(number)
			highest = max(highest, n)
		}
	}
	consider(l.memory.LastID)
	for _, o := range l.entries {
		consider(o.id)
	}
	for _, a := range l.archived {
		consider(a.ID)
	}
	l.memory.LastID, l.noted = fmt.Sprintf("%s%03d", prefix, highest+1), true
	return l.memory.LastID
}

// newest maps each dedup_key to the one entry that may fire. Of two created together, it is the later in the file.
func (l *ledger) newest() map[string]*obligation {
	newest := map[string]*obligation{}
	for _, o := range l.entries {
		if rival := newest[o.dedupKey]; o.dedupKey != "" && (rival == nil || !o.created.Before(rival.created)) {
			newest[o.dedupKey] = o
		}
	}
	return newest
}

// collectGarbage archives closed entries that are over a week old. What such an entry superseded expires with it,
// since the archive keeps no dedup_key to hold it back.
func (l *ledger) collectGarbage() int {
	var old []yamlfile.Value
	var stubs []yamlfile.Node
	newest, gone := l.newest(), map[*obligation]bool{}
	for _, o := range l.entries {
		if o.status != active && !o.created.IsZero() && l.now.Sub(o.created) > archiveAfter {
			gone[o], old, l.archived = true, append(old, o.source.Value), append(l.archived, archived{o.id, o.name})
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

// isFreeID reports whether an id is well formed and has never been used, even by an entry that was deleted by hand.
func (l *ledger) isFreeID(id string) bool {
	day := dateOfID(id, time.UTC)
	alreadyIssued := id <= l.memory.LastID && day.Equal(dateOfID(l.memory.LastID, time.UTC))
	return !day.IsZero() && !alreadyIssued && !l.has(id)
}

// has reports whether an entry or the archive has this id.
func (l *ledger) has(id string) bool {
	return l.find(id) != nil || slices.ContainsFunc(l.archived, func(a archived) bool { return a.ID == id })
}
