package pulse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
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

// sender returns the teammates who may have written a message. A reply goes out only if there is exactly one.
// The display name is tried first, because a handle is only a first name, and older agents send an alias.
func (t team) sender(handle, displayName string) []teammate {
	if full := match.Fold(naturalOrder(displayName)); full != "" {
		named := t.where(func(mate teammate) bool {
			return match.Fold(naturalOrder(mate.fullName())) == full || strings.Contains(full, " ") && match.Fold(naturalOrder(mate.Handle)) == full
		})
		if len(named) > 0 {
			return named
		}
	}
	found := slices.DeleteFunc(t.withHandle(handle), func(mate teammate) bool { return surnamesDiffer(displayName, mate.fullName()) })
	if len(found) != 1 || found[0].configured {
		return found
	}
	// pulse.teammates may list a second person with this first name under their full name.
	found = append(found, t.where(func(mate teammate) bool {
		return strings.HasPrefix(match.Fold(mate.Handle), match.Fold(handle)+" ") && !surnamesDiffer(displayName, mate.Handle)
	})...)
	// A share that cannot be used may be that of a second person with this first name.
	for _, name := range t.unusable {
		if slices.Contains(match.Words(name), match.Fold(handle)) && surnamesDiffer(found[0].fullName(), name) && (len(surnames(displayName)) == 0 || !surnamesDiffer(displayName, name)) {
			found = append(found, teammate{Handle: handle, DisplayName: name})
		}
	}
	return found
}

// surnames returns the words of a name after the first, without initials and particles such as "van".
func surnames(name string) []string {
	_, rest, _ := strings.Cut(naturalOrder(name), " ")
	return slices.DeleteFunc(match.Words(rest), func(word string) bool {
		return len(word) < 2 || slices.Contains([]string{"van", "von", "de", "der", "den", "la", "da", "di", "al", "jr", "sr"}, word)
	})
}

// surnamesDiffer reports whether two names are surely those of two people. "Ann Lee" may be "Ann Lee-Smith".
func surnamesDiffer(a, b string) bool {
	theirs := surnames(b)
	shared := slices.ContainsFunc(surnames(a), func(word string) bool { return slices.Contains(match.Words(b), word) })
	return len(surnames(a)) > 0 && len(theirs) > 0 && !shared
}

// whyStranded says why a reply has no single recipient, and how to give it one.
func whyStranded(r reply, candidates int) string {
	who := safeLine(r.To, 40)
	key := who
	if len(surnames(r.DisplayName)) > 0 {
		key = safeLine(naturalOrder(r.DisplayName), 80)
	}
	cure := fmt.Sprintf("\n  If their folder is in OneDrive already, add `%s: FOLDER` under pulse.teammates in keeptime.yaml. The reply is kept.", key)
	if candidates > 1 {
		return fmt.Sprintf("⚠ Cannot reply to %s — more than one teammate has that handle.", who) + cure
	}
	return fmt.Sprintf(`⚠ Cannot reply to %s — accept their OneDrive share and click "Add shortcut to my files".`, who) + cure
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
	return mate, ok && mate.Handle != "" && !copyNumber().MatchString(shared) && safefile.Exists(mate.Inbox)
}
