package pulse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

func lower(s string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(s))) }

// isDemo knows the handles of other agents' demonstrations, which are never teammates.
func isDemo(handle string) bool {
	return slices.Contains([]string{"alpha", "beta", "agent-alpha", "agent-beta"}, match.Fold(handle))
}

func parseHandle(typed string) (string, error) {
	handle := lower(typed)
	if handle == "" || fileSafe(handle, 40) != handle || isDemo(handle) {
		return "", fmt.Errorf("%q cannot be a handle; use your first name, in letters, digits, - and _", text.Shorten(typed, 60))
	}
	return handle, nil
}

// titles are the words around a name that are no part of it.
var titles = strings.Fields("dr prof professor doctor mr mrs ms miss mx sir dame rev herr frau mme dipl ing dring dipling med phd mba")

func isTitle(word string) bool { return slices.Contains(titles, strings.Join(match.Words(word), "")) }

// naturalOrder turns "Doe, Dr. Jane (Contoso)" into "Jane Doe".
func naturalOrder(displayName string) string {
	name, _, _ := strings.Cut(displayName, "(")
	if last, first, reversed := strings.Cut(name, ","); reversed && !slices.Contains([]string{"jr", "sr", "phd", "md", "mba", "ii", "iii"}, strings.Join(match.Words(first), "")) {
		name = first + " " + last
	}
	words := strings.Fields(strings.NewReplacer(",", " ", "Dr.", "Dr. ").Replace(name))
	for len(words) > 1 && isTitle(words[0]) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

func firstName(displayName string) string {
	first, _, _ := strings.Cut(naturalOrder(displayName), " ")
	return first
}

// fileSafe turns untrusted text into part of a file name that is valid on every system and in OneDrive.
func fileSafe(s string, limit int) string {
	var safe []rune
	for _, r := range s {
		if len(safe) == limit || len(string(safe)) > 150 {
			break
		}
		if !match.IsWordPart(r) && r != '-' && (r != '.' || len(safe) == 0 || safe[len(safe)-1] == '.') {
			r = '_'
		}
		safe = append(safe, r)
	}
	return string(safe)
}

// unreserved puts "_" before a name that Windows reserves for a device, such as CON.
func unreserved(name string) string {
	base, _, _ := strings.Cut(strings.ToUpper(name), ".")
	if slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "COM", "LPT"}, strings.TrimRight(base, "0123456789")) {
		return "_" + name
	}
	return name
}

// isYAML reports whether a file name is that of a YAML file, and not a temporary file of OneDrive or an editor.
func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return (extension == ".yaml" || extension == ".yml") && name[0] != '.' && name[0] != '~'
}

// safeLine makes untrusted text safe to show on one line, and cuts it to limit characters.
func safeLine(s string, limit int) string { return text.Inert(text.Shorten(text.OneLine(s), limit)) }

// safeError is safeLine for an error, which may quote untrusted text.
func safeError(err error) string { return safeLine(strings.Join(errs.Messages(err), "; "), 500) }

// safeQuote makes untrusted text safe to show, and starts each line with "> ".
func safeQuote(s string) string { return text.Inert(text.Prefix("> ", s)) }
