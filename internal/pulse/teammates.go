package pulse

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/workspace"
)

type teammate struct {
	Handle      string `json:"handle"`
	DisplayName string `json:"display_name,omitempty"`
	Inbox       string `json:"inbox_path"`
	OverShared  bool   `json:"over_shared"`
}

// name is how a report calls them.
func (t teammate) name() string {
	return cmp.Or(shown(firstName(t.DisplayName), 40), capitalised(t.Handle))
}

func capitalised(handle string) string {
	runes := []rune(cmp.Or(shown(handle, 40), "?"))
	runes[0] = unicode.ToTitle(runes[0])
	return string(runes)
}

// team is who can be reached, and what is wrong with the folders of the others.
type team struct {
	members  []teammate
	problems []string
}

func (p *Pulse) discover() (t team) {
	configured := map[string]bool{}
	for _, handle := range slices.Sorted(maps.Keys(p.Settings.Teammates)) {
		configured[fold(handle)] = true
		t.consider(p, p.configuredTeammate(handle))
	}
	var entries []fs.DirEntry
	if p.root != "" {
		var err error
		if entries, err = os.ReadDir(p.root); err != nil {
			t.problems = append(t.problems, fmt.Sprintf("⚠ Cannot look for teammates: %v", err))
		}
	}
	for _, entry := range entries {
		if mate, ok := fromShortcut(p.root, entry.Name()); ok && !configured[fold(mate.Handle)] {
			t.consider(p, mate)
		}
	}
	slices.SortStableFunc(t.members, func(a, b teammate) int { return strings.Compare(fold(a.Handle), fold(b.Handle)) })
	for i, mate := range t.members {
		if i > 0 && fold(t.members[i-1].Handle) == fold(mate.Handle) {
			t.problems = append(t.problems, fmt.Sprintf("⚠ %s and %s both have the handle %s — say which is meant under pulse.teammates in keeptime.yaml.",
				shown(t.members[i-1].DisplayName, 80), shown(mate.DisplayName, 80), shown(mate.Handle, 40)))
		}
	}
	return t
}

func (p *Pulse) configuredTeammate(handle string) teammate {
	written := p.Settings.Teammates[handle]
	folder, _ := workspace.Resolve(cmp.Or(p.root, string(p.Config.Dir)), written) // what does not resolve cannot be read
	for _, inner := range []string{filepath.Join("jobs", "pending"), "pending"} {
		if isFolder(filepath.Join(folder, inner)) {
			return teammate{Handle: lower(handle), Inbox: filepath.Join(folder, inner), OverShared: true}
		}
	}
	return teammate{Handle: lower(handle), Inbox: folder}
}

// fromShortcut knows a teammate's share by the name that OneDrive gives its shortcut.
func fromShortcut(root, folder string) (mate teammate, ok bool) {
	name := strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'", " – ", " - ", "\u00a0", " ").Replace(norm.NFC.String(folder))
	var shared string
	for _, joint := range []string{"'s files - ", "' files - ", "'s Files - "} {
		if !ok {
			mate.DisplayName, shared, ok = strings.Cut(name, joint)
		}
	}
	if rest, german := strings.CutPrefix(name, "Dateien von "); german && strings.Contains(rest, " - ") {
		at := strings.LastIndex(rest, " - ")
		mate.DisplayName, shared, ok = rest[:at], rest[at+len(" - "):], true
	}
	mate.Handle, mate.Inbox, mate.OverShared = lower(firstName(mate.DisplayName)), filepath.Join(root, folder), true
	switch shared = lower(shared); shared {
	case "pending":
		mate.OverShared = false
		return mate, ok && mate.Handle != ""
	case "jobs":
		mate.Inbox = filepath.Join(mate.Inbox, "pending")
	case "pulse":
		mate.Inbox = filepath.Join(mate.Inbox, "jobs", "pending")
	default:
		mate.Handle, mate.Inbox = shared, filepath.Join(mate.Inbox, "jobs", "pending")
	}
	// Most shares of that shape have nothing to do with Pulse.
	return mate, ok && mate.Handle != "" && safefile.Exists(mate.Inbox)
}

func (t *team) consider(p *Pulse, mate teammate) {
	if isDemo(mate.Handle) || isDemo(strings.ReplaceAll(mate.DisplayName, " ", "-")) || fold(mate.Handle) == fold(p.handle) || safefile.Same(mate.Inbox, p.pending()) {
		return
	}
	if err := probe(mate.Inbox); err != nil {
		t.problems = append(t.problems, fmt.Sprintf("⚠ Cannot read the folder of %s: %s", shown(mate.Handle, 40), shown(err.Error(), 300)))
		return
	}
	// Someone who has re-shared may be there twice. Then the narrow share is the one to use.
	twin := slices.IndexFunc(t.members, func(other teammate) bool {
		return safefile.Same(other.Inbox, mate.Inbox) || fold(other.Handle) == fold(mate.Handle) && fold(other.DisplayName) == fold(mate.DisplayName)
	})
	if twin < 0 {
		t.members = append(t.members, mate)
		return
	}
	known := &t.members[twin]
	if known.OverShared && !mate.OverShared {
		known.Inbox = mate.Inbox
	}
	known.DisplayName, known.OverShared = cmp.Or(known.DisplayName, mate.DisplayName), known.OverShared || mate.OverShared
}

// probe fails on a placeholder that cannot be listed.
func probe(folder string) error {
	if info, err := os.Stat(folder); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", folder)
	}
	opened, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer opened.Close()
	if _, err := opened.Readdirnames(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (t team) where(matches func(teammate) bool) []teammate {
	return slices.DeleteFunc(slices.Clone(t.members), func(mate teammate) bool { return !matches(mate) })
}

func (t team) withHandle(handle string) []teammate {
	return t.where(func(mate teammate) bool { return fold(mate.Handle) == fold(handle) })
}

// sender finds who wrote a message. An older agent's display name says more than its alias, which need not be a handle.
func (t team) sender(handle, displayName string) []teammate {
	full := fold(naturalOrder(displayName))
	if named := t.where(func(mate teammate) bool { return full != "" && fold(naturalOrder(mate.DisplayName)) == full }); len(named) > 0 {
		return named
	}
	surname := func(name string) string {
		_, rest, _ := strings.Cut(fold(naturalOrder(name)), " ")
		return rest[strings.LastIndex(rest, " ")+1:]
	}
	return slices.DeleteFunc(t.withHandle(handle), func(mate teammate) bool {
		return surname(displayName) != "" && surname(mate.DisplayName) != "" && surname(displayName) != surname(mate.DisplayName)
	})
}

// nameOf is how a report calls the sender of a message.
func (t team) nameOf(m message) string {
	if found := t.sender(m.From, m.displayName); len(found) == 1 {
		return found[0].name()
	}
	return capitalised(m.From)
}

// warnings word the over-sharing as the format does: one way after an idle poll, another after activity.
func (t team) warnings(activity bool) []string {
	format := "⚠ %s has over-shared (their completed/ is visible) — ask them to re-share only pending/."
	if activity {
		format = "⚠ %s has over-shared their jobs/ folder — ask them to re-share only pending/."
	}
	warnings := slices.Clone(t.problems)
	for _, mate := range t.where(func(mate teammate) bool { return mate.OverShared }) {
		warnings = append(warnings, fmt.Sprintf(format, shown(mate.Handle, 40)))
	}
	return warnings
}

func (t team) reachable() string { return text.Count(len(t.members), "teammate") + " reachable." }

// Teammates lists who can be reached.
func (p *Pulse) Teammates() (cli.Result, error) {
	if err := cmp.Or(p.requireSetup(), p.rootErr); err != nil {
		return cli.Result{}, err
	}
	t := p.discover()
	result := cli.Result{Summary: t.reachable(), Warnings: t.warnings(false), BareWarnings: true, Data: struct {
		Teammates []teammate `json:"teammates"`
	}{cli.List(t.members)}}
	var rows [][]string
	for _, mate := range t.members {
		rows = append(rows, []string{shown(mate.Handle, 40), shown(mate.DisplayName, 80), shown(mate.Inbox, 500)})
	}
	if len(rows) > 0 {
		result.Details = cli.Table(rows)
	}
	return result, nil
}
