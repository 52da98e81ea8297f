package pulse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// copyNumber is what OneDrive adds to the name of a second shortcut.
var copyNumber = text.Pattern(` ?\(\d+\)$`)

// looksLikeShare reports whether an entry of the OneDrive root seems to be a teammate's Pulse folder, in any language.
func looksLikeShare(root, entry string) bool {
	name, isLink := strings.CutSuffix(strings.ReplaceAll(lower(entry), " – ", " - "), ".url")
	parts := strings.Split(copyNumber().ReplaceAllString(name, ""), " - ")
	path := filepath.Join(root, entry)
	switch {
	case slices.Contains(parts, "pending"):
		return isLink || isFolder(path)
	case len(parts) == 1:
		return false
	case slices.Contains(parts, "jobs"):
		return isLink || isFolder(filepath.Join(path, "pending"))
	}
	return isLink && slices.Contains(parts, "pulse") || isFolder(filepath.Join(path, "jobs", "pending"))
}

func strangeShareWarning(entry string) string {
	if strings.EqualFold(filepath.Ext(entry), ".url") {
		return fmt.Sprintf(`⚠ %s is a web link, and does not sync — open the share and click "Add shortcut to my files".`, safeLine(entry, 120))
	}
	return fmt.Sprintf("⚠ %s looks like a Pulse share, but its name is not understood — give it a handle under pulse.teammates in keeptime.yaml.", safeLine(entry, 120))
}

// fromShortcut recognises a teammate's shared folder by the name that OneDrive gives its shortcut, such as "Jane
// Doe's files - pending".
func fromShortcut(root, folder string) (mate Teammate, ok bool) {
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
	return mate, ok && mate.Handle != "" && !copyNumber().MatchString(shared) && safefile.Exists(mate.Inbox)
}
