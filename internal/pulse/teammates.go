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

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
	"keeptime/internal/workspace"
)

// Teammate is someone whose inbox can be reached.
type Teammate struct {
	Handle      string `json:"handle"`
	DisplayName string `json:"display_name,omitempty"`
	Inbox       string `json:"inbox_path"`
	OverShared  bool   `json:"over_shared"`

	configured  bool   // pulse.teammates names them
	folderOwner string // if so, the name in their folder's name
}

func (t Teammate) fullName() string { return cmp.Or(t.DisplayName, t.folderOwner) }

// name returns the teammate's name for a report.
func (t Teammate) name() string {
	return cmp.Or(safeLine(firstName(t.DisplayName), 40), capitalised(t.Handle))
}

func capitalised(handle string) string {
	runes := []rune(cmp.Or(safeLine(handle, 40), "?"))
	runes[0] = unicode.ToTitle(runes[0])
	return string(runes)
}

// Team is who can be reached, and what is wrong with the folders of the others.
type Team struct {
	Members  []Teammate `json:"teammates"`
	problems []string
	unusable []string // the names of shares that cannot be read or understood
}

// discover finds the teammates: first those in the settings, then those with a shortcut in OneDrive.
func (p *Pulse) discover() (t Team) {
	t.Members = []Teammate{}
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
		mate, ok := fromShortcut(p.root, entry.Name())
		switch {
		case ok && !configured[match.Fold(mate.Handle)]:
			t.add(p, mate)
		case !ok && looksLikeShare(p.root, entry.Name()) && !t.usesFolder(p, filepath.Join(p.root, entry.Name())):
			t.unusable = append(t.unusable, entry.Name())
			t.problems = append(t.problems, strangeShareWarning(entry.Name()))
		}
	}
	slices.SortStableFunc(t.Members, func(a, b Teammate) int { return strings.Compare(match.Fold(a.Handle), match.Fold(b.Handle)) })
	for i, mate := range t.Members {
		if i > 0 && match.Equal(t.Members[i-1].Handle, mate.Handle) {
			t.problems = append(t.problems, fmt.Sprintf("⚠ %s and %s both have the handle %s — say which is meant under pulse.teammates in keeptime.yaml.",
				safeLine(t.Members[i-1].DisplayName, 80), safeLine(mate.DisplayName, 80), safeLine(mate.Handle, 40)))
		}
	}
	return t
}

// usesFolder reports whether a folder is or holds our own inbox or a known teammate's.
func (t Team) usesFolder(p *Pulse, folder string) bool {
	for _, inbox := range []string{folder, filepath.Join(folder, "pending"), filepath.Join(folder, "jobs", "pending")} {
		if safefile.Same(inbox, p.pending()) || slices.ContainsFunc(t.Members, func(mate Teammate) bool { return safefile.Same(inbox, mate.Inbox) }) {
			return true
		}
	}
	return false
}

func (p *Pulse) configuredTeammate(handle string) Teammate {
	written := p.Settings.Teammates[handle]
	folder, _ := workspace.Resolve(cmp.Or(p.root, string(p.Config.Dir)), written) // a bad path is reported later, as an unreadable folder
	mate := Teammate{Handle: lower(handle), Inbox: folder, configured: true}
	if shortcut, ok := fromShortcut(filepath.Dir(folder), filepath.Base(folder)); ok {
		mate.folderOwner = shortcut.DisplayName
	}
	for _, inner := range []string{filepath.Join("jobs", "pending"), "pending"} {
		if isFolder(filepath.Join(folder, inner)) {
			mate.Inbox = filepath.Join(folder, inner)
			mate.OverShared = true
			break
		}
	}
	return mate
}

// add adds a teammate, or records a problem if their inbox cannot be read. It skips demo accounts and our own inbox.
func (t *Team) add(p *Pulse, mate Teammate) {
	if isDemo(mate.Handle) || isDemo(strings.ReplaceAll(mate.DisplayName, " ", "-")) || match.Equal(mate.Handle, p.handle) || safefile.Same(mate.Inbox, p.pending()) {
		return
	}
	if err := checkReadable(mate.Inbox); err != nil {
		t.problems = append(t.problems, fmt.Sprintf("⚠ Cannot read the folder of %s: %s", safeLine(mate.Handle, 40), safeLine(err.Error(), 300)))
		t.unusable = append(t.unusable, mate.fullName())
		return
	}
	// Someone who has re-shared may be there twice. Then the narrow share is the one to use.
	duplicate := slices.IndexFunc(t.Members, func(other Teammate) bool {
		return safefile.Same(other.Inbox, mate.Inbox) || match.Equal(other.Handle, mate.Handle) && match.Equal(other.DisplayName, mate.DisplayName)
	})
	if duplicate < 0 {
		t.Members = append(t.Members, mate)
		return
	}
	known := &t.Members[duplicate]
	if known.OverShared && !mate.OverShared {
		known.Inbox = mate.Inbox
	}
	known.DisplayName = cmp.Or(known.DisplayName, mate.DisplayName)
	known.OverShared = known.OverShared || mate.OverShared
}

// checkReadable returns an error if a folder cannot be listed, as happens with a OneDrive placeholder.
func checkReadable(folder string) error {
	if _, err := os.Stat(folder); err != nil || !isFolder(folder) {
		return cmp.Or(err, fmt.Errorf("%s is not a folder", folder))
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

func (t Team) where(matches func(Teammate) bool) []Teammate {
	return slices.DeleteFunc(slices.Clone(t.Members), func(mate Teammate) bool { return !matches(mate) })
}

func (t Team) withHandle(handle string) []Teammate {
	return t.where(func(mate Teammate) bool { return match.Equal(mate.Handle, handle) })
}

// nameOf returns the name of a message's sender, for a report.
func (t Team) nameOf(m Message) string {
	if found := t.sender(m.From, m.displayName); len(found) == 1 {
		return found[0].name()
	}
	return capitalised(m.From)
}

// warnings lists the team's problems and who has shared too much. The Pulse format fixes two wordings for that: one
// after an idle poll, and one after activity.
func (t Team) warnings(activity bool) []string {
	format := "⚠ %s has over-shared (their completed/ is visible) — ask them to re-share only pending/."
	if activity {
		format = "⚠ %s has over-shared their jobs/ folder — ask them to re-share only pending/."
	}
	warnings := slices.Clone(t.problems)
	for _, mate := range t.where(func(mate Teammate) bool { return mate.OverShared }) {
		warnings = append(warnings, fmt.Sprintf(format, safeLine(mate.Handle, 40)))
	}
	return warnings
}

func (t Team) reachable() string { return text.Count(len(t.Members), "teammate") + " reachable." }

// Teammates returns who can be reached.
func (p *Pulse) Teammates() (Team, error) {
	if err := cmp.Or(p.requireSetup(), p.rootErr); err != nil {
		return Team{}, err
	}
	return p.discover(), nil
}

func handlesOf(mates []Teammate) []string {
	handles := []string{}
	for _, mate := range mates {
		handles = append(handles, mate.Handle)
	}
	return handles
}

// recipients finds the teammate that who names, by handle or else by part of a display name. "" means everyone.
func (t Team) recipients(who string) ([]Teammate, error) {
	if who == "" && len(t.Members) == 0 {
		return nil, errors.New("No teammate has shared a Pulse folder yet (or you haven't accepted + added the shortcut).")
	} else if who == "" {
		return t.Members, nil
	}
	found := t.withHandle(who)
	if len(found) == 0 {
		found = t.where(func(mate Teammate) bool {
			return strings.Contains(match.Fold(mate.DisplayName), match.Fold(who)) || strings.Contains(match.Fold(naturalOrder(mate.DisplayName)), match.Fold(who))
		})
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s hasn't shared a Pulse folder yet (or you haven't accepted + added the shortcut).", safeLine(who, 80))
	}
	var names []string
	for _, mate := range found {
		names = append(names, safeLine(cmp.Or(mate.DisplayName, mate.Handle), 80))
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%q is ambiguous, so nothing was sent. It could be: %s.", who, strings.Join(names, "; "))
	}
	return found, nil
}
