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
	"keeptime/internal/pulse/match"
	"keeptime/internal/workspace"
)

type teammate struct {
	Handle      string `json:"handle"`
	DisplayName string `json:"display_name,omitempty"`
	Inbox       string `json:"inbox_path"`
	OverShared  bool   `json:"over_shared"`
}

// name returns the teammate's name for a report.
func (t teammate) name() string {
	return cmp.Or(safeLine(firstName(t.DisplayName), 40), capitalised(t.Handle))
}

func capitalised(handle string) string {
	runes := []rune(cmp.Or(safeLine(handle, 40), "?"))
	runes[0] = unicode.ToTitle(runes[0])
	return string(runes)
}

// team is who can be reached, and what is wrong with the folders of the others.
type team struct {
	members  []teammate
	problems []string
}

// discover finds the teammates: first those in the settings, then those with a shortcut in OneDrive.
func (p *Pulse) discover() (t team) {
	configured := map[string]bool{}
	for _, handle := range slices.Sorted(maps.Keys(p.Settings.Teammates)) {
		configured[match.Fold(handle)] = true
		t.add(p, p.configuredTeammate(handle))
	}
	var entries []fs.DirEntry
	if p.root != "" {
		var err error
		entries, err = os.ReadDir(p.root)
		if err != nil {
			t.problems = append(t.problems, fmt.Sprintf("⚠ Cannot look for teammates: %v", err))
		}
	}
	for _, entry := range entries {
		if mate, ok := fromShortcut(p.root, entry.Name()); ok && !configured[match.Fold(mate.Handle)] {
			t.add(p, mate)
		}
	}
	slices.SortStableFunc(t.members, func(a, b teammate) int { return strings.Compare(match.Fold(a.Handle), match.Fold(b.Handle)) })
	for i, mate := range t.members {
		if i > 0 && match.Fold(t.members[i-1].Handle) == match.Fold(mate.Handle) {
			t.problems = append(t.problems, fmt.Sprintf("⚠ %s and %s both have the handle %s — say which is meant under pulse.teammates in keeptime.yaml.",
				safeLine(t.members[i-1].DisplayName, 80), safeLine(mate.DisplayName, 80), safeLine(mate.Handle, 40)))
		}
	}
	return t
}

func (p *Pulse) configuredTeammate(handle string) teammate {
	written := p.Settings.Teammates[handle]
	folder, _ := workspace.Resolve(cmp.Or(p.root, string(p.Config.Dir)), written) // a bad path is reported later, as an unreadable folder
	for _, inner := range []string{filepath.Join("jobs", "pending"), "pending"} {
		if isFolder(filepath.Join(folder, inner)) {
			return teammate{Handle: lower(handle), Inbox: filepath.Join(folder, inner), OverShared: true}
		}
	}
	return teammate{Handle: lower(handle), Inbox: folder}
}

// fromShortcut recognises a teammate's shared folder by the name that OneDrive gives its shortcut, such as "Jane
// Doe's files - pending".
func fromShortcut(root, folder string) (mate teammate, ok bool) {
	name := strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'", " – ", " - ", "\u00a0", " ").Replace(norm.NFC.String(folder))
	var shared string
	for _, separator := range []string{"'s files - ", "' files - ", "'s Files - "} {
		if !ok {
			mate.DisplayName, shared, ok = strings.Cut(name, separator)
		}
	}
	if rest, german := strings.CutPrefix(name, "Dateien von "); german && strings.Contains(rest, " - ") {
		at := strings.LastIndex(rest, " - ")
		mate.DisplayName = rest[:at]
		shared = rest[at+len(" - "):]
		ok = true
	}
	mate.Handle = lower(firstName(mate.DisplayName))
	mate.Inbox = filepath.Join(root, folder)
	mate.OverShared = true
	shared = lower(shared)
	switch shared {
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
	// Most shared folders have nothing to do with Pulse, so this one counts only if it has an inbox.
	return mate, ok && mate.Handle != "" && safefile.Exists(mate.Inbox)
}

// add adds a teammate, or records a problem if their inbox cannot be read. It skips demo accounts and our own inbox.
func (t *team) add(p *Pulse, mate teammate) {
	if isDemo(mate.Handle) || isDemo(strings.ReplaceAll(mate.DisplayName, " ", "-")) || match.Fold(mate.Handle) == match.Fold(p.handle) || safefile.Same(mate.Inbox, p.pending()) {
		return
	}
	if err := checkReadable(mate.Inbox); err != nil {
		t.problems = append(t.problems, fmt.Sprintf("⚠ Cannot read the folder of %s: %s", safeLine(mate.Handle, 40), safeLine(err.Error(), 300)))
		return
	}
	// Someone who has re-shared may be there twice. Then the narrow share is the one to use.
	duplicate := slices.IndexFunc(t.members, func(other teammate) bool {
		return safefile.Same(other.Inbox, mate.Inbox) || match.Fold(other.Handle) == match.Fold(mate.Handle) && match.Fold(other.DisplayName) == match.Fold(mate.DisplayName)
	})
	if duplicate < 0 {
		t.members = append(t.members, mate)
		return
	}
	known := &t.members[duplicate]
	if known.OverShared && !mate.OverShared {
		known.Inbox = mate.Inbox
	}
	known.DisplayName = cmp.Or(known.DisplayName, mate.DisplayName)
	known.OverShared = known.OverShared || mate.OverShared
}

// checkReadable returns an error if a folder cannot be listed, as happens with a OneDrive placeholder.
func checkReadable(folder string) error {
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
	return t.where(func(mate teammate) bool { return match.Fold(mate.Handle) == match.Fold(handle) })
}

// sender returns the teammates who may have written a message. It tries the display name first, because older agents
// send an alias that need not be a handle.
func (t team) sender(handle, displayName string) []teammate {
	full := match.Fold(naturalOrder(displayName))
	if named := t.where(func(mate teammate) bool { return full != "" && match.Fold(naturalOrder(mate.DisplayName)) == full }); len(named) > 0 {
		return named
	}
	surname := func(name string) string {
		_, rest, _ := strings.Cut(match.Fold(naturalOrder(name)), " ")
		return rest[strings.LastIndex(rest, " ")+1:]
	}
	return slices.DeleteFunc(t.withHandle(handle), func(mate teammate) bool {
		return surname(displayName) != "" && surname(mate.DisplayName) != "" && surname(displayName) != surname(mate.DisplayName)
	})
}

// nameOf returns the name of a message's sender, for a report.
func (t team) nameOf(m message) string {
	if found := t.sender(m.From, m.displayName); len(found) == 1 {
		return found[0].name()
	}
	return capitalised(m.From)
}

// warnings lists the team's problems and who has shared too much. The Pulse format fixes two wordings for that: one
// after an idle poll, and one after activity.
func (t team) warnings(activity bool) []string {
	format := "⚠ %s has over-shared (their completed/ is visible) — ask them to re-share only pending/."
	if activity {
		format = "⚠ %s has over-shared their jobs/ folder — ask them to re-share only pending/."
	}
	warnings := slices.Clone(t.problems)
	for _, mate := range t.where(func(mate teammate) bool { return mate.OverShared }) {
		warnings = append(warnings, fmt.Sprintf(format, safeLine(mate.Handle, 40)))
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
		rows = append(rows, []string{safeLine(mate.Handle, 40), safeLine(mate.DisplayName, 80), safeLine(mate.Inbox, 500)})
	}
	if len(rows) > 0 {
		result.Details = cli.Table(rows)
	}
	return result, nil
}
