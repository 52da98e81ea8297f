package pulse

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/pulse/match"
)

// sender returns the teammates who may have written a message. A reply goes out only if there is exactly one.
// The display name is tried first, because a handle is only a first name, and older agents send an alias.
func (t Team) sender(handle, displayName string) []Teammate {
	if full := match.Fold(naturalOrder(displayName)); full != "" {
		named := t.where(func(mate Teammate) bool {
			return match.Fold(naturalOrder(mate.fullName())) == full || strings.Contains(full, " ") && match.Fold(naturalOrder(mate.Handle)) == full
		})
		if len(named) > 0 {
			return named
		}
	}
	found := slices.DeleteFunc(t.withHandle(handle), func(mate Teammate) bool { return surnamesDiffer(displayName, mate.fullName()) })
	if len(found) != 1 || found[0].configured {
		return found
	}
	// pulse.teammates may list a second person with this first name under their full name.
	found = append(found, t.where(func(mate Teammate) bool {
		return strings.HasPrefix(match.Fold(mate.Handle), match.Fold(handle)+" ") && !surnamesDiffer(displayName, mate.Handle)
	})...)
	// A share that cannot be used may be that of a second person with this first name.
	for _, name := range t.unusable {
		if slices.Contains(match.Words(name), match.Fold(handle)) && surnamesDiffer(found[0].fullName(), name) && (len(surnames(displayName)) == 0 || !surnamesDiffer(displayName, name)) {
			found = append(found, Teammate{Handle: handle, DisplayName: name})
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

// whyUnreachable says why a reply has no single recipient, and how to give it one.
func whyUnreachable(request Message, candidates int) string {
	who := safeLine(request.From, 40)
	key := who
	if len(surnames(request.displayName)) > 0 {
		key = safeLine(naturalOrder(request.displayName), 80)
	}
	fix := fmt.Sprintf("\n  If their folder is in OneDrive already, add `%s: FOLDER` under pulse.teammates in keeptime.yaml. The reply is kept.", key)
	if candidates > 1 {
		return fmt.Sprintf("⚠ Cannot reply to %s — more than one teammate has that handle.", who) + fix
	}
	return fmt.Sprintf(`⚠ Cannot reply to %s — accept their OneDrive share and click "Add shortcut to my files".`, who) + fix
}
